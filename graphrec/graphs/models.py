"""A cache of built methods, for the graphs that stay in memory."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from graphrec.core.candidates import Candidates
from graphrec.core.scorer import Learned
from graphrec.core.snapshot import Snapshot
from graphrec.recommender.choice import Choice
from graphrec.recommender.model import Model

_KEPT = 12


class ModelCache:
    """The methods most lately built on one state of a graph. Threads may share it."""

    def __init__(
        self,
        read: Callable[[float | None], Snapshot],
        candidates: Callable[[Choice], Candidates] = lambda _: Candidates(),
        built: Sequence[tuple[Choice, Model]] = (),
    ) -> None:
        self._read, self._candidates = read, candidates
        self._built: dict[tuple[type, str], tuple[Choice, Model]] = {_key(each[0]): each for each in built}
        self._snapshots = {choice.like_threshold: model.snapshot for choice, model in built}
        self._building = threading.RLock()

    def __iter__(self) -> Iterator[tuple[Choice, Model]]:
        return iter(list(self._built.values()))

    def get(self, choice: Choice, previous: Learned | None = None) -> Model:
        """The model that was asked for, built on first use. It may carry on from what was learned before."""
        key = _key(choice)
        if built := self._built.get(key):
            return built[1]
        with self._building:
            if key not in self._built:
                model = Model.build(
                    choice, self.snapshot(choice.like_threshold), self._candidates(choice), previous
                )
                _make_room(self._built)
                self._built[key] = choice, model
            return self._built[key][1]

    def holds(self, snapshot: Snapshot) -> bool:
        return any(held is snapshot for held in list(self._snapshots.values()))

    def snapshot(self, like_threshold: float | None) -> Snapshot:
        """The graph under a like threshold, read on first use."""
        with self._building:
            for asked, snapshot in self._snapshots.items():
                if like_threshold in (asked, snapshot.like_threshold):
                    return snapshot
            _make_room(self._snapshots)
            read = self._read(like_threshold)
            # A run's threshold is most often the graph's own. One copy then serves both, and is guarded once.
            alike = (held for held in self._snapshots.values() if held.rules == read.rules)
            return self._snapshots.setdefault(like_threshold, next(alike, read))


def _key(choice: Choice) -> tuple[type, str]:
    asked = [choice.name, choice.run is None, choice.method.values(), choice.like_threshold]
    return type(choice.method), json.dumps(asked, sort_keys=True, default=repr)


def _make_room(kept: dict[Any, Any]) -> None:
    if len(kept) == _KEPT:
        del kept[list(kept)[1]]  # The first one is the graph's default.
