"""Checked frames: what files, recipes and the generator all produce."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from graphrec.core.frames import snapshot_from_frames
from graphrec.core.snapshot import Snapshot
from graphrec.schema import Meaning

TEXT = pd.StringDtype("pyarrow")
"""The type of every id column."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Frames with graphrec's column names, in which nobody trusts themselves.

    Args:
        ratings: `user` and `item`, and perhaps `rating`, `time` (seconds since 1970) and `event` (in lower
            case). A pair has one row for each event, except that counts and views have one for each time.
        trust: `truster` and `trustee`, and perhaps `weight` and `time`. A pair has one row.
        items: `item`, and then its properties.
        users: `user`, and then their properties, such as `name`, `private`, `banned` and `verified`.
        blocks: `truster`, who blocks, and `trustee`, who is blocked.
        kinds: What each event means. Without an `event` column, the only key is None.
        like_threshold: The lowest rating that is a like, if a recipe sets it.
        rejected: How many bad rows were left out.
        repeats: How many rows gave way to a later one.
        self_trust: How many rows had someone trust themselves.
        unrated: How many rows were left out because their rating or weight was NA.
    """

    ratings: pd.DataFrame | None = None
    trust: pd.DataFrame | None = None
    items: pd.DataFrame | None = None
    users: pd.DataFrame | None = None
    like_threshold: float | None = None
    rejected: int = 0
    repeats: int = 0
    self_trust: int = 0
    unrated: int = 0
    blocks: pd.DataFrame | None = None
    kinds: Mapping[str | None, Meaning] = field(default_factory=dict)

    @cached_property
    def user_ids(self) -> "pd.Index[str]":
        ends = ((frame, end) for frame in (self.trust, self.blocks) for end in ("truster", "trustee"))
        return _distinct((self.users, "user"), (self.ratings, "user"), *ends)

    @cached_property
    def item_ids(self) -> "pd.Index[str]":
        return _distinct((self.items, "item"), (self.ratings, "item"))

    def counts(self) -> dict[str, int]:
        """How many nodes and edges the data makes, and how many bad rows it had."""
        ratings = self.ratings
        if ratings is not None and "time" in ratings and any(kind.adds_up for kind in self.kinds.values()):
            ratings = ratings.filter(["user", "item", "event"]).drop_duplicates()
        return {
            "users": len(self.user_ids),
            "items": len(self.item_ids),
            "ratings": 0 if ratings is None else len(ratings),
            "trusts": 0 if self.trust is None else len(self.trust),
            "rejected": self.rejected,
        }

    def snapshot(self, like_threshold: float | None = None) -> Snapshot:
        """The graph in memory. A threshold given here overrides the data set's own."""
        threshold = self.like_threshold if like_threshold is None else like_threshold
        return snapshot_from_frames(
            self.ratings,
            self.trust,
            self.items,
            users=self.users,
            blocks=self.blocks,
            kinds=self.kinds,
            like_threshold=threshold,
        )


def _distinct(*columns: tuple[pd.DataFrame | None, str]) -> "pd.Index[str]":
    parts = [pd.Series(frame[name].unique(), dtype=TEXT) for frame, name in columns if frame is not None]
    ids: pd.Index[str] = pd.Index(pd.concat(parts).unique() if parts else [], dtype=TEXT)
    return ids
