"""Ids and their positions."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, repeat
from typing import TYPE_CHECKING, Self

import numpy as np

from graphrec.errors import UnknownIdError

if TYPE_CHECKING:  # That module loads scipy, which reading a stored list does not need.
    from graphrec.core.arrays import Bools, Ints

Id = str | int


class IdIndex:
    """Sorted unique ids, looked up both ways.

    Ids keep their type, but are matched by their text, so `"7"` finds the integer 7 and not `"007"`.
    Runs of digits sort first, by length and then by value, so integer ids and their text agree on order.
    """

    def __init__(self, kind: str, ids: Iterable[Id]) -> None:
        by_text = {str(key): key for key in ids}
        texts = sorted(by_text)
        numbers = sorted(filter(str.isdecimal, texts), key=len)
        if len(numbers) < len(texts):
            numbers += [text for text in texts if not text.isdecimal()]
        self.kind, self.ids = kind, np.array([by_text[text] for text in numbers], dtype=object)

    @classmethod
    def ordered(cls, kind: str, ids: list[Id]) -> Self:
        """The index again, from the `ids` of an earlier one, without sorting them."""
        index = cls.__new__(cls)
        index.kind, index.ids = kind, np.array(ids, dtype=object)
        return index

    @cached_property
    def _positions(self) -> dict[str, int]:
        """As large as the ids themselves, and scoring everyone has no use for it."""
        return dict(zip(map(str, self.ids.tolist()), count()))

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Id]:
        return iter(self.ids)

    def __contains__(self, key: object) -> bool:
        return str(key) in self._positions

    def __getitem__(self, position: int) -> Id:
        key: Id = self.ids[position]
        return key

    def position(self, key: Id) -> int:
        """The position of one id. An unknown id is an error that names it."""
        try:
            return self._positions[str(key)]
        except KeyError:
            raise UnknownIdError(self.kind, key) from None

    def find(self, keys: Iterable[Id]) -> "Ints":
        """The position of each id, or -1 where it is unknown."""
        return np.fromiter(map(self._positions.get, map(str, keys), repeat(-1)), dtype=np.int32)

    def mask(self, keys: Iterable[Id]) -> "Bools":
        """True at the positions of these ids. Unknown ones are ignored."""
        mask, positions = np.zeros(len(self), bool), self.find(keys)
        mask[positions[positions >= 0]] = True
        return mask
