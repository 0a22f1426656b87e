"""What a client may ask, and how much of it. An unknown parameter is refused, not ignored."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from graphrec.core.filters import parse_filters

LONGEST_ID = 1_000
LONGEST_LIST = 1_000
MOST_IDS = 10_000

Key = Annotated[str, Field(min_length=1, max_length=LONGEST_ID)]
Top = Annotated[int, Field(ge=1, le=LONGEST_LIST, description="How many entries to give.")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    method: Key | None = Field(None, description="One of the server's methods. By default its first.")
    top: Top = 10


class ForPeople(Question):
    user: Key | None = Field(None, description="The user's id. Leave it out for someone who is signing up.")
    trusts: list[Key] = Field([], max_length=MOST_IDS, description="Users to count as trusted.")
    likes: list[Key] = Field([], max_length=MOST_IDS, description="Items to count as liked.")


class UnderRules(Question):
    exclude: list[Key] = Field([], max_length=MOST_IDS, description="Items to leave out.")
    filter: list[Key] = Field(
        [], max_length=100, description="`PROPERTY=VALUE`. Repeat a property to allow several values."
    )

    @property
    def filters(self) -> dict[str, list[str]]:
        return parse_filters(self.filter, "filter")


class ForItems(UnderRules, ForPeople):
    pass


class ForExplanation(UnderRules):
    user: Key
    item: Key
    cut: int = Field(
        10, ge=1, le=LONGEST_LIST, description="The length of the list that the item is ranked in."
    )


class ForPaths(Question):
    user: Key
    other: Key | None = Field(None, description="Leave it out to see how the user's trust spreads.")


class ForUsers(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: Key = Field(description="Part of a name, or an id.")
    top: Top = 10
