"""Reads a user's files, or frames, into a checked data set."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from graphrec.core.cells import system_memory
from graphrec.datasets.agreement import check_described, check_trust
from graphrec.datasets.columns import name_columns
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.formats import Source, open_grid
from graphrec.datasets.grid import Grid
from graphrec.datasets.options import FileOptions
from graphrec.datasets.repeats import added_up, latest, of_kinds
from graphrec.datasets.roles import ITEMS, RATINGS, TRUST, USERS, Roles
from graphrec.datasets.rows import Checked, check_rows, settle_faults
from graphrec.datasets.spellings import settle_spellings
from graphrec.datasets.table import Table, find_table
from graphrec.datasets.totals import without_totals
from graphrec.errors import GraphrecError
from graphrec.progress import task


@system_memory()
def read_files(
    ratings: Source | None = None,
    trust: Source | None = None,
    items: Source | None = None,
    options: FileOptions | None = None,
    users: Source | None = None,
) -> Dataset:
    """Read and check the given paths or frames."""
    options = options or FileOptions()
    given = {RATINGS: ratings, TRUST: trust, ITEMS: items, USERS: users}
    sources = {roles: source for roles, source in given.items() if source is not None}
    tables = {roles: open_table(source, roles, options) for roles, source in sources.items()}
    tables = {
        roles: name_columns(table, [other for other in tables.values() if other is not table])
        for roles, table in tables.items()
    }
    if not all(isinstance(source, pd.DataFrame) for source in sources.values()):
        tables = without_totals(tables)
    return combine({roles: check_rows(tables.pop(roles)) for roles in sources}, options.ignore_case)


def open_table(source: Source, roles: Roles, options: FileOptions) -> Table:
    """The header and the rows of a file or a frame."""
    with task(f"Reading the {roles.table}"):
        find = find_table if isinstance(source, pd.DataFrame) else find_rows
        return find(open_grid(source, roles, options), roles, options)


def find_rows(grid: Grid, roles: Roles, options: FileOptions) -> Table:
    """A file's table, which must have rows."""
    table = find_table(grid, roles, options)
    if not len(table.grid):
        settle_faults(table.grid, skip=False)
        raise GraphrecError(
            f"{grid.source} is empty: it has no rows of data. Check that it is the right file."
        )
    return table


def combine(checked: Mapping[Roles, Checked], ignore_case: bool) -> Dataset:
    """One data set of these tables, if they belong together."""
    tables = settle_spellings(checked, join=ignore_case)
    data = Dataset(
        rejected=sum(table.rejected for table in tables.values()),
        unrated=sum(table.unrated for table in tables.values()),
    )
    if RATINGS in tables:
        data = _with_ratings(data, tables[RATINGS])
    if TRUST in tables:
        data = _with_trust(data, tables[TRUST].frame)
        if RATINGS in tables:
            check_trust(tables[RATINGS], tables[TRUST])
    for roles in (roles for roles in (ITEMS, USERS) if roles in tables):
        frame = latest(tables[roles].frame, roles.ids)
        data = replace(data, repeats=data.repeats + len(tables[roles].frame) - len(frame))
        data = replace(data, items=frame) if roles is ITEMS else replace(data, users=frame)
        if RATINGS in tables:
            check_described(tables[RATINGS], tables[roles], roles.ids[0])
    return data


def _with_ratings(data: Dataset, table: Checked) -> Dataset:
    rows, kinds = table.frame, table.kinds
    pair = [name for name in ("user", "item", "event") if name in rows]
    kept = latest(rows, pair, ~of_kinds(rows, kinds, "count", "view"))
    ratings = added_up(kept, of_kinds(kept, kinds, "count", "view"))
    return replace(data, ratings=ratings, kinds=kinds, repeats=data.repeats + len(rows) - len(kept))


def _with_trust(data: Dataset, given: pd.DataFrame) -> Dataset:
    rows = given[given["truster"] != given["trustee"]]
    trust = latest(rows, [*TRUST.ids, *(["blocked"] if "blocked" in rows else [])])
    data = replace(data, self_trust=len(given) - len(rows), repeats=data.repeats + len(rows) - len(trust))
    if "blocked" not in trust:
        return replace(data, trust=trust)
    blocked = trust.pop("blocked")
    blocks = trust.loc[blocked, list(TRUST.ids)].reset_index(drop=True)
    return replace(
        data, trust=None if blocked.all() else trust[~blocked].reset_index(drop=True), blocks=blocks
    )
