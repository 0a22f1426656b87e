"""A shop's rules for a list: filters, caps and boosts. It imports nothing heavy."""

import math
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from graphrec.core.columns import Column
from graphrec.core.filters import Condition, Filters, parse_condition, parse_filters
from graphrec.core.limits import (
    LARGEST_BOOST,
    LONGEST_LIST,
    MOST_BOOSTS,
    MOST_CAPS,
    MOST_FILTERS,
    check_count,
)
from graphrec.core.metadata import ItemRecord
from graphrec.core.pairs import key_values
from graphrec.errors import UsageError, option

if TYPE_CHECKING:
    from graphrec.core.arrays import Bools, Floats

Caps = Mapping[str, int] | Iterable[str]
"""How many items may share a value of each property: `{"brand": 2}`, or texts such as `brand=2`."""
Boosts = Mapping[str, float] | Iterable[str]
"""The factor for the items that pass each condition: `{"price<20": 1.5}`, or texts such as `price<20:1.5`."""
Columns = Mapping[str, Column]


class Boost(NamedTuple):
    condition: Condition
    factor: float


@dataclass(frozen=True)
class ItemRules:
    """Checked rules. They are false where there is none."""

    filters: tuple[Condition, ...] = ()
    caps: tuple[tuple[str, int], ...] = ()
    boosts: tuple[Boost, ...] = ()

    @classmethod
    def of(
        cls, filters: Filters | None = None, caps: Caps | None = None, boosts: Boosts | None = None
    ) -> Self:
        """The rules as a caller gives them."""
        rules = cls(
            parse_filters(filters or (), option("filters", "--filter")),
            _caps(caps or (), option("caps", "--cap")),
            _boosts(boosts or (), option("boosts", "--boost")),
        )
        check_count(option("filters", "--filter"), len(rules.filters), MOST_FILTERS, "conditions")
        check_count(option("caps", "--cap"), len(rules.caps), MOST_CAPS, "properties")
        check_count(option("boosts", "--boost"), len(rules.boosts), MOST_BOOSTS, "conditions")
        return rules

    def __bool__(self) -> bool:
        return bool(self.keys)

    @property
    def rearrange(self) -> bool:
        """Whether they do more than leave items out one by one."""
        return bool(self.caps or self.boosts)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (*self.filters, *(boost.condition for boost in self.boosts))

    @cached_property
    def keys(self) -> list[str]:
        """The properties that they name."""
        return list(dict.fromkeys((*(each.key for each in self.conditions), *(key for key, _ in self.caps))))

    def columns(self, items: Sequence[ItemRecord], tags: Container[str]) -> Columns:
        """The columns of items that were read with `keys`. `tags` are the properties that hold tags."""
        return {
            key: Column([item.values[place] for item in items], key in tags)
            for place, key in enumerate(self.keys)
        }

    def passing(self, columns: Columns, among: "Bools") -> "Bools":
        """Those `among` the columns' items that pass every filter."""
        for condition in self.filters:
            among = among & condition.holds(columns[condition.key])
        return among

    def boosted(self, columns: Columns) -> list["Bools"]:
        """For each boost, the items that get it."""
        return [boost.condition.holds(columns[boost.condition.key]) for boost in self.boosts]

    def factors(self, columns: Columns, count: int) -> "Floats":
        """The product of each item's boosts."""
        factors = np.ones(count)
        for boost, boosted in zip(self.boosts, self.boosted(columns), strict=True):
            factors[boosted] *= boost.factor
        return factors


class Tally:
    """Counts the values in one list as it grows. An item without a value is not limited."""

    def __init__(self, rules: ItemRules) -> None:
        self._caps = [(key, most, Counter[Hashable]()) for key, most in rules.caps]

    def admit(self, columns: Columns, place: int) -> bool:
        """Count an item in, unless one of its values has no room left."""
        held = [(columns[key].terms(place), most, counts) for key, most, counts in self._caps]
        if any(counts[term] >= most for own, most, counts in held for term in own):
            return False
        for own, _, counts in held:
            counts.update(own)
        return True

    def with_room(self, columns: Columns, among: "Bools") -> "Bools":
        """Those `among` the columns' items that could still be admitted."""
        for key, most, counts in self._caps:
            among = among & ~columns[key].with_terms(term for term, count in counts.items() if count >= most)
        return among


def _caps(caps: Caps, argument: str) -> tuple[tuple[str, int], ...]:
    pairs = list(caps.items() if isinstance(caps, Mapping) else key_values(_texts(caps), argument))
    for key, most in pairs:
        if not (1 <= (number := _number(most)) <= LONGEST_LIST and number.is_integer()):
            raise UsageError(
                f"{argument} takes a property and a whole number from 1 to {LONGEST_LIST:,}, as in "
                f"'brand=2', but got {most!r:.100} for {key!r:.100}."
            )
    return tuple((key, int(_number(most))) for key, most in pairs)


def _boosts(boosts: Boosts, argument: str) -> tuple[Boost, ...]:
    pairs: Iterable[tuple[Any, ...]] = (
        boosts.items()
        if isinstance(boosts, Mapping)
        else (text.rpartition(":")[::2] for text in _texts(boosts))
    )
    parsed = []
    for text, factor in pairs:
        if not 1 / LARGEST_BOOST <= _number(factor) <= LARGEST_BOOST:
            raise UsageError(
                f"{argument} takes a condition and a factor from {1 / LARGEST_BOOST:g} to {LARGEST_BOOST:,}, "
                f"as in 'price<20:1.5', but got {factor!r:.100} for the factor."
            )
        parsed.append(Boost(parse_condition(text, argument), _number(factor)))
    return tuple(parsed)


def _texts(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else [*map(str, given)]


def _number(value: object) -> float:
    with suppress(ValueError):
        return float(str(value))
    return math.nan
