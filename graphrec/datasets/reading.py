"""Reads a user's files, or frames, into a checked data set."""

from collections.abc import Mapping

import pandas as pd

from graphrec.datasets.agreement import check_items, check_trust
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.kinds import ITEMS, RATINGS, TRUST, Kind
from graphrec.datasets.options import FileOptions
from graphrec.datasets.spellings import settle_spellings
from graphrec.datasets.tables import Source, check_rows, open_table, without_repeats
from graphrec.datasets.totals import without_totals


def read_files(
    ratings: Source | None = None,
    trust: Source | None = None,
    items: Source | None = None,
    options: FileOptions | None = None,
) -> Dataset:
    """Read and check the given paths or frames."""
    given = {RATINGS: ratings, TRUST: trust, ITEMS: items}
    sources = {kind: source for kind, source in given.items() if source is not None}
    return read_tables(sources, dict.fromkeys(sources, options or FileOptions()))


def read_tables(
    sources: Mapping[Kind, Source], options: Mapping[Kind, FileOptions], like_threshold: float | None = None
) -> Dataset:
    """One data set of these tables, if each is sound and they belong together."""
    opened = {kind: open_table(sources[kind], kind, options[kind]) for kind in sources}
    if not all(isinstance(source, pd.DataFrame) for source in sources.values()):
        opened = without_totals(opened)
    tables = {kind: check_rows(opened.pop(kind), kind, options[kind]) for kind in sources}
    tables = settle_spellings(tables, join=any(each.ignore_case for each in options.values()))
    tables = {kind: without_repeats(table, kind) for kind, table in tables.items()}
    if RATINGS in tables and TRUST in tables:
        check_trust(tables[RATINGS], tables[TRUST])
    if RATINGS in tables and ITEMS in tables:
        check_items(tables[RATINGS], tables[ITEMS])
    return Dataset(
        **{kind.name: table.frame for kind, table in tables.items()},
        like_threshold=like_threshold,
        rejected=sum(table.rejected for table in tables.values()),
        repeats=sum(table.repeats for table in tables.values()),
        self_trust=sum(table.self_trust for table in tables.values()),
    )
