"""What a client may ask, and how much of it. An unknown parameter is refused, not ignored."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request

from graphrec.core.item_rules import ItemRules
from graphrec.core.limits import (
    LONGEST_SERVED_ID,
    LONGEST_SERVED_LIST,
    MOST_BOOSTS,
    MOST_CAPS,
    MOST_FILTERS,
    MOST_SERVED_IDS,
    check_count,
)
from graphrec.core.metadata import Metadata
from graphrec.errors import UsageError
from graphrec.recommender.hints import split_ids
from graphrec.recommender.query import TOP, Query

Key = Annotated[str, Field(min_length=1, max_length=LONGEST_SERVED_ID)]
Top = Annotated[int, Field(ge=1, le=LONGEST_SERVED_LIST, description="How many entries to give.")]
Offset = Annotated[int, Field(ge=0, le=LONGEST_SERVED_LIST, description="How many entries to pass over.")]

_ID_LISTS = {"trusts": "user", "likes": "item", "exclude": "item", "among": "item"}
REPEATABLE = {*_ID_LISTS, "filter", "cap", "boost"}


async def refuse_ignored(request: Request) -> None:
    """Refuse parameters that would be dropped: any beside a body, and repeats of a single value."""
    if request.method == "POST" and request.query_params:
        raise UsageError("A POST takes every parameter in its body. Move those of the address there.")
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if count > 1 and name not in REPEATABLE:
            raise UsageError(f"The parameter {name!r:.100} takes one value, but is given {count} times.")


def _ids(text: str) -> Any:
    return Field(
        [], max_length=MOST_SERVED_IDS, description=f"{text} In an address, commas separate ids too."
    )


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    method: Key | None = Field(None, description="One of the server's methods. By default its first.")

    def joined(self) -> dict[str, list[str]]:
        """Its lists of ids that hold a comma."""
        return {
            name: ids for name, ids in vars(self).items() if name in _ID_LISTS and "," in "".join(ids or ())
        }

    def split(self, metadata: Metadata) -> Self:
        """The question with commas read as the command line reads them."""
        split = {name: split_ids(metadata, _ID_LISTS[name], ids) for name, ids in self.joined().items()}
        for name, ids in split.items():
            check_count(name, len(ids), MOST_SERVED_IDS, "ids")
        return self.model_copy(update=split) if split else self

    def arguments(self) -> dict[str, Any]:
        """The fields of a `Query`."""
        return {name: value for name, value in vars(self).items() if name in Query.__dataclass_fields__}

    def query(self) -> Query:
        return Query(**self.arguments())


class Listing(Question):
    top: Top = TOP


class ByUser(Question):
    user: Key | None = Field(None, description="The user's id. Leave it out for someone who is signing up.")
    trusts: list[Key] = _ids("Users to count as trusted.")
    likes: list[Key] = _ids("Items to count as liked.")


class ForPeople(Listing, ByUser):
    pass


class UnderRules(Question):
    exclude: list[Key] = _ids("Items to leave out.")
    filter: list[Key] = Field(
        [],
        max_length=MOST_FILTERS,
        description="Such as `genre=novel`, `genre!=horror` or `price<20`. Repeat a property with `=` to "
        "allow several values.",
    )
    cap: list[Key] = Field(
        [], max_length=MOST_CAPS, description="Such as `brand=2`: at most so many items for each value."
    )
    boost: list[Key] = Field(
        [], max_length=MOST_BOOSTS, description="Such as `price<20:1.5`: a factor for the items that pass."
    )

    def arguments(self) -> dict[str, Any]:
        given = self.filter, self.cap, self.boost
        return super().arguments() | ({"rules": ItemRules.of(*given)} if any(given) else {})


class Paged(UnderRules):
    offset: Offset = 0


class ForItems(Paged, ByUser):
    model_config = ConfigDict(json_schema_extra={"examples": [{"trusts": [], "likes": [], "top": 5}]})

    top: Top | None = Field(None, description="How many entries to give. By default 10, or all `among`.")
    among: list[Key] | None = Field(
        None, max_length=MOST_SERVED_IDS, description="Order exactly these items, rated ones too."
    )
    reasons: bool = Field(False, description="Add a `reason` to each entry: one sentence.")

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | {"top": self.top or (TOP if self.among is None else None)}


class ForRelated(Paged, Listing):
    item: Key
    user: Key | None = Field(None, description="Leave out what this user has rated.")

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | {"items": [self.item]}


class ForExplanation(UnderRules, Listing):
    user: Key
    item: Key
    cut: int | None = Field(
        None,
        ge=1,
        le=LONGEST_SERVED_LIST,
        description="The length of the list that the item is ranked in. By default the run's, else 10.",
    )


class ForPaths(Listing):
    user: Key
    other: Key | None = Field(None, description="Leave it out to see how the user's trust spreads.")


class ForFans(Question):
    user: Key
    item: Key
    top: Top = LONGEST_SERVED_LIST

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | {"items": [self.item]}


class ForSearch(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: Key = Field(description="Parts of a name or an id, in any order. Accents do not matter.")
    top: Top = TOP
    offset: Offset = 0
