"""`graphrec load`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from graphrec.cli.files import ItemsOption, RatingsOption, ReadingOptions, TrustOption, UsersOption
from graphrec.cli.groups import with_groups
from graphrec.cli.options import Format, FormatOption, TargetOptions
from graphrec.cli.output import show_record
from graphrec.cli.reporting import say
from graphrec.resources import LOADERS

_RECIPES = ", ".join(sorted(path.stem for path in LOADERS.glob("*.toml")))


@with_groups
def load(
    *,
    recipe: Annotated[
        str | None, typer.Argument(help=f"A public data set ({_RECIPES}), or your own recipe's .toml file.")
    ] = None,
    ratings: RatingsOption = None,
    trust: TrustOption = None,
    items: ItemsOption = None,
    users: UsersOption = None,
    from_dir: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Read the recipe's files here, instead of downloading."),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Also remove what the files lack, of the kinds that they hold."),
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace even if much would be lost.")] = False,
    output: FormatOption = Format.TABLE,
    options: ReadingOptions,
    target: TargetOptions,
) -> None:
    """Add ratings, trust, items and users to the graph, or update it from them.

    Files may be CSV, TSV, plain text, Excel, Parquet or JSON Lines, compressed or not.
    Only --replace deletes anything.
    """
    from graphrec.commands.inputs import Input
    from graphrec.commands.load import write
    from graphrec.graphs.connect import settings_of

    mapping = settings_of(target.config, target.demo).schema
    given = Input.read(
        recipe, ratings, trust, items, from_dir, options, users, mapping
    )  # Before a server starts.
    with target.connect() as graph:
        try:
            report = write(given, graph, replace=replace, force=force)
        except KeyboardInterrupt:
            say("Interrupted. Part of the data may be loaded. Run the command again to finish.")
            raise
    show_record(report.describe() if output is Format.TABLE else asdict(report), output)
    if output is Format.TABLE and (report.created or report.replaced or report.removed):
        say("Next: graphrec score")
