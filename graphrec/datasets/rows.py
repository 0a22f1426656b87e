"""Checks one table's rows, and gives them as a frame with graphrec's column names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.core import limits
from graphrec.core.arrays import Bools, Ints
from graphrec.core.cells import NULLS, STRING, Cells, filled, flags, is_text, matches, tidy, without
from graphrec.core.text import counted
from graphrec.datasets.dataset import TEXT
from graphrec.datasets.details import read_detail
from graphrec.datasets.formats import as_text, nested
from graphrec.datasets.grid import Grid
from graphrec.datasets.header import NUMBER
from graphrec.datasets.kinds import check_scale, settle_kinds
from graphrec.datasets.options import event_name, to_paste
from graphrec.datasets.repeats import of_kinds
from graphrec.datasets.roles import RATINGS
from graphrec.datasets.statuses import holds_states, read_blocked, read_closed
from graphrec.datasets.table import Table
from graphrec.datasets.values import read_numbers, read_times
from graphrec.errors import GraphrecError
from graphrec.progress import log, task
from graphrec.schema import Meaning

_UNIT = re.compile(r"(?i)|-|\(.*\)|\[.*\]|id|key|text|string|varchar|int|integer|number")
"""What a row of units has for an id."""
_is_number = re.compile(NUMBER).fullmatch


@dataclass(frozen=True)
class Checked:
    """The good rows of one table, how many were bad or lacked their value, and what each event means."""

    source: str
    frame: pd.DataFrame
    rejected: int = 0
    unrated: int = 0
    kinds: Mapping[str | None, Meaning] = field(default_factory=dict)


def check_rows(table: Table) -> Checked:
    """Bad rows are an error, unless the options say to skip them."""
    table = _without_units(table)
    grid, roles = table.grid, table.roles
    if not len(grid):
        return Checked(grid.source, pd.DataFrame(columns=list(roles.ids), dtype=TEXT))
    with task(f"Checking the {roles.table}"):
        if table.width is not None:
            _reject_wider(grid, table.width)
        first = roles.names if roles.value else roles.bare
        names = dict.fromkeys([*(name for name in first if name in table.positions), *table.positions])
        frame = pd.DataFrame({name: _column(table, name) for name in names if not _is_nested(table, name)})
        if roles is RATINGS and "rating" in frame:
            check_scale(table, frame)
        bad = settle_faults(grid, table.options.skip_bad_rows)
        good = ~np.isin(grid.lines, bad)
    kinds = settle_kinds(table, frame[good]) if roles is RATINGS else {}
    unrated = _unrated(table, frame, kinds, good)
    return Checked(grid.source, frame[good & ~unrated], len(bad), int(unrated.sum()), kinds)


def _without_units(table: Table) -> Table:
    """Under a header of items or users, a row of units or types is bad, and must not make numbers text."""
    grid = table.grid
    if table.roles.value or not table.header or grid.names or len(grid) < 3:
        return table
    first, own = grid.row(0), table.positions[table.roles.ids[0]]
    numeric = [n for n in table.positions.values() if all(map(_is_number, grid.sample(n)[1:] or [""]))]
    worded = {n for n in numeric if first[n] and not _is_number(first[n])}
    no_id = bool(_UNIT.fullmatch(first[own]))
    if re.search(r"\d", "".join(first)) or no_id + (own in worded) + bool(worded - {own}) < 2:
        return table
    grid.reject(np.arange(len(grid)) == 0, "it holds units or types, and no data")
    return table.without([0])


def _unrated(table: Table, frame: pd.DataFrame, kinds: Mapping[str | None, Meaning], good: Bools) -> Bools:
    """The rows whose value is spelt as missing, such as NA. An empty cell is a like, and views need none."""
    value = table.roles.value
    if value not in ("rating", "weight") or value not in frame:
        return np.zeros(len(frame), bool)
    absent = good & frame[value].isna().to_numpy()
    stars = of_kinds(frame, kinds, "stars") if kinds else True
    spelt = absent & filled(without(table[value], NULLS)) & (stars if "event" in frame else True)
    for rows, fate in (
        (spelt, f"whose {value} is missing, such as NA, is left out"),
        (
            absent & stars & ~spelt,
            f"without a {value} counts as {'a like' if kinds else 'trust of weight 1'}",
        ),
    ):
        if rows.any():
            where = table.grid.where(table.grid.lines[rows.argmax()])
            log.warning(f"{where}: a row {fate}. It has {rows.sum():,}.")
    return spelt


def settle_faults(grid: Grid, skip: bool) -> Ints:
    """The lines to leave out."""
    bad = grid.faults.lines()
    if not len(bad):
        return bad
    summary = f"{counted(len(bad), 'bad row')}:\n{grid.faults.describe(grid.where)}"
    if np.isin(grid.lines, bad).all():
        raise GraphrecError(f"{grid.source} has {summary}\nNo row is left to use.")
    if not skip:
        step = f"Correct the rows, or pass {to_paste('skip_bad_rows', True)}"
        raise GraphrecError(f"{grid.source} has {summary}\n{step}")
    log.warning(f"Skipped {summary}")
    return bad


def _reject_wider(grid: Grid, width: int) -> None:
    wider = [filled(cells) for cells in grid.columns[width:]]
    if grid.widths is not None:
        wider.append(grid.widths > len(grid.columns))
    if wider:
        reason = f"it has more than {width} fields (a field that holds the delimiter needs quotes)"
        grid.reject(np.logical_or.reduce(wider), reason)


def _is_nested(table: Table, name: str) -> bool:
    """Whether this is a detail that no property can hold. It is left out, and its rows are kept."""
    if found := name not in table.roles.names and is_text(table[name]) and flags(nested(table[name])).any():
        log.info(
            f"{table.grid.source}: {name!r} was left out, since it holds more than values or short lists."
        )
    return bool(found)


def _column(table: Table, name: str) -> Any:
    grid, cells, options = table.grid, table[name], table.options
    if is_text(cells):
        limit = limits.ID_BYTES if name in table.roles.ids else limits.FIELD_BYTES
        grid.reject(flags(pc.greater(pc.binary_length(cells), limit)), f"the {name} is over {limit:,} bytes")
        reason = f"the {name} is not a plain value, or a list of at most {limits.LIST_ENTRIES:,}"
        grid.reject(flags(nested(cells)), reason)
    if name in table.roles.ids:
        return _ids(grid, name, cells)
    if not table.roles.value:
        if table.name_of(name).endswith("[]"):  # neo4j-admin's mark of a list.
            options = replace(options, list_separator=options.list_separator or ";")
        if name == "banned" and holds_states(table.name_of(name)):
            cells = read_closed(cells)
        return read_detail(grid, name, cells, table.roles, options)
    if name == "time":
        return read_times(grid, cells, options.date_order)
    if name == "event":
        distinct = as_text(cells).dictionary_encode()
        events = pa.array(map(event_name, distinct.dictionary.to_pylist()), STRING)
        return _ids(grid, name, tidy(events).take(distinct.indices))
    if name == "blocked":
        return read_blocked(grid, cells)
    if name == "rating" and grid.widths is not None and "event" not in table.positions:
        grid.reject(grid.widths <= table.positions[name], "it ends before the rating")
    return read_numbers(grid, name, cells, options.decimal)


def _ids(grid: Grid, name: str, cells: Cells) -> Any:
    cells = as_text(cells)
    grid.reject(~filled(cells), f"the {name} is missing")
    distinct = cells.unique()
    for pattern, reason in (
        (r"(?s).*[\x00-\x1f].*", "holds a list, a line break or another control character"),
        (
            r"\d([.,]\d+)?(E\+\d\d|e\+(1[5-9]|[2-9]\d))",
            "may have lost digits as a number: save ids as text",
        ),
        (r"#(N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!)", "is a spreadsheet's error"),
    ):
        if len(bad := distinct.filter(matches(distinct, pattern))):
            grid.reject(flags(pc.is_in(cells, bad)), f"the {name} {{}} {reason}", cells)
    return pd.array(cells, dtype=TEXT)
