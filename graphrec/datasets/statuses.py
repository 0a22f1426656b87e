"""Reads statuses: those that tell follows from blocks, and open accounts from closed ones."""

import pyarrow as pa
import pyarrow.compute as pc

from graphrec.core.arrays import Bools
from graphrec.core.cells import NULLS, Cells, filled, flags, without
from graphrec.datasets.formats import as_text
from graphrec.datasets.grid import Grid
from graphrec.datasets.roles import key

_BLOCKS = ("block", "blocks", "blocked", "blocking", "mute", "mutes", "muted")
_TRUST = (
    *("follow", "follows", "following", "followed", "trust", "trusts", "trusted", "friend", "friends"),
    *("accepted", "active", "approved", "confirmed", "mutual", "ok"),
)
_NEITHER = ("pending", "requested", "declined", "rejected", "unfollow", "unfollowed", "removed", "distrust")
CLOSED = ("closed", "deleted", "deactivated", "suspended", "banned")
_YES, _NO = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")


def is_plain_trust(word: str) -> bool:
    return word in _TRUST


def is_status(word: str) -> bool:
    """Whether the word says that a row is no trust."""
    return word in _BLOCKS or word in _NEITHER


def read_blocked(grid: Grid, cells: Cells) -> Bools:
    """Which rows are blocks. A row that is neither a block nor trust, such as a pending request, is bad."""
    texts = pc.utf8_lower(without(as_text(cells), NULLS))
    blocks, trust = (flags(pc.is_in(texts, pa.array(w, texts.type))) for w in (_BLOCKS + _YES, _TRUST + _NO))
    grid.reject(filled(texts) & ~blocks & ~trust, "{} means neither a block nor trust", cells)
    return blocks


def holds_states(column: str) -> bool:
    """Whether a column's name promises words such as `active`, and no flag."""
    return key(column).endswith(("status", "state"))


def read_closed(cells: Cells) -> Cells:
    """A column of accounts' statuses as a flag."""
    texts = pc.utf8_lower(without(as_text(cells)))
    return pc.if_else(filled(texts), pc.is_in(texts, pa.array(CLOSED + _YES, texts.type)), None)
