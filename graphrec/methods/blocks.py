"""Scores many users, by blocks and on all cores."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numba
import numpy as np

from graphrec.cluster import Mapper
from graphrec.core.arrays import Bools, Ints
from graphrec.core.ranking import Ranking
from graphrec.core.scorer import Lists, Scorer
from graphrec.core.threads import map_ahead
from graphrec.core.user_batch import UserBatch

BLOCK = 2048
_ENTRIES_IN_A_BLOCK = 4_000_000

_Block = TypeVar("_Block")
_Result = TypeVar("_Result")


def thread_count() -> int:
    """The cores that this process may use, or `NUMBA_NUM_THREADS`."""
    return int(numba.config.NUMBA_NUM_THREADS)


def map_blocks(function: Callable[[_Block], _Result], blocks: Iterable[_Block]) -> Iterator[_Result]:
    """`map` on all cores."""
    return map_ahead(function, blocks, thread_count())


def split(positions: Ints, longest_list: int = 1, most: int | None = None) -> list[Ints]:
    """Blocks that keep every thread busy, and whose lists fit in memory."""
    size = min(
        most or BLOCK,
        max(256, len(positions) // (8 * thread_count())),
        _ENTRIES_IN_A_BLOCK // max(longest_list, 1),
    )
    size = max(32, size - size % 32)
    return [positions[start : start + size] for start in range(0, len(positions), size)]


@dataclass(frozen=True, eq=False)
class BlockScorer:
    """Scores a block of a snapshot's users. Unlike a closure, it can be sent to other processes."""

    scorer: Scorer
    top: int
    similar: int
    items: Bools | None

    def __call__(self, block: Ints) -> tuple[Ints, Lists]:
        people = self.scorer.snapshot.people(block)
        return block, self.scorer.lists(people, self.top, self.similar, items=self.items)


def in_blocks(
    scorer: Scorer,
    positions: Ints,
    top: int,
    similar: int = 0,
    items: Bools | None = None,
    mapper: Mapper = map_blocks,
) -> Iterator[tuple[Ints, Lists]]:
    """The lists of these users of the scorer's snapshot, from this machine's threads or from a cluster."""
    return mapper(BlockScorer(scorer, top, similar, items), split(np.asarray(positions), max(top, similar)))


def all_lists(
    scorer: Scorer, people: UserBatch, top: int, similar: int = 0, *, items: Bools | None = None
) -> Lists:
    """`scorer.lists`, for any number of users."""
    blocks = split(np.arange(len(people)), max(top, similar))
    done = list(map_blocks(lambda rows: scorer.lists(people.take(rows), top, similar, items=items), blocks))
    return Lists(
        Ranking.join([each.items for each in done]), Ranking.join([each.neighbours for each in done])
    )
