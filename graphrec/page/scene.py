"""What one view of a user holds: rows of figures, and the lines of a picture. It has ids, and no names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphrec.explanation.parts import Part
from graphrec.page.address import Change, Node

PERSON_COLUMN, LIST_COLUMN = 1_000, 1_001
"""The columns of the chosen person and of the list. Any other is the number of hops from the user."""


class Spot(NamedTuple):
    """A node's place in a picture. Someone whom paths of two lengths reach has two."""

    column: int
    node: Node


class Line(NamedTuple):
    """An edge of a picture. `link` is a step's, or `resembles` or `popular` where the graph has no edge."""

    start: Spot
    end: Spot
    link: str
    weight: float


@dataclass(frozen=True)
class Row:
    """A `share` of some whole. It is worded by its `node` and `text`, or else by its `path` alone.

    `kind` says what it counts, and `tone` is the source whose colour it has. It opens to show those `inside`.
    """

    kind: str
    share: float | None
    tone: str = "popular"
    node: Node | None = None
    text: str = ""
    path: Part | None = None
    detail: str = ""
    inside: Sequence["Row"] = ()
    change: Change | None = None


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    rows: Sequence[Row]
    note: str = ""


@dataclass(frozen=True)
class Scene:
    """A view. `mix` splits a score by its sources, and `change` is what can be supposed of the `node`."""

    kicker: str
    title: str = ""
    node: Node | None = None
    notes: Sequence[str] = ()
    mix: dict[str, float] = field(default_factory=dict)
    sections: Sequence[Section] = ()
    lines: Sequence[Line] = ()
    spots: Sequence[Spot] = ()
    """Nodes that are drawn even if no line leads to them."""
    caption: str = ""
    change: Change | None = None

    def nodes(self) -> Iterator[Node]:
        """Everyone and everything that it names."""
        yield from [self.node] if self.node else []
        yield from (spot.node for spot in self.spots)
        yield from (spot.node for line in self.lines for spot in line[:2])
        for section in self.sections:
            yield from _nodes(section.rows)


def path_lines(user: Node, path: Part, weight: float, last: int | None = None) -> list[Line]:
    """A line for each step of a path. It ends in the column `last`, if that is given."""
    spots = [Spot(0, user), *(Spot(hop, Node.of(step)) for hop, step in enumerate(path.steps, 1))]
    spots[-1] = spots[-1]._replace(column=last or spots[-1].column)
    return [Line(spots[hop], spots[hop + 1], step.link, weight) for hop, step in enumerate(path.steps)]


def _nodes(rows: Iterable[Row]) -> Iterator[Node]:
    for row in rows:
        yield from [row.node] if row.node else []
        yield from map(Node.of, row.path.steps if row.path else ())
        yield from _nodes(row.inside)
