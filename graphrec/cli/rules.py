"""The options for the rules at read time, and for someone who is not in the graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from graphrec.cli.groups import Group

if TYPE_CHECKING:
    from graphrec.graphs.database import Database


def ids_option(name: str, text: str) -> Any:
    return typer.Option(name, metavar="ID", help=f"{text} Repeat it, or separate ids with commas.")


@dataclass(frozen=True)
class _Rules:
    exclude: Annotated[list[str] | None, ids_option("--exclude", "Leave this item out.")] = None
    filters: Annotated[
        list[str] | None,
        typer.Option(
            "--filter",
            metavar="CONDITION",
            help="List only items that pass, such as genre=novel, 'genre!=horror' or 'price<20'. "
            "Repeat a property with = to allow several values.",
        ),
    ] = None
    caps: Annotated[
        list[str] | None,
        typer.Option(
            "--cap", metavar="PROPERTY=N", help="List at most N items for each value of a property."
        ),
    ] = None
    boosts: Annotated[
        list[str] | None,
        typer.Option(
            "--boost",
            metavar="CONDITION:FACTOR",
            help="Multiply the scores of the items that pass, as in 'price<20:1.5'.",
        ),
    ] = None

    def on(self, db: "Database") -> dict[str, Any]:
        """The options as keyword arguments."""
        return vars(self) | {"exclude": ids_of(db, "item", self.exclude)}

    def unmatched(self, db: "Database") -> str:
        """A line for each filter that no item passes."""
        from graphrec.core.item_rules import ItemRules
        from graphrec.recommender.hints import unmatched_values

        return "\n".join(unmatched_values(db, ItemRules.of(self.filters).filters))


@dataclass(frozen=True)
class _Edges:
    trusts: Annotated[list[str] | None, ids_option("--trusts", "Count this person as trusted.")] = None
    likes: Annotated[list[str] | None, ids_option("--likes", "Count this item as liked.")] = None

    def on(self, db: "Database") -> dict[str, Any]:
        """The options as keyword arguments."""
        return {"trusts": ids_of(db, "user", self.trusts), "likes": ids_of(db, "item", self.likes)}


OffsetOption = Annotated[int, typer.Option(help="How many entries to pass over, for a later page.")]
ReasonsOption = Annotated[bool, typer.Option("--reasons", help="Add one sentence to each entry.")]
RuleOptions = Annotated[_Rules, Group(_Rules)]
EdgeOptions = Annotated[_Edges, Group(_Edges)]


def ids_of(db: "Database", kind: Literal["user", "item"], given: list[str] | None) -> list[str]:
    from graphrec.recommender.hints import split_ids

    return split_ids(db.metadata, kind, given or [])
