"""Hands an object to other processes through a file, whose arrays they all map and none copies.

The file has no name, so only processes that are given it can read it, and it goes with the last of them.
"""

import io
import mmap
import pickle
from typing import IO, Any

import cloudpickle

from graphrec.cluster.buffers import reduce_repeated

_ALIGNMENT = 64
_FOOTER = 8


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        reduced = reduce_repeated(value)
        return super().reducer_override(value) if reduced is NotImplemented else reduced


def dump(value: object, file: IO[bytes]) -> None:
    """Write the arrays, then the rest with their places, then where that starts."""
    buffers: list[pickle.PickleBuffer] = []
    rest, spans, size = io.BytesIO(), [], 0
    _Pickler(rest, 5, buffers.append).dump(value)
    for buffer in buffers:
        size += file.write(bytes(-size % _ALIGNMENT))
        spans.append((size, size := size + file.write(buffer.raw())))
    file.write(pickle.dumps((rest.getvalue(), spans)) + size.to_bytes(_FOOTER))
    file.flush()


def load(descriptor: int) -> Any:
    """The object that one of this server's own processes wrote. A page is copied only if it is written to."""
    memory = memoryview(mmap.mmap(descriptor, 0, access=mmap.ACCESS_COPY))
    rest, spans = pickle.loads(memory[int.from_bytes(memory[-_FOOTER:]) :])
    return pickle.loads(rest, buffers=[memory[start:end] for start, end in spans])
