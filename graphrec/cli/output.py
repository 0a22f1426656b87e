"""Prints results to stdout as a table, JSON or CSV. Users' text is never read as markup."""

import csv
import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from graphrec.cli.options import Format
from graphrec.core.text import for_sheet, for_terminal

if TYPE_CHECKING:
    from pandas import DataFrame
    from rich.console import RenderableType

Row = Mapping[str, Any]

_RAW_IN_JSON = {code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}
"""The control characters that `json` leaves as they are, and that a terminal would obey."""


def show(renderable: "RenderableType") -> None:
    """Print something that rich can draw. Pass users' text through `for_terminal` first."""
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 200)
    console.print(renderable, soft_wrap=isinstance(renderable, str))


def show_json(value: object) -> None:
    text = json.dumps(_plain(value), indent=2, ensure_ascii=False, default=str)
    sys.stdout.write(text.translate(_RAW_IN_JSON) + "\n")


def show_rows(rows: "Sequence[Row] | DataFrame", output: Format, title: str | None = None) -> None:
    """Print a list of records, or a frame. Nested values become dotted columns, except in JSON."""
    records: Sequence[Row] = rows if isinstance(rows, Sequence) else rows.to_dict("records")  # type: ignore[assignment]
    if output is Format.JSON:
        return show_json(records)
    flat = [dict(_flatten(_plain(record))) for record in records]
    columns = list(dict.fromkeys(key for row in flat for key in row) or getattr(rows, "columns", {}))
    if output is Format.TABLE:
        return show(table(flat, columns, title))
    writer = csv.DictWriter(_Lines(), columns)
    writer.writeheader()
    return writer.writerows(
        {k: for_sheet(v) if isinstance(v, str) else v for k, v in r.items()} for r in flat
    )


class _Lines:
    """Ends each row with a bare line feed. Told to do that, `csv` may leave a carriage return unquoted."""

    def write(self, row: str) -> None:
        row = row.removesuffix("\r\n")
        sys.stdout.write((for_terminal(row) if sys.stdout.isatty() else row) + "\n")


def show_record(record: Row, output: Format) -> None:
    """Print one record: in a table, a line for each field."""
    if output is Format.JSON:
        show_json(record)
    elif output is Format.CSV:
        show_rows([record], output)
    else:
        fields = dict(_flatten(_plain(record)))
        width = max(map(len, fields), default=0)
        show("\n".join(f"{key:<{width}}  {_cell(value)}" for key, value in fields.items()))


def table(rows: Sequence[Row], columns: Sequence[str], title: str | None = None) -> "RenderableType":
    """A table with numbers to the right, and without the columns that are empty throughout."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    shown = [column for column in columns if not rows or any(row.get(column) is not None for row in rows)]
    drawn = Table(
        title=Text(for_terminal(title), "bold") if title else None,
        title_justify="left",
        min_width=len(title or ""),
        box=box.SIMPLE_HEAD,
        show_edge=False,
    )
    for column in shown:
        numeric = any(isinstance(row.get(column), int | float) for row in rows)
        drawn.add_column(Text(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(_cell(row.get(column), column in ("user", "item"))) for column in shown))
    return drawn


def _cell(value: object, is_id: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) and not is_id:
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:.4g}"
    return "" if value is None else for_terminal(str(value))


def _plain(value: Any) -> Any:
    """The value with numpy's scalars as Python's, and with what JSON cannot hold as None or text."""
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return _plain(value.tolist()) if hasattr(value, "tolist") else value


def _flatten(record: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", ", ".join(map(str, value)) if isinstance(value, list) else value
