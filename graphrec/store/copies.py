"""Copies on disk of the edges that were last read or written, so that only changed users are read again.

A file holds the numbers of the owners' and the targets' nodes, then one record an edge. It holds no id.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphrec.core.arrays import Floats, Ints
from graphrec.core.files import remove_drafts, replacing
from graphrec.schema import Schema
from graphrec.store.checksums import agreeing, node_numbers, terms
from graphrec.store.connection import Connection
from graphrec.store.nodes import Nodes

RECORD = np.dtype([("owner", "<i4"), ("target", "<i4"), ("value", "<f8"), ("label", "<f8")])
Records = NDArray[np.void]


def records(owners: Ints, targets: Ints, values: Floats | None, labels: Floats | None) -> Records:
    """Edges by position, without those whose target is unknown. What is not given is NaN."""
    made = np.empty(len(owners), RECORD)
    for name, column in zip(RECORD.names or (), (owners, targets, values, labels), strict=True):
        made[name] = np.nan if column is None else column
    return made if targets.min(initial=0) >= 0 else made[targets >= 0]


class EdgeCopies:
    """The copies of one database in a `folder`. Without a folder there are none, and everything is read."""

    def __init__(self, folder: Path | None = None, store: str = "") -> None:
        self._folder, self._store = folder, hashlib.sha256(store.encode()).hexdigest()[:16]
        self._in_use: set[Path] = set()
        self._has_changed = False
        self._numbers: dict[Nodes, tuple[int, Ints] | None] = {}

    def verified(
        self,
        db: Connection,
        key: object,
        owners: Nodes,
        targets: Nodes,
        query: tuple[str, Schema],
        labels: Callable[[Floats], Floats] = np.asarray,
        *,
        in_background: bool = False,
        **parameters: Any,
    ) -> tuple[Records, Ints]:
        """The edges in the copy `key` that Neo4j's checksums confirm, and the owners who must be read.

        After a change, lists are about to be computed. That starts with seconds of work for one core, which
        a check `in_background` must not hold up.
        """
        file, ends = self._file(key), self._ends(owners, targets)
        if file is None or ends is None or (kept := _loaded(file, ends[1], ends[2])) is None:
            return np.empty(0, RECORD), np.arange(len(owners), dtype=np.int32)
        added = terms(ends[2][kept["target"]], labels(kept["label"]), kept["value"])
        parameters |= {"prefix": ends[0], "spare_a_core": in_background and self._has_changed}
        same = agreeing(db, *query, owners, kept["owner"], added, **parameters)
        self._has_changed |= not (in_background or same.all())
        return kept if same.all() else kept[same[kept["owner"]]], np.flatnonzero(~same).astype(np.int32)

    @contextmanager
    def replacing(self, key: object, owners: Nodes, targets: Nodes) -> Iterator[Callable[[Records], None]]:
        """Gives a function that adds edges to a new copy. No answer depends on it, so it never fails."""
        file, ends, draft = self._file(key), self._ends(owners, targets), None

        def add(edges: Records) -> None:
            with suppress(OSError):
                if draft:
                    draft.write(edges.data)

        stack = ExitStack()
        with suppress(OSError):
            if file and ends:
                for folder in (file.parent.parent, file.parent):
                    folder.mkdir(0o700, parents=True, exist_ok=True)
                remove_drafts(file)
                draft = stack.enter_context(stack.enter_context(replacing(file, private=True)).open("wb"))
                np.save(draft, ends[1])
                np.save(draft, ends[2])
        try:
            yield add
        finally:  # Even part of a copy is right for the owners that it has.
            with suppress(OSError):
                stack.close()
                self._in_use |= {file} if file and draft else set()

    def spare(self, key: object) -> None:
        """Keep a copy that is about to be verified and replaced from being forgotten."""
        self._in_use |= {file} if (file := self._file(key)) else set()

    def forget_others(self, root: Path) -> None:
        """Delete this database's copies, under any address or login, unless they are in use here."""
        for file in root.glob(f"*.edges/**/{self._store}-*"):
            if file not in self._in_use:
                with suppress(OSError):
                    file.unlink()

    def _file(self, key: object) -> Path | None:
        if self._folder is None:
            return None
        return self._folder / f"{self._store}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"

    def _ends(self, owners: Nodes, targets: Nodes) -> tuple[int, Ints, Ints] | None:
        """The length of the targets' prefix, and both ends' numbers."""
        if self._folder is None:
            return None
        for nodes in {owners, targets} - self._numbers.keys():
            self._numbers[nodes] = node_numbers(nodes)
        near, far = self._numbers[owners], self._numbers[targets]
        return (far[0], near[1], far[1]) if near and far else None


def _loaded(path: Path, owners: Ints, targets: Ints) -> Records | None:
    """A copy's edges, at the positions that their ends have now."""
    with suppress(OSError, EOFError, ValueError, IndexError, TypeError), path.open("rb") as file:
        moves = [_positions(np.load(file), now) for now in (owners, targets)]
        kept = np.fromfile(file, RECORD)
        kept["owner"], kept["target"] = moves[0][kept["owner"]], moves[1][kept["target"]]
        known = (kept["owner"] >= 0) & (kept["target"] >= 0)
        return kept if known.all() else kept[known]
    return None


def _positions(numbers: Ints, among: Ints) -> Ints:
    order = np.argsort(among)
    places = order[np.searchsorted(among, numbers, sorter=order).clip(max=len(among) - 1)]
    return np.where(among[places] == numbers, places, -1)
