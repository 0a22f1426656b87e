"""Writes a file so that it is whole, old or new, whatever happens meanwhile."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from graphrec.errors import UsageError

_DRAFT = ".graphrec-"


def check_writable(path: Path) -> None:
    """Refuse a place that cannot take a file. Call it before long work whose result goes there."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise UsageError(
            f"There is no folder {path.parent}. Create it, or choose another place for {path.name}."
        )


def remove_drafts(path: Path) -> None:
    """Delete the drafts of a file that killed processes left. A writer still at work then fails."""
    for draft in path.parent.glob(f"{_DRAFT}*/{glob.escape(path.name)}"):
        shutil.rmtree(draft.parent, ignore_errors=True)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A draft to write to, which takes the file's place, and its permissions, if the block succeeds.

    Only its owner can read a `private` file.
    """
    check_writable(path)
    target = path.resolve()
    with TemporaryDirectory(prefix=_DRAFT, dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        if private:
            draft.chmod(0o600)
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
