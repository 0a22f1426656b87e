"""Gives each column that describes items or users the type that its cells show."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.core.cells import NULLS, Cells, filled, flags, matches, without
from graphrec.core.flags import is_set, is_true
from graphrec.datasets.dataset import TEXT
from graphrec.datasets.formats import LIST_ENTRY, as_text
from graphrec.datasets.grid import Grid, quoted
from graphrec.datasets.options import FileOptions
from graphrec.datasets.roles import Roles
from graphrec.datasets.values import read_numbers
from graphrec.progress import log

_FLAGS = {"hidden": is_set, "private": is_set, "banned": is_set, "verified": is_true}
# Narrower than what a rating may be, so that codes such as 007, 1E5 and 1,2 stay text.
_AMOUNT = r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]\d\d)?|-?[1-9]\d{0,2}(,\d{3})+\.\d+"
_AMOUNT_WITH_COMMA = r"-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([.\pZ]\d{3})+),\d+"


def read_detail(grid: Grid, name: str, cells: Cells, roles: Roles, options: FileOptions) -> Any:
    """A flag, a name, or else lists, booleans or numbers if the column holds those, and otherwise text."""
    texts = as_text(cells)
    if name in _FLAGS and name in roles.names:
        values = texts.drop_null().unique().to_pylist()
        chosen = pa.array(list(filter(_FLAGS[name], values)), texts.type)
        return pd.arrays.BooleanArray(flags(pc.is_in(texts, chosen)), ~filled(without(texts)))
    if name == roles.bare[1]:
        return pd.array(pc.replace_substring(pc.utf8_ltrim(texts, LIST_ENTRY), LIST_ENTRY, ", "), dtype=TEXT)
    texts = without(texts, NULLS)
    if options.list_separator:
        texts = pc.replace_substring(texts, options.list_separator, LIST_ENTRY)
    if flags(pc.match_substring(texts, LIST_ENTRY)).any():
        return pd.Series([text and _entries(text) for text in texts.to_pylist()], dtype=object)
    empty = ~filled(texts)
    yes, no = matches(texts, "(?i:true)"), matches(texts, "(?i:false)")
    if (yes | no | empty).all():
        return pd.arrays.BooleanArray(yes, empty)
    if (empty | matches(texts, r"0|-?[1-9]\d{0,17}")).all():
        return pd.arrays.IntegerArray(np.array(texts.cast(pa.int64()).fill_null(0)), empty)
    commas = options.decimal == "," or (options.decimal is None and grid.delimiter == ";")
    amounts = matches(texts, f"{_AMOUNT}|{_AMOUNT_WITH_COMMA}" if commas else _AMOUNT)
    others = np.flatnonzero(~(empty | amounts))
    if not len(others):
        return read_numbers(grid, name, texts, options.decimal)
    if len(others) < amounts.sum():
        cell = quoted(texts[others[0]].as_py())
        log.info(f"{grid.where(grid.lines[others[0]])}: {cell} makes all of {name} text, and not numbers.")
    return pd.array(texts, dtype=TEXT)


def _entries(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(LIST_ENTRY))))
