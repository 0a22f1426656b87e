"""Keeps a command's start short."""

import sys
from importlib import import_module

_OPTIONAL = ("pandas", "pyarrow")


def import_driver() -> None:
    """Import Neo4j's driver without the frame libraries, which are half of its time.

    It takes them if it finds them, to accept their values as parameters. graphrec sends it none.
    """
    unused = [name for name in _OPTIONAL if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]  # None makes an import fail.
    try:
        import_module("graphrec.store.connection")
    finally:
        for name in unused:
            del sys.modules[name]
