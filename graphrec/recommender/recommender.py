"""The fitted method as users call it: arguments in, frames and reports out.

Reading a stored list imports nothing heavy.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from graphrec.core.filters import Filters
from graphrec.core.ids import Id
from graphrec.core.item_rules import Boosts, Caps, ItemRules
from graphrec.core.limits import LONGEST_LIST, MOST_PATHS, check_range
from graphrec.errors import UsageError
from graphrec.recommender.answerer import Answerer
from graphrec.recommender.hints import suggesting_ids
from graphrec.recommender.query import SIMILAR, TOP, Query, id_list

if TYPE_CHECKING:
    import pandas as pd

    from graphrec.core.arrays import Floats
    from graphrec.explanation.reports import ItemReport, SimilarityReport, SpreadReport

ITEM_COLUMNS = ["rank", "item", "title", "score", "source"]
USER_COLUMNS = ["rank", "user", "name", "score"]
PATHS = 10
"""How many paths an explanation lists by default."""


class Recommender(Answerer):
    """A method that is fitted to a graph. Threads may share it.

    Every frame that it gives has its name as `attrs["run"]`.

    A method's `fit` makes one, and so does `load`. `graph.recommender(name)` gives a stored run's.

    Example:
        model = graphrec.Katz(k=60).fit(graph)
        model.recommend("ana", top=5)
        model.explain("ana", "dune").parts
    """

    def __repr__(self) -> str:
        if self._fitted is None:
            return f"<Recommender {self.name!r} on {self.graph!r}>"
        users, items = self._fitted.snapshot.likes.shape
        return f"<Recommender {self.method!r} fitted to {users:,} users and {items:,} items>"

    def recommend(
        self,
        user: Id | None = None,
        *,
        top: int | None = None,
        offset: int = 0,
        live: bool = False,
        trusts: Iterable[Id] = (),
        likes: Iterable[Id] = (),
        among: Iterable[Id] | None = None,
        exclude: Iterable[Id] = (),
        filters: Filters | None = None,
        caps: Caps | None = None,
        boosts: Boosts | None = None,
        reasons: bool = False,
    ) -> "pd.DataFrame":
        """A user's best items, with the columns `rank`, `item`, `title`, `score` and `source`.

        Items that are rated, hidden, excluded or filtered out give their places to the next best.

        Args:
            user: The user's id. Leave it out for someone who is not in the graph.
            top: How many items to list. By default as many as the run stored, else 10.
            offset: How many entries to pass over, for a later page.
            live: Compute the list now, even if one is stored.
            trusts: People to count as trusted, for this answer only.
            likes: Items to count as liked, for this answer only.
            among: Order exactly these items, rated ones too, and by default give them all. The frame's
                `attrs["left_out"]` holds those that are hidden or unknown.
            exclude: Items to leave out.
            filters: Conditions such as `["price<20", "genre!=horror"]`, or the values that each property
                may have, such as `{"genre": ["novel", "poem"]}`.
            caps: How many items may share a value of a property, such as `{"brand": 2}`.
            boosts: Factors for the scores of items that pass a condition, such as `{"price<20": 1.5}`.
            reasons: Add the column `reason`, with one sentence for each item.

        Example:
            model.recommend("ana", top=5, filters={"genre": "novel"})
        """
        query = Query(
            user=user,
            top=top,
            offset=offset,
            live=live,
            trusts=trusts,
            likes=likes,
            among=among,
            exclude=exclude,
            rules=ItemRules.of(filters, caps, boosts),
            reasons=reasons,
        )
        return self.item_rows(query).frame([*ITEM_COLUMNS, "reason"] if reasons else ITEM_COLUMNS)

    def similar(
        self,
        user: Id | None = None,
        *,
        top: int | None = None,
        live: bool = False,
        trusts: Iterable[Id] = (),
        likes: Iterable[Id] = (),
    ) -> "pd.DataFrame":
        """A user's nearest neighbours, with the columns `rank`, `user`, `name` and `score`.

        Nobody is among them who is private or banned, or across a block or the user's distrust. The
        arguments are those of `recommend`, except that `top` defaults to the run's neighbours, else 20.

        Example:
            model.similar("ana", top=5)
        """
        query = Query(user=user, top=top, live=live, trusts=trusts, likes=likes)
        return self.neighbour_rows(query).frame(USER_COLUMNS)

    def suggest(
        self, user: Id | None = None, *, top: int = TOP, trusts: Iterable[Id] = (), likes: Iterable[Id] = ()
    ) -> "pd.DataFrame":
        """People to trust: as `similar`, computed now, and without those already trusted.

        With no `user`, or one who has done nothing, these are people to start with: vouched for, active,
        and unlike each other. Pass each pick in `trusts`, and the next answer takes it into account.

        Example:
            model.suggest(trusts=["ben"])
        """
        return self.suggestion_rows(Query(user=user, top=top, trusts=trusts, likes=likes)).frame(USER_COLUMNS)

    def related(
        self,
        item: Id,
        user: Id | None = None,
        *,
        top: int | None = None,
        offset: int = 0,
        live: bool = False,
        exclude: Iterable[Id] = (),
        filters: Filters | None = None,
        caps: Caps | None = None,
        boosts: Boosts | None = None,
    ) -> "pd.DataFrame":
        """The items that go with an item, whatever the method. The columns and rules are `recommend`'s.

        `source` is `ratings` for what the item's likers also like, `tags` for what shares its tags, and
        `popular` for what fills a short list.

        Args:
            item: The item's id.
            user: Leave out what this user has rated, and the likes of people whom they distrust.
            top: How many items to list. By default as many as the run stored, else 10.
            offset: As for `recommend`.
            live: As for `recommend`.
            exclude: As for `recommend`.
            filters: As for `recommend`.
            caps: As for `recommend`.
            boosts: As for `recommend`.

        Example:
            model.related("dune", top=5)
        """
        rules = ItemRules.of(filters, caps, boosts)
        query = Query(
            user=user, items=[item], top=top, offset=offset, live=live, exclude=exclude, rules=rules
        )
        return self.related_rows(query).frame(ITEM_COLUMNS)

    def fans(self, user: Id, item: Id, *, top: int | None = None) -> "pd.DataFrame":
        """Everyone whom the user trusts and who likes the item, or the `top` closest of them.

        The columns are those of `similar`, and each one's `rating` or count.

        Example:
            model.fans("ana", "dune")
        """
        return self.fan_rows(Query(user=user, items=[item], top=top)).frame([*USER_COLUMNS, "rating"])

    def explain(
        self,
        user: Id,
        item: Id,
        *,
        top: int = PATHS,
        cut: int | None = None,
        exclude: Iterable[Id] = (),
        filters: Filters | None = None,
        caps: Caps | None = None,
        boosts: Boosts | None = None,
    ) -> "ItemReport":
        """An item's score for a user, split into parts that add up, and its rank or why it has none.

        Args:
            user: The user's id.
            item: The item's id.
            top: How many of the largest paths to list, or 0 for all. `remainder` holds the others.
            cut: The length of the list that the item is ranked in. By default the run's, else 10.
            exclude: As for `recommend`.
            filters: As for `recommend`.
            caps: As for `recommend`.
            boosts: As for `recommend`. What they add is one of the parts.

        Example:
            report = model.explain("ana", "dune")
            sum(part.contribution for part in report.parts) + report.remainder  # report.score
        """
        from graphrec.recommender.explaining import explain_item

        check_range("top", top, 0, MOST_PATHS)
        check_range("cut", cut, 1, LONGEST_LIST)
        query = Query(
            user=user, items=[item], top=cut, exclude=exclude, rules=ItemRules.of(filters, caps, boosts)
        )
        return explain_item(self.context(query), item, top)

    def paths(
        self, user: Id, other: Id | None = None, *, top: int = PATHS
    ) -> "SimilarityReport | SpreadReport":
        """The `top` largest paths (0 for all) behind the user's similarity to `other`.

        With no `other`, it is how the user's trust spreads, with the `top` largest paths of each length.

        Example:
            model.paths("ana", "cy").parts
        """
        from graphrec.recommender.explaining import explain_similarity, explain_spread

        check_range("top", top, 0, MOST_PATHS)
        if other is None:
            return explain_spread(self.context(Query(user=user)), top)
        if str(other) == str(user):
            raise UsageError(
                "Both ids name the same user. Leave out the second to see how their trust spreads."
            )
        return explain_similarity(self.context(Query(user=user, users=[other])), other, top)

    def recommend_all(
        self,
        users: Iterable[Id] | None = None,
        *,
        top: int = TOP,
        exclude: Iterable[Id] = (),
        filters: Filters | None = None,
        caps: Caps | None = None,
        boosts: Boosts | None = None,
        reasons: bool = False,
    ) -> "pd.DataFrame":
        """The lists of `users`, or of everyone: `user`, and then the columns of `recommend`.

        Example:
            model.recommend_all(top=3).to_csv("lists.csv")
        """
        query = Query(top=top, exclude=exclude, rules=ItemRules.of(filters, caps, boosts), reasons=reasons)
        with suggesting_ids(self.graph):
            return self._signed(self.everyone().item_lists(users, query, top))

    def similar_all(self, users: Iterable[Id] | None = None, *, top: int = SIMILAR) -> "pd.DataFrame":
        """The neighbours of `users`, or of everyone: `user`, `rank`, `neighbour` and `score`.

        Example:
            model.similar_all(["ana", "ben"], top=3)
        """
        check_range("top", top, 1, LONGEST_LIST)
        with suggesting_ids(self.graph):
            return self._signed(self.everyone().neighbour_lists(users, top))

    def predict(self, users: Iterable[Id] | Id, items: Iterable[Id] | Id) -> "Floats":
        """The scores of given pairs, whether or not the item is rated or hidden.

        Args:
            users: One user for all the items, or one for each.
            items: The items.

        Example:
            model.predict(["ana", "ben"], ["dune", "dune"])
        """
        who, what = id_list(users), id_list(items)
        with suggesting_ids(self.graph):
            return self.everyone().pair_scores(who * len(what) if len(who) == 1 else who, what)

    def save(self, path: Path | str) -> Path:
        """Write the model and its graph to one file, which only its owner can read, and return its path.

        Example:
            model.save("model.graphrec")
        """
        from graphrec.recommender.saving import write_model

        return write_model(Path(path), self.graph, self.model())

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read a file that `save` wrote. It needs no database. A damaged or newer file is refused.

        Example:
            model = graphrec.Recommender.load("model.graphrec")
        """
        from graphrec.recommender.saving import read_model

        return cls(*read_model(Path(path)))

    def _signed(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs["run"] = self.name
        return frame
