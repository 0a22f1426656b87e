"""`graphrec tune`."""

from typing import Annotated

import typer

from graphrec.cli.files import ReadingOptions
from graphrec.cli.groups import with_groups
from graphrec.cli.measuring import (
    MetricOption,
    SeedOption,
    SourceOptions,
    TopOption,
    show_figures,
    show_table,
)
from graphrec.cli.method import AdjustmentOptions
from graphrec.cli.options import Format, FormatOption, SchedulerOption, TargetOptions
from graphrec.cli.output import show
from graphrec.cli.reporting import say


@with_groups
def tune(
    *,
    source: SourceOptions,
    method: Annotated[
        str,
        typer.Option("--method", "-m", help="The method to tune. `auto` needs none: it learns by itself."),
    ] = "katz",
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="cold, time, holdout or new-items. Default: cold for a trust method, "
            "else time, else holdout: the first that tests enough users.",
        ),
    ] = None,
    metric: MetricOption = "ndcg",
    adjustments: AdjustmentOptions,
    top: TopOption = 10,
    splits: Annotated[
        int | None,
        typer.Option(help="How many validation splits. Default: enough for 5,000 users, up to 10."),
    ] = None,
    seed: SeedOption = 0,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but save nothing.")] = False,
    scheduler: SchedulerOption = None,
    output: FormatOption = Format.TABLE,
    options: ReadingOptions,
    target: TargetOptions,
) -> None:
    """Search a method's parameters, test them on untouched data, and save them in graphrec.toml.

    A parameter given with --set is held fixed.
    """
    from graphrec.commands import tune as workflow
    from graphrec.evaluation.tables import accuracy_table, settings_table

    save = not dry_run and (source.recipe is None or target.config is not None)
    with source.open(target, options) as graph:
        found = workflow.tune(
            method,
            graph=graph,
            protocol=protocol,
            metric=metric,
            top=top,
            splits=splits,
            seed=seed,
            save=save,
            config=target.config,
            scheduler=scheduler,
            **adjustments,
        )
    if not (save or dry_run):
        say("Nothing was saved, since a recipe's data is not your graph. --config FILE saves in that file.")
    lines = [*found.test.notes, found.verdict]
    if output is not Format.TABLE:
        return show_figures(found.rows, output, lines)
    title = f"{found.method}: the best of {len(found.trials)} settings on the validation data"
    show_table(settings_table(found), title)
    show_table(accuracy_table(found.test, "Setting"), f"On the test data, at {top} items")
    return show("\n".join(lines))
