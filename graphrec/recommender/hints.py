"""Finds what was meant, where an id or a filter's value matches nothing. It imports nothing heavy."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice

from graphrec.core.columns import Column
from graphrec.core.filters import Condition
from graphrec.core.metadata import ItemRecord, Metadata, UserRecord
from graphrec.errors import GraphrecError, UnknownIdError
from graphrec.recommender.view import GraphView
from graphrec.recommender.visibility import is_hidden, nameable

_IDS_OFFERED = 3
_VALUES_SHOWN = 12
_WHOLE_NUMBER = re.compile(r"^0*(\d+)(?:\.0+)?$")


@contextmanager
def suggesting_ids(graph: GraphView) -> Iterator[None]:
    """Within the block, an unknown id's error offers the one that was probably meant."""
    try:
        yield
    except UnknownIdError as error:
        with suppress(GraphrecError):  # A hint is not worth another failure.
            error.meant = error.meant or _meant(graph, error.kind, str(error.key))
        raise


def _meant(graph: GraphView, kind: str, typed: str) -> list[str]:
    """Another spelling of the id, else the ids of those with that name. Only what may be shown."""
    bare = typed.strip().strip("'\"").strip()
    spellings = [bare, bare.lower(), bare.upper(), bare.title(), _WHOLE_NUMBER.sub(r"\1", bare)]
    spelt: Iterable[UserRecord | ItemRecord]
    called: Iterable[UserRecord | ItemRecord]
    if kind == "user":
        spelt = nameable(graph, graph.metadata.users(spellings).values())
        called = nameable(graph, graph.users_called(bare))
    else:
        spelt = (item for item in graph.metadata.items(spellings).values() if not is_hidden(item))
        called = (item for item in graph.items_called(bare) if not is_hidden(item))
    near = sorted((str(each.id) for each in spelt), key=spellings.index)[:1]
    near = near or list(islice((str(each.id) for each in called), _IDS_OFFERED))
    return [key for key in near if key != typed]


def unmatched_values(graph: GraphView, filters: Iterable[Condition]) -> Iterator[str]:
    """A sentence for each filter that no item passes, with the commonest values that there are."""
    for condition in filters:
        shown = {key for group in graph.metadata.catalogue() if not is_hidden(group) for key in group.ids}
        values = dict(zip(*graph.metadata.item_values(condition.key), strict=True))
        column = Column([values.get(key) for key in shown], condition.key in graph.tag_properties)
        if not condition.holds(column).any():
            counts = Counter(sorted(str(one) for item in range(len(shown)) for one in column.elements(item)))
            some = ", ".join(repr(value) for value, _ in counts.most_common(_VALUES_SHOWN))
            some += ", ..." if len(counts) > _VALUES_SHOWN else ""
            yield f"No item passes the filter on {condition.key!r}." + (
                f" Its values are {some}." if counts else ""
            )


def split_ids(metadata: Metadata, kind: str, given: Sequence[str]) -> list[str]:
    """The ids in an option's values. A value with commas is several ids, unless it is itself one."""
    joined = {value for value in given if "," in value}
    if not joined:
        return list(given)
    several = joined - set(metadata.users(joined) if kind == "user" else metadata.items(joined))
    parts = (map(str.strip, value.split(",")) if value in several else [value] for value in given)
    return [key for keys in parts for key in keys if key]
