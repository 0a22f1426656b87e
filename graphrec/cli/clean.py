"""`graphrec clean`."""

from dataclasses import asdict
from typing import Annotated

import typer

import graphrec
from graphrec.cli.confirm import confirm
from graphrec.cli.groups import with_groups
from graphrec.cli.options import Format, FormatOption, TargetOptions, YesOption
from graphrec.cli.output import show, show_record
from graphrec.core.text import for_terminal


@with_groups
def clean(
    *,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", help="Remove only the results with this name. Repeatable."),
    ] = None,
    yes: YesOption = False,
    output: FormatOption = Format.TABLE,
    target: TargetOptions,
) -> None:
    """Remove graphrec's results and runs. Your own data stays. Asks first."""

    def ask(found: list[str]) -> None:
        confirm(f"Remove the stored results of {', '.join(found)}?", yes)

    with target.connect() as graph:
        report = graphrec.clean(graph=graph, names=names or (), confirm=ask)
    if output is not Format.TABLE:
        show_record(asdict(report), output)
    elif report.runs:
        show(for_terminal(f"Removed {', '.join(report.runs)}: {report.deleted:,} edges."))
    else:
        show("No results are stored.")
