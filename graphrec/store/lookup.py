"""Finds users and items by id, with their names and flags as they are now. It imports nothing heavy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any, TypeVar

from graphrec.core.metadata import ItemGroup, ItemRecord, Metadata, UserRecord
from graphrec.errors import GraphrecError, UnknownIdError
from graphrec.store.connection import Connection
from graphrec.store.retries import read_again

MOST_SEARCHED = 100_000
"""How many nodes are read in search of a name or a title, which no index finds."""

_Match = TypeVar("_Match")


def id_forms(*keys: object) -> list[str | int]:
    """The values that a graph may hold these ids as: their text, and the integers that they spell."""
    texts = list(dict.fromkeys(map(str, keys)))
    numbers = (int(text) for text in texts if text.removeprefix("-").isdecimal() and len(text) <= 20)
    spelt = set(texts)
    return [*texts, *(number for number in numbers if str(number) in spelt and abs(number) < 2**63)]


def as_id(value: Any) -> Any:
    """An id as the database returned it. JavaScript's driver stores whole numbers as floats."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_ids(values: Sequence[Any]) -> Sequence[Any]:
    return [*map(as_id, values)] if float in set(map(type, values)) else values


def only_match(matches: Sequence[_Match], key: object, kind: str = "user") -> _Match:
    """The one match for the id of a user, or of an item."""
    if not matches:
        raise UnknownIdError(kind, key)
    if len(matches) > 1:
        raise GraphrecError(f"{len(matches)} {kind}s share the id {str(key)!r}. Give each an id of its own.")
    return matches[0]


def find_user(db: Connection, user: str | int) -> str | int:
    """The id with the type that the graph gives it."""
    [(found,)] = db.read("lookup/people", ids=id_forms(user))
    key: str | int = as_id(only_match(found, user)[0])
    return key


def user_record(key: Any, *rest: Any) -> UserRecord:
    return UserRecord(as_id(key), *rest)


def item_record(key: Any, *rest: Any) -> ItemRecord:
    return ItemRecord(as_id(key), *rest)


def present_users(db: Connection) -> tuple[Sequence[Any], list[UserRecord]]:
    """The id of every user, and the records of those who have a flag that is not simply false."""
    [(ids, flagged)] = read_again(db, "lookup/everyone")
    return as_ids(ids), [*starmap(user_record, flagged)]


def users_called(db: Connection, text: str) -> Iterator[UserRecord]:
    """Some users whose id or name is the text or begins with its words, the closest first."""
    yield from starmap(user_record, db.read("lookup/users_called", text=text, among=MOST_SEARCHED))


def items_called(db: Connection, text: str) -> Iterator[ItemRecord]:
    """The same for items and their titles."""
    yield from starmap(item_record, db.read("lookup/items_called", text=text, among=MOST_SEARCHED))


@dataclass(frozen=True)
class StoredMetadata(Metadata):
    """The names, titles, flags and properties that a database holds."""

    db: Connection

    def users(self, ids: Iterable[object]) -> dict[str, UserRecord]:
        [(found,)] = self.db.read("lookup/people", ids=id_forms(*ids))
        return {str(user.id): user for user in starmap(user_record, found)}

    def items(self, ids: Iterable[object], keys: Sequence[str] = ()) -> dict[str, ItemRecord]:
        forms = id_forms(*ids)
        [(found,)] = self.db.read("lookup/items", ids=forms, keys=list(keys))
        for place, key in enumerate(keys):
            if key in self._tag_labels:
                names = self._tags(key, "lookup/related_nodes", ids=forms)
                for item, _, _, values in found:
                    values[place] = names.get(item)
        return {str(item.id): item for item in starmap(item_record, found)}

    def catalogue(self) -> list[ItemGroup]:
        groups = read_again(self.db, "lookup/catalogue")
        return [ItemGroup([*map(as_id, ids)], hidden) for ids, hidden in groups]

    def item_values(self, key: str) -> tuple[list[Any], list[object]]:
        if key in self._tag_labels:
            names = self._tags(key, "lookup/all_related_nodes")
            return [*map(as_id, names)], list(names.values())
        [(ids, values)] = read_again(self.db, "extract/tags", key=key)
        return [*map(as_id, ids)], values

    def item_properties(self) -> list[str]:
        return [*self.db.read("extract/names")[0]["keys"], *self._tag_labels]

    @property
    def _tag_labels(self) -> list[str]:
        return [tagging.label for tagging in self.db.settings.schema.tags]

    def _tags(self, label: str, query: str, **parameters: object) -> dict[Any, list[object]]:
        """The names of each item's tags with this label, whichever mapped type leads to them."""
        schema, found = self.db.settings.schema, defaultdict[Any, list[object]](list)
        for tagging in schema.tags:
            if tagging.label == label:
                [(ids, names)] = read_again(self.db, query, schema.of_tags(tagging), **parameters)
                for item, own in zip(ids, names, strict=True):
                    found[item] += own
        return found

    def all_users(self) -> Iterable[UserRecord]:
        return starmap(user_record, read_again(self.db, "lookup/all_people")[0]["found"])

    def all_items(self) -> Iterable[ItemRecord]:
        return starmap(item_record, read_again(self.db, "lookup/all_items")[0]["found"])
