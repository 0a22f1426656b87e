"""Builds a snapshot from pandas frames."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.core.arrays import Bools, Floats, Ints
from graphrec.core.cells import STRING, Cells, system_memory
from graphrec.core.flags import is_set, is_true
from graphrec.core.ids import IdIndex
from graphrec.core.meaning import type_of_event
from graphrec.core.snapshot import Edges, Snapshot, check_likes
from graphrec.core.tags import collect_tags
from graphrec.schema import Items, Meaning, Relation, Schema


@system_memory()
def snapshot_from_frames(
    ratings: pd.DataFrame | None = None,
    trust: pd.DataFrame | None = None,
    items: pd.DataFrame | None = None,
    *,
    users: pd.DataFrame | None = None,
    blocks: pd.DataFrame | None = None,
    kinds: Mapping[str | None, Meaning] | None = None,
    like_threshold: float | None = None,
) -> Snapshot:
    """A snapshot of checked frames, whose columns have graphrec's own names.

    They are `user`, `item`, `rating`, `time`, `event`; `truster`, `trustee`, `weight`, `time`, for blocks
    too; `item`, `hidden` and tags; and `user`, `private`, `banned`, `verified`. Only the ids are required.
    `time` holds seconds since 1970. `kinds` says what each event means, or under None what all ratings do.
    """
    ends = [(frame, end) for frame in (trust, blocks) for end in ("truster", "trustee")]
    people = _Ids("user", (ratings, "user"), (users, "user"), *ends)
    catalogue = _Ids("item", (ratings, "item"), (items, "item"))

    def statements(frame: pd.DataFrame | None) -> list[Edges]:
        return [] if frame is None else [_edges(frame, people, people, "truster", "trustee", "weight")]

    interactions = [
        replace(
            _edges(rows, people, catalogue, "user", "item", "rating"), relation=_relation(event, kinds or {})
        )
        for event, rows in (() if ratings is None else by_event(ratings))
    ]
    described = pd.DataFrame({"item": []}) if items is None else items
    tagged = [name for name in Items.tags if name in described]
    tags = ((name, catalogue.positions(described["item"]), described[name].tolist()) for name in tagged)
    return check_likes(
        Snapshot.build(
            people.index,
            catalogue.index,
            interactions,
            statements(trust),
            statements(blocks),
            private=people.flagged(users, "private", is_set),
            banned=people.flagged(users, "banned", is_set),
            verified=people.flagged(users, "verified", is_true),
            hidden=catalogue.flagged(items, "hidden", is_set),
            tags=collect_tags(tags, len(catalogue.index)),
            like_threshold=like_threshold,
        )
    )


def by_event(ratings: pd.DataFrame) -> list[tuple[str | None, pd.DataFrame]]:
    """The rows of each event, or of None where there is no such column."""
    if "event" not in ratings:
        return [(None, ratings)]
    return [(str(event), rows) for event, rows in ratings.groupby("event", observed=True)]


def _relation(event: str | None, kinds: Mapping[str | None, Meaning]) -> Relation:
    """The relationship type that would hold the event in the default model."""
    relation = replace(Schema.ratings[0], **asdict(kinds.get(event, Meaning())))
    return relation if event is None else replace(relation, type=type_of_event(event))


class _Ids:
    """The index of all ids in some columns. Arrow looks them up, so that no row becomes a Python object."""

    def __init__(self, kind: str, *columns: tuple[pd.DataFrame | None, str]) -> None:
        parts = [pd.Series(frame[name].unique()) for frame, name in columns if frame is not None]
        self.index = IdIndex(kind, pd.concat(parts).unique().tolist() if parts else [])
        self._texts = pa.array(map(str, self.index), STRING)

    def positions(self, column: pd.Series) -> Ints:
        texts: Cells = pa.array(column.astype(str) if column.dtype == object else column).cast(STRING)
        return np.asarray(pc.index_in(texts, self._texts))

    def flagged(self, frame: pd.DataFrame | None, name: str, holds: Callable[[object], bool]) -> Bools | None:
        if frame is None or name not in frame:
            return None
        flags = np.zeros(len(self.index), bool)
        flags[self.positions(frame[self.index.kind])[np.fromiter(map(holds, frame[name]), bool)]] = True
        return flags


def _edges(frame: pd.DataFrame, near: _Ids, far: _Ids, source: str, target: str, value: str) -> Edges:
    ends = near.positions(frame[source]), far.positions(frame[target])
    return Edges(*ends, _numbers(frame, value), _numbers(frame, "time"))


def _numbers(frame: pd.DataFrame, name: str) -> Floats | None:
    return frame[name].to_numpy(np.float64, na_value=np.nan) if name in frame else None
