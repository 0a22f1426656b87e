"""One property of many items, indexed by its values. It imports nothing heavy."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.core.text import SEPARATORS
from graphrec.core.values import read_numbers, read_seconds

if TYPE_CHECKING:
    from graphrec.core.arrays import Bools, Floats

_FEW = 8
"""An array of up to this many positions would take more room than their list."""


class Column:
    """Each item's value, or None. A list holds several values. Text is one, unless it `holds_tags`.

    Letter case is ignored, and a number equals its text.
    """

    def __init__(self, values: Sequence[object], holds_tags: bool) -> None:
        self.values, self._holds_tags = values, holds_tags
        holders = defaultdict(list)
        for position in range(len(values)):
            for term in self.terms(position):
                holders[term].append(position)
        self._holders = {term: few if len(few) <= _FEW else np.array(few) for term, few in holders.items()}

    def __bool__(self) -> bool:
        """Whether any item has a value."""
        return bool(self._holders)

    def elements(self, position: int) -> Iterable[object]:
        """The values that one item has. Empty text is none."""
        value = self.values[position]
        if not isinstance(value, str):
            return each(value)
        return filter(None, map(str.strip, SEPARATORS.split(value) if self._holds_tags else [value]))

    def terms(self, position: int) -> set[Hashable]:
        """What an item is found by, such that equal values have equal terms. Text is also found whole."""
        value = self.values[position]
        found: set[Hashable] = {value.casefold()} if isinstance(value, str) and value.strip() else set()
        for one in self.elements(position):
            if isinstance(one, int | float):
                found.add(one)
            if isinstance(one, bool) or not isinstance(one, int | float):
                found.add(str(one).casefold())
        return found

    def holding(self, wanted: Iterable[object]) -> "Bools":
        """Which items hold any of these values."""
        return self.with_terms(term for value in wanted for term in _readings(str(value)))

    def with_terms(self, wanted: Iterable[Hashable]) -> "Bools":
        """The same for what `terms` has given."""
        mask = np.zeros(len(self.values), bool)
        for term in wanted:
            if term in self._holders:
                mask[self._holders[term]] = True
        return mask

    @cached_property
    def numbers(self) -> tuple["Floats", "Floats"]:
        """Each item's lowest and highest number, or NaN."""
        return self._extremes(read_numbers)

    @cached_property
    def times(self) -> tuple["Floats", "Floats"]:
        """Each item's earliest and latest time in seconds, or NaN."""
        return self._extremes(read_seconds)

    def _extremes(
        self, read: Callable[[Sequence[Any]], tuple["Floats", object]]
    ) -> tuple["Floats", "Floats"]:
        held = [(position, one) for position, value in enumerate(self.values) for one in each(value)]
        owners, numbers = np.array([owner for owner, _ in held], np.intp), read([one for _, one in held])[0]
        lowest, highest = np.full((2, len(self.values)), np.nan)
        np.fmin.at(lowest, owners, numbers)
        np.fmax.at(highest, owners, numbers)
        return lowest, highest


def each(value: object) -> Iterable[object]:
    """A list's values, or the one value, or none for None."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return value
    return () if value is None else (value,)


def _readings(text: str) -> list[Hashable]:
    for number in (int, float):
        with suppress(ValueError):
            return [text.casefold(), number(text)]
    return [text.casefold()]
