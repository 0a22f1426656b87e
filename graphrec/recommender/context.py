"""One query, ready to be scored: the user's edges beside a model, under the rules that hold now."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from graphrec.core.arrays import Bools, Ints
from graphrec.core.ids import Id
from graphrec.core.metadata import ItemRecord
from graphrec.core.ranking import Ranking, Source
from graphrec.core.scorer import Scorer
from graphrec.core.snapshot import Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.errors import UnknownIdError
from graphrec.explanation.explainer import Explainer
from graphrec.explanation.parts import Names
from graphrec.progress import log
from graphrec.recommender import edges
from graphrec.recommender.answer import Row as Row
from graphrec.recommender.arranging import SPARE, Arranger, Rank
from graphrec.recommender.catalogue import Catalogue
from graphrec.recommender.choice import check_neighbours
from graphrec.recommender.model import Model
from graphrec.recommender.query import Query
from graphrec.recommender.view import GraphView
from graphrec.recommender.visibility import is_hidden, listable, nameable, nameable_mask


@dataclass(frozen=True, eq=False)
class QueryContext:
    """What every computed answer starts from.

    `user` is None for someone who is not in the graph. `person` holds their edges, in which those who have
    `withdrawn` since the model was built count as distrusted.
    """

    graph: GraphView
    model: Model
    query: Query
    user: Id | None
    person: UserBatch
    withdrawn: Sequence[Id]
    catalogue: Catalogue

    @classmethod
    def open(cls, graph: GraphView, query: Query, build: Callable[[], Model], exact: bool) -> Self:
        """Check the query's ids, and only then `build` the model.

        An answer that names people whom it does not look up one by one needs `exact` withdrawals.
        """
        _require("user", query.trusts, graph.metadata.users)
        _require("item", query.likes, graph.metadata.items)
        model = build()
        snapshot = model.scorer.snapshot
        for index, keys in ((snapshot.users, query.users), (snapshot.items, query.items)):
            for key in keys:
                index.position(key)
        user, person = None, edges.stranger(snapshot)
        if query.user is not None:
            found, own = graph.own_edges([query.user], model.snapshot)
            if found:
                [user], person = found, own
            elif query.adds_edges:
                log.info("No user has that id yet, so only the given trusts and likes count.")
            else:
                raise UnknownIdError("user", query.user)
        if query.adds_edges:
            person = edges.with_statements(person, snapshot, query.trusts, query.likes)
            person = edges.without_trust(person, snapshot, query.unfollows)
        withdrawn = graph.withdrawn(model.snapshot, None if exact else list(query.trusts))
        person, catalogue = (
            edges.admitted(person, snapshot, withdrawn),
            Catalogue(graph, model.snapshot, query.rules),
        )
        return cls(graph, model, query, user, person, withdrawn, catalogue)

    @property
    def scorer(self) -> Scorer:
        return self.model.scorer

    @property
    def snapshot(self) -> Snapshot:
        """The guarded graph, which the scores come from."""
        return self.scorer.snapshot

    @cached_property
    def nameable(self) -> Bools:
        """Who may be named to this user: themselves, and anyone else but across a block or distrust."""
        allowed = nameable_mask(self.graph, self.model.snapshot, self.withdrawn)
        allowed[self.person.distrusts.indices] = False
        allowed[self.person.positions[self.person.positions >= 0]] = True
        return allowed

    @cached_property
    def arranger(self) -> Arranger:
        return Arranger(self.catalogue, self.query.rules)

    @cached_property
    def listable(self) -> Bools:
        """The candidates that are not hidden, excluded or filtered out, as far as the `catalogue` knows."""
        return self.arranger.passing(self._wanted) & self.catalogue.listable

    @property
    def too_new(self) -> dict[str, list[Id]]:
        """The query's trusts and likes that the graph has, and the model does not have yet."""
        query, snapshot = self.query, self.snapshot
        return {
            "new_trusts": [key for key in query.trusts if key not in snapshot.users],
            "new_likes": [key for key in query.likes if key not in snapshot.items],
        }

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.snapshot, self.person, self.scorer.breakdown(self.person), ~self.nameable)

    @cached_property
    def _candidates(self) -> Bools:
        candidates = self.model.candidates
        return candidates.mask(candidates.set_of(self.user), self.snapshot.items)

    @cached_property
    def _wanted(self) -> Bools:
        """What the rules allow that need no look at the graph."""
        return self._candidates & ~self.snapshot.items.mask(self.query.exclude)

    def excluding(self, items: Iterable[Id]) -> Self:
        """The same context, with these items left out too."""
        return replace(self, query=replace(self.query, exclude=[*self.query.exclude, *items]))

    def names(self, users: Iterable[Id], items: Iterable[Id]) -> Names:
        """The names and titles of these ids. Pass only people who are `nameable`."""
        users, items, metadata = list(users), list(items), self.graph.metadata
        people, things = metadata.users(users), metadata.items(items) if items else {}
        return Names(
            {key: people[str(key)].name for key in users if str(key) in people},
            {key: things[str(key)].title for key in items if str(key) in things},
        )

    def items(self, ids: Collection[Id], keys: Sequence[str] = ()) -> Mapping[str, ItemRecord]:
        """These items as they are now. Reading a user's edges has just told whether anything has changed."""
        if self.user is None or keys:
            return self.graph.metadata.items(ids, keys)
        return self.graph.listed_items(ids)

    def why_unlisted(self, position: int) -> str | None:
        """`rated`, `excluded`, `no_candidate`, `hidden` or `filtered`. None if the item may be listed."""
        key, rules = str(self.snapshot.items[position]), self.query.rules
        if position in self.person.seen.indices:
            return "rated"
        if not self._wanted[position]:
            return "excluded" if self._candidates[position] else "no_candidate"
        record = self.graph.metadata.items([key], rules.keys).get(key)
        if record is None or is_hidden(record):
            return "hidden"
        return None if listable([record], rules, self.catalogue.columns_of([record]))[0] else "filtered"

    def rank(self, count: int, allowed: Bools) -> Ranking:
        """The user's best items among the allowed ones, before any rule."""
        return self.scorer.lists(self.person, min(count, len(allowed) or 1), items=allowed).items

    def best_items(self, top: int, rank: Rank | None = None) -> list[Row]:
        """The user's list, or another ranking under the rules, as `{rank, item, title, score, source}`."""
        items, keys = self.snapshot.items, self.query.rules.keys

        def look(positions: Ints) -> dict[int, ItemRecord]:
            found = self.items(items.ids[positions].tolist(), keys)
            return dict(zip(items.find(found).tolist(), found.values(), strict=True))

        # With nothing hidden so far, checking the few candidates is enough, and no index is needed.
        allowed = self.listable if self.snapshot.hidden.any() else self.arranger.passing(self._wanted)
        return [
            {"rank": place, "item": items[at], "title": title, "score": score, "source": Source(source).label}
            for place, (at, score, source, title) in enumerate(
                self.arranger.best(rank or self.rank, top, allowed, look), 1
            )
        ]

    def best_people(self, top: int, rank: Rank | None = None, among: Bools | None = None) -> list[Row]:
        """The user's neighbours, or another ranking of people, as `{rank, user, name, score}`.

        Each is checked against their flags as they are now.
        """
        users, allowed = self.snapshot.users, self.nameable if among is None else self.nameable & among
        count = min(top, len(users)) + SPARE
        while True:
            ranking = (rank or self._nearest)(count, allowed)
            keys = users.ids[ranking.positions].tolist()
            found = self.graph.metadata.users(keys).values() if keys else ()
            names = {str(user.id): user.name for user in nameable(self.graph, found)}
            passed = [
                pair for pair in zip(keys, ranking.scores.tolist(), strict=True) if str(pair[0]) in names
            ]
            if len(passed) >= top or len(keys) < count:
                return [
                    {"rank": place, "user": key, "name": names[str(key)], "score": score}
                    for place, (key, score) in enumerate(passed[:top], 1)
                ]
            allowed = allowed & ~users.mask(key for key in keys if str(key) not in names)

    def _nearest(self, count: int, allowed: Bools) -> Ranking:
        check_neighbours(self.model.method)
        return self.scorer.lists(self.person, 0, count, users=allowed).neighbours


def _require(kind: str, ids: Iterable[Id], find: Callable[[Iterable[Id]], Container[str]]) -> None:
    found = find(ids) if ids else ()
    for key in ids:
        if str(key) not in found:
            raise UnknownIdError(kind, key)
