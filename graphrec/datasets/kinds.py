"""The three kinds of table, and the names that their columns usually go by."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

_USER = "user customer member reviewer rater client person account profile visitor reader buyer author uid u"
_ITEM = (
    "item product movie book artist film song track article game sku asin isbn business place content iid i"
)
_COUNT = "count plays playcount listens quantity qty purchases clicks views frequency weight"
_SUFFIXES = (
    "",
    "id",
    "ids",
    "no",
    "number",
    "key",
    "code",
    "name",
    "title",
    "email",
    "emailaddress",
    "login",
)
_LAST_RESORTS = dict.fromkeys(("user", "truster"), ("email", "emailaddress"))


@dataclass(frozen=True, eq=False)
class Kind:
    """`aliases` lists the names of each column, best first. Columns are in the order of a bare file.

    `sheets` are the words by which a workbook's sheet says that it holds this kind.
    """

    name: str
    aliases: Mapping[str, str]
    ids: tuple[str, ...]
    sheets: str
    value: str | None = None

    @property
    def option(self) -> str:
        return f"--{self.name}-columns"

    def naming(self, columns: Mapping[str, str]) -> str:
        """The option that names these columns of a header, ready to paste into a shell."""
        pairs = ",".join(f"{column}={name[:200].replace(',', '')}" for column, name in columns.items())
        return f"{self.option} {shlex.quote(pairs)}"

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        return {
            column: [
                alias + suffix
                for suffix in (_SUFFIXES if column in self.ids else ("",))
                for alias in aliases.split()
            ]
            + list(_LAST_RESORTS.get(column, ()))
            for column, aliases in self.aliases.items()
        }

    def recognise(self, header: Sequence[str], taken: Mapping[str, int] | None = None) -> dict[str, int]:
        """The position of each column that the header names in a usual way, beside those already `taken`."""
        keys, found = [key(name) for name in header], dict(taken or {})
        for column, spellings in self.spellings.items():
            free = {name: n for n, name in reversed(list(enumerate(keys))) if n not in found.values()}
            best = next((free[spelling] for spelling in spellings if spelling in free), None)
            if best is not None:
                found.setdefault(column, best)
        return found

    def fits(self, header: Sequence[str]) -> bool:
        return set(self.ids) <= self.recognise(header).keys()


def key(name: str) -> str:
    """A column's name without letter case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"\(.*\)$|[\W_]", "", property_name(name[:200]))


def property_name(name: str) -> str:
    """A column's name in lower case, with underscores for spaces and without RecBole's `:type`."""
    return "_".join(re.sub(r":(token|float)(_seq)?$", "", name.strip().lower()).split())


def words(text: str) -> set[str]:
    """The words of a label, in lower case and without a plural's s. Numbers are not words."""
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower()) if not word.isdecimal()}


def is_count(name: str) -> bool:
    return key(name) in _COUNT.split()


RATINGS = Kind(
    "ratings",
    {
        "user": _USER,
        "item": _ITEM,
        "rating": f"rating ratings stars starrating score rate overall value vote grade liked like {_COUNT}",
        "time": "time timestamp date datetime ratedat createdat created updatedat ts unixtime unixreviewtime "
        "reviewtime reviewdate ratingdate daterated ratedon eventtime orderdate purchasedate when",
    },
    ids=("user", "item"),
    sheets="ratings reviews stars likes purchases orders plays",
    value="rating",
)
TRUST = Kind(
    "trust",
    {
        "truster": "truster trustor follower source sourceuser from fromuser fromnode src user1 userid1 "
        "usera node1 user member person",
        "trustee": "trustee trusted trusteduser trusts followee followed following follows friend target "
        "targetuser to touser tonode dst destination user2 userid2 userb node2",
        "weight": "weight trust trustvalue trustlevel trustrating strength value score rating sign",
    },
    ids=("truster", "trustee"),
    sheets="trust follows followers following friends friendships connections network",
    value="weight",
)
ITEMS = Kind(
    "items",
    {
        "item": f"{_ITEM} id",
        "title": "title name movietitle booktitle itemtitle itemname producttitle productname label",
    },
    ids=("item",),
    sheets="items products catalog catalogue books movies films songs tracks artists articles games",
)
KINDS = (RATINGS, TRUST, ITEMS)
ID_OF = {"user": "user", "truster": "user", "trustee": "user", "item": "item"}
"""Whose ids each column holds."""


def names_a_rater(header: Sequence[str]) -> bool:
    """Whether a header that fits items is one of ratings. An author or an address may describe an item."""
    return RATINGS.fits([name for name in header if key(name) not in ("author", *_LAST_RESORTS["user"])])
