"""Cuts an object into parts that each fit a Dask message, and joins them again.

A message holds less than 4 GiB, and one pickle of a large scorer would also double its memory. So arrays
travel beside the pickle, as the buffers of protocol 5, and the copy is built on those very buffers.
"""

import io
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

PART_BYTES = 64 * 2**20
_SMALLEST_BUFFER = 2**20  # A smaller array is not worth a message of its own.

Part = tuple[int, bytearray]
"""The number of a buffer, where 0 is the pickle, and its next bytes."""


def reduce_repeated(value: object) -> Any:
    """For a pickler's `reducer_override`: an array that repeats one value without taking memory stays so."""
    if isinstance(value, np.ndarray) and value.strides == (0,) and len(value):
        return np.broadcast_to, (value[0], value.shape)
    return NotImplemented


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        return reduce_repeated(value)


def split(value: object) -> Iterator[Part]:
    """The parts, of which only the one in hand is a copy."""
    buffers: list[memoryview] = []

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        is_small = buffer.raw().nbytes < _SMALLEST_BUFFER
        buffers.extend([] if is_small else [buffer.raw()])
        return is_small

    pickled = io.BytesIO()
    _Pickler(pickled, 5, buffer_callback=stays_in_pickle).dump(value)
    for number, buffer in enumerate([pickled.getbuffer(), *buffers]):
        for start in range(0, len(buffer), PART_BYTES):
            yield number, bytearray(buffer[start : start + PART_BYTES])


def join(parts: Iterable[Part]) -> Any:
    """The object. Each part is emptied as it is used, so that memory holds the object only once."""
    buffers = defaultdict[int, bytearray](bytearray)
    for number, data in parts:
        buffers[number] += data
        data.clear()
    return pickle.loads(buffers.pop(0), buffers=buffers.values())
