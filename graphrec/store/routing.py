"""Chooses the relationship type that each table of a load is written to, and what that type then means."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from graphrec.core.likes import describe_rule, rule_of
from graphrec.core.meaning import kind_of_event, settle, type_of_event
from graphrec.core.values import read_numbers
from graphrec.errors import GraphrecError, option
from graphrec.progress import log
from graphrec.schema import Meaning, Relation, Schema
from graphrec.store.connection import Connection
from graphrec.store.target import Table, Target

_TYPE_OF_KIND = {
    "stars": "REVIEWED",
    "count": "COUNTED",
    "like": "LIKED",
    "view": "VIEWED",
    "dislike": "DISLIKED",
}
"""The types for files without an event column, when `RATED` holds another kind."""


def social_target(db: Connection, table: Table, frame: pd.DataFrame) -> Target:
    """Where trust or blocks go."""
    target = Target.of(table, _only(db, table, getattr(db.schema, table)), frame)
    if target.relation.time is None and target.rows["time"].notna().any():
        log.warning(f"The dates are left out, since [[{table}]] in {db.settings.path} names no `time`.")
        target = replace(target, rows=target.rows.assign(time=np.nan))
    return _with_room(db, target)


def rating_target(
    db: Connection, event: str | None, meaning: Meaning, frame: pd.DataFrame, *, declared: bool
) -> Target:
    """Where one event's rows go. The type's stored meaning holds, unless this one was `declared`."""
    given = Target.of("ratings", Schema.ratings[0], frame)
    if meaning.kind is None:
        meaning = settle(meaning, given.rows["value"].to_numpy(float), event=event or "", value="rating")
    stored = [_Stored.of(db, replace(given, relation=relation)) for relation in db.schema.ratings]
    mapped = db.settings.schema.ratings != Schema.ratings
    if event is not None:
        chosen = _of_event(db, event, stored, mapped)
    elif mapped:
        fitting = [each for each in stored if each.kind == meaning.kind] if len(stored) > 1 else stored
        chosen = _only(db, "ratings", fitting or stored)
    else:
        chosen = _of_kind(meaning, stored, given.rows, declared)
    return _with_room(db, replace(given, relation=_meaning_now(db, chosen, meaning, given.rows, declared)))


@dataclass(frozen=True)
class _Stored:
    """A type as the graph has it. It has a `meaning` if it has edges, and a kind or values."""

    relation: Relation
    meaning: Meaning | None = None
    count: int = 0
    sample: Collection[tuple[str, str, float | None]] = ()

    @classmethod
    def of(cls, db: Connection, target: Target) -> "_Stored":
        [(count, sample)] = db.read("ingest/sample_edges", target.schema(db.schema))
        relation, (values, _) = target.relation, read_numbers([value for *_, value in sample])
        meaning = relation if count and relation.kind else None
        if count and meaning is None and np.isfinite(values).any():
            try:
                meaning = rule_of(relation, values)
            except GraphrecError:
                meaning = None
        return cls(relation, meaning, count, [tuple(edge) for edge in sample])

    @property
    def kind(self) -> str | None:
        return (self.meaning or self.relation).kind or kind_of_event(self.relation.type)

    def is_below(self, new: Meaning) -> bool:
        """Whether the stored ratings, and their threshold, all lie below the least like of other stars."""
        if self.meaning is None or self.meaning.threshold is None or new.threshold is None:
            return False
        values = read_numbers([value for *_, value in self.sample])[0]
        return bool(np.nanmax([*values, self.meaning.threshold]) < new.threshold)

    def is_copy_of(self, rows: pd.DataFrame) -> bool:
        """Whether these rows were loaded before, perhaps as another kind."""
        own = rows[rows["source"].isin({source for source, *_ in self.sample})]
        triples = {(a, b, None if np.isnan(x) else x) for a, b, x in own.iloc[:, :3].itertuples(index=False)}
        found = sum(edge in triples for edge in self.sample if not isinstance(edge[2], list))
        same_size = len(rows.drop_duplicates(["source", "target"])) == self.count
        return found > len(self.sample) / 2 and (same_size or bool(rows["value"].notna().any()))


def _of_event(db: Connection, event: str, stored: list[_Stored], mapped: bool) -> _Stored:
    name, verb = type_of_event(event), settle(Meaning(), None, event=event).verb
    named = [each for each in stored if each.relation.type.upper() == name]
    if mapped and verb and not named:
        named = [each for each in stored if settle(Meaning(), None, event=each.relation.type).verb == verb]
    if len(named) == 1:
        return named[0]
    if mapped:
        raise GraphrecError(
            f"{db.settings.path} maps no type for the event {event!r}. Add a [[ratings]] table with "
            f'type = "{name}", value = "rating" and time = "time".'
        )
    schema = db.schema
    if name in {*(r.type for r in (*schema.trust, *schema.blocks)), *asdict(schema.results).values()}:
        raise GraphrecError(
            f"The event {event!r} would be stored as {name}, which has another use. Rename it."
        )
    return _Stored(replace(Schema.ratings[0], type=name))


def _of_kind(meaning: Meaning, stored: list[_Stored], rows: pd.DataFrame, declared: bool) -> _Stored:
    """The type for a file without an event column: `RATED`, unless that holds something else."""
    usual = stored[0]
    plain = [each for each in stored if each is usual or each.relation.type in _TYPE_OF_KIND.values()]
    known = [(each, each.meaning) for each in plain if each.meaning]
    # Values that pass for stars or likes are of the kind that this column had before. Plain counts are not.
    unsure = not declared and meaning.kind in ("stars", "like")
    alike = [each for each, has in known if unsure and has.column == meaning.column]
    same = [each for each, has in known if has.kind == meaning.kind]
    if found := [each for each in alike if each in same] or alike or same:
        return found[0]
    # An edge without a value is a like, so such edges and stars can share a type.
    kinds = {meaning.kind, usual.meaning.kind if usual.meaning else "like"}
    own_likes = usual.relation.kind == "like" or (declared and meaning.kind == "like")
    if not usual.count or (kinds <= {"stars", "like"} and not own_likes):
        return usual
    if not usual.meaning and (meaning.kind == "like" or any(edge[2] is not None for edge in usual.sample)):
        return usual
    again = [each for each in plain if each.count and each.is_copy_of(rows)]
    return (
        again[0] if again else _Stored(replace(Schema.ratings[0], type=_TYPE_OF_KIND[meaning.kind or "like"]))
    )


def _meaning_now(db: Connection, to: _Stored, new: Meaning, rows: pd.DataFrame, declared: bool) -> Relation:
    """The type's relation after this load. `graphrec.toml` has the last word."""
    old, name = to.meaning, to.relation.type
    if old and old.kind == "like" and new.kind == "stars" and not declared:
        old = None
    elif old and old.kind == new.kind:
        if not declared and to.is_below(new):
            raise GraphrecError(
                f"These ratings are on a larger scale than those in {name}, where {describe_rule(old)}. "
                f"Convert them, or give {option('scale')} the lowest and the highest of both."
            )
        threshold = new.threshold if declared and new.threshold is not None else old.threshold
        new = replace(new, threshold=threshold, verb=new.verb or old.verb)
    elif old and (declared or (to.relation.kind is None and to.is_copy_of(rows))):
        log.warning(f"{name} held the kind {old.kind}, and from now on holds the kind {new.kind}.")
    elif old:
        if (old.kind, new.kind) != ("stars", "like"):
            log.warning(f"Like earlier files, this has the kind {old.kind}. {option('kind')} names another.")
        new = old
    if declared and new.kind == "like":
        new = replace(new, verb=new.verb or "liked")  # Which sets them apart from edges that await stars.
    own = next((r for r in db.settings.schema.ratings if r.type == name), to.relation)
    if own in db.settings.schema.ratings and own.kind not in (None, new.kind):
        if declared:
            raise GraphrecError(
                f"{db.settings.path} says that {name} holds the kind {own.kind}, and these are {new.kind}. "
                "Correct it there, or map another type for them."
            )
        return own
    return replace(to.relation, **{key: getattr(new, key) for key in asdict(Meaning())})


def _only(db: Connection, table: Table, found: Collection[Any]) -> Any:
    if len(found) != 1:
        raise GraphrecError(
            f"{db.settings.path} maps {len(found)} relationship types as {table}, so `load` cannot tell "
            f"which to write. Pass {option('config')} with a file that names one."
        )
    return next(iter(found))


def _with_room(db: Connection, target: Target) -> Target:
    """The target, if its mapping has a property for each of its columns."""
    usual = getattr(Schema, target.table)[0]
    for key in ("value", "time"):
        if getattr(target.relation, key) is None and target.rows[key].notna().any():
            column = getattr(usual, key)
            raise GraphrecError(
                f"The file has a {column}, but [[{target.table}]] in {db.settings.path} names no property "
                f'for it. Add {key} = "{column}" there, or leave it out with '
                f"{option(target.table + '_columns')} {column}="
            )
    return target
