"""A graph as sparse matrices, and the other ways of looking at them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphrec.core.arrays import (
    Bools,
    Floats,
    Ints,
    Matrix,
    empty_matrix,
    entries_of_rows,
    keep_entries,
    matrix,
    take_rows,
    transposed,
    with_values,
)
from graphrec.core.degrees import Degrees
from graphrec.core.edges import pairs_of
from graphrec.core.ids import IdIndex
from graphrec.core.interactions import Interactions
from graphrec.core.likes import ANY_POSITIVE, amounts, main_rule
from graphrec.core.tags import Tags
from graphrec.core.user_batch import UserBatch
from graphrec.schema import Rule


@dataclass(frozen=True, eq=False)
class Matrices:
    """Users, items and their edges, with repeats settled. Rows have sorted columns.

    `ratings` has an entry for every pair with an interaction of any kind, holding its value or NaN. `times`,
    `types` and `stops` follow its entries. `likes` holds what each like is worth, and views among them at a
    small worth. `trust` holds strengths, which are at most 2, and `distrust` covers blocks too.
    """

    users: IdIndex
    items: IdIndex
    interactions: Interactions
    """What the next six were settled from."""
    rules: tuple[Rule, ...]
    """How each type of interaction is read, with any threshold that was asked for."""
    ratings: Matrix
    times: Floats | None
    types: Ints
    """The place in `rules` of the interaction that says most about each pair."""
    stops: Bools
    """Whether the item is no longer recommended to the user."""
    likes: Matrix
    trust: Matrix
    distrust: Matrix
    private: Bools
    hidden: Bools
    trusted_at: Matrix | None = None
    """When each statement of trust or distrust was made, or NaN. None where none has a date."""
    trust_verb: str | None = None
    """What explanations say for "trusts", if all types of trust agree on a word."""
    whole_graph_degrees: Degrees | None = None
    """Set for a subgraph, whose own edges do not give them."""
    banned: Bools | None = None
    verified: Bools | None = None
    """The people from whom vouching starts."""
    tags: Tags | None = None

    @property
    def like_threshold(self) -> float:
        """The threshold of stars or, without them, of counts. Asking for it changes nothing."""
        main = main_rule(self.rules)
        return ANY_POSITIVE if main is None or main.threshold is None else main.threshold

    @property
    def trusted_by(self) -> Matrix:
        return _kept_on(self.trust, "trusted_by", lambda: transposed(self.trust))

    @property
    def linked(self) -> Matrix:
        """Trust in either direction."""
        return _kept_on(self.trust, "linked", lambda: self.trust.maximum(self.trusted_by).copy())

    @property
    def pooled_likes(self) -> Matrix:
        """The likes that count without trust in their giver: as shared likes, and in item models."""
        return self.likes

    @cached_property
    def liked_by(self) -> Matrix:
        """`pooled_likes`, as items by users."""
        return transposed(self.pooled_likes)

    @cached_property
    def liked_at(self) -> Matrix | None:
        """The entries of `likes`, holding each one's time or NaN. None where no rating has a time."""
        return None if self.times is None else with_values(self.likes, self.times[self.liked_ratings()])

    @property
    def seen(self) -> Matrix:
        """1 for every pair whose item is no longer recommended. A viewed item is in `likes`, and not here."""
        return self._seen(slice(None), self.ratings.indptr)

    def _seen(self, entries: Ints | slice, starts: Ints) -> Matrix:
        items, stops = self.ratings.indices[entries], self.stops[entries]
        touched = matrix(np.ones(len(items), np.float32), items, starts, len(self.items))
        return touched if stops.all() else keep_entries(touched, stops)

    @cached_property
    def liked_as(self) -> Matrix:
        """The entries of `likes`, holding each one's place in `rules`."""
        if not self.types.any():  # Zeros that nobody writes to take no memory.
            return with_values(self.likes, np.zeros(self.likes.nnz, np.float32))
        return with_values(self.likes, self.types[self.liked_ratings()].astype(np.float32))

    @cached_property
    def liked_amounts(self) -> Matrix:
        """The entries of `likes`, holding how large each one's count or rating is, from 1 up."""
        liked = self.liked_ratings()
        sizes = amounts(self.rules, self.types[liked], self.ratings.data[liked])
        return with_values(self.likes, sizes.astype(np.float32))

    @cached_property
    def degrees(self) -> Degrees:
        return self.whole_graph_degrees or self._counted_degrees()

    def _counted_degrees(self) -> Degrees:
        return Degrees.of(self.trust, self.trusted_by, self.linked, self.likes, self.mere_views())

    @cached_property
    def silent(self) -> Bools:
        """Who is private or banned, and so nobody's neighbour."""
        return self.private if self.banned is None else self.private | self.banned

    def people(self, positions: Ints | Sequence[int]) -> UserBatch:
        """These users, with their own edges, ready for a scorer."""
        rows = np.asarray(positions, np.int32)
        entries, starts = entries_of_rows(self.likes.indptr, rows)
        items = self.likes.indices[entries]

        def own(likes: Matrix) -> Matrix:
            return matrix(likes.data[entries], items, starts, len(self.items))

        return UserBatch(
            rows,
            take_rows(self.trust, rows),
            take_rows(self.trusted_by, rows),
            take_rows(self.distrust, rows) if self.distrust.nnz else empty_matrix(len(rows), len(self.users)),
            own(self.likes),
            self._seen(*entries_of_rows(self.ratings.indptr, rows)),
            None if self.liked_at is None else own(self.liked_at),
            own(self.liked_as),
            own(self.liked_amounts),
        )

    def liked_ratings(self) -> Bools:
        """For each entry of `ratings`, whether it is in `likes`."""
        flags = np.full(self.ratings.nnz, self.likes.nnz == self.ratings.nnz)
        if not flags.all():
            flags[np.searchsorted(pairs_of(self.ratings), pairs_of(self.likes))] = True
        return flags

    def real_likes(self) -> Bools:
        """For each entry of `ratings`, whether it is a like and no mere view."""
        real: Bools = np.array([rule.kind != "view" for rule in self.rules], bool)[self.types]
        return real & self.liked_ratings()

    def mere_views(self) -> Bools:
        """For each entry of `likes`, whether it is only a view."""
        views = np.array([rule.kind == "view" for rule in self.rules], bool)
        return views[self.types[self.liked_ratings()]] if views.any() else np.zeros(self.likes.nnz, bool)


def _kept_on(source: Matrix, name: str, compute: Callable[[], Matrix]) -> Matrix:
    """What follows from one matrix alone is kept on it, so that changed copies of a graph share it."""
    kept: dict[str, Matrix] = vars(source)
    return kept[name] if name in kept else kept.setdefault(name, compute())
