"""Lays out a scene's lines in columns, for an SVG that needs no script."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from graphrec.core.text import counted
from graphrec.page.address import Node
from graphrec.page.scene import LIST_COLUMN, PERSON_COLUMN, Line, Scene, Spot

WIDTH = 820
_TOP, _LEFT, _TITLES = 44, 54, 205
_TALLEST, _LEAST_PITCH, _MOST_PITCH, _LANE = 700, 34, 70, 0.4
_LETTER = 6.6
"""About the width of a letter."""
_THICKEST = 12
_TONES = {"likes": "ratings", "liked_by": "ratings", "resembles": "ratings", "popular": "popular"}
_HEADS = {"trusts": "on", "likes": "on", "trusted_by": "back", "liked_by": "back", "mutual": "both"}

Point = tuple[float, float]


class Mark(NamedTuple):
    """A node. `letters` is the room for its name, and `rank` is None outside the list's column."""

    node: Node
    x: float
    y: float
    letters: int
    lit: bool
    rank: int | None


class Curve(NamedTuple):
    """A line. Its arrow's `head` points the way that the edge does in the graph, wherever the path walks."""

    line: Line
    tone: str
    path: str
    width: float
    head: str | None
    arrow: str


class Picture(NamedTuple):
    width: int
    height: float
    headings: list[tuple[float, str]]
    curves: list[Curve]
    marks: list[Mark]


def lay_out(scene: Scene, user: Node) -> Picture:
    """Columns by hops. A line that skips a column has a lane of its own there, so it crosses no name."""
    weights: dict[tuple[Spot, Spot, str], float] = defaultdict(float)
    for start, end, link, weight in scene.lines:
        weights[start, end, link] += weight
    lines = [Line(*key, weight) for key, weight in weights.items()]
    spots = list(dict.fromkeys([Spot(0, user), *scene.spots, *(spot for line in lines for spot in line[:2])]))
    numbers = sorted({spot.column for spot in spots})
    columns: dict[int, list[Hashable]] = {n: [spot for spot in spots if spot.column == n] for n in numbers}
    routes: list[list[Hashable]] = []
    for line in lines:
        lanes = {n: (n, line.start) for n in numbers if line.start.column < n < line.end.column}
        for number, lane in lanes.items():
            columns[number] += [lane] * (lane not in columns[number])
        routes.append([line.start, *lanes.values(), line.end])

    right = WIDTH - (_TITLES if LIST_COLUMN in columns else _TITLES / 2)
    gap = (right - _LEFT) / max(len(numbers) - 1, 1)
    deepest = max(sum(map(_depth, slots)) for slots in columns.values())
    height = max(min(deepest * _MOST_PITCH, _TALLEST), deepest * _LEAST_PITCH, 2 * _MOST_PITCH)
    points = _placed(columns, routes, gap, height)

    lit = {Spot(0, user), *(spot for line in lines for spot in line[:2])}
    ranks = {spot: rank for rank, spot in enumerate(columns.get(LIST_COLUMN, ()), 1)}
    room = {0: 2 * _LEFT, LIST_COLUMN: _TITLES - 30}
    marks = [
        Mark(
            spot.node,
            *points[spot],
            int(room.get(spot.column, min(gap - 8, _TITLES)) / _LETTER),
            spot in lit or spot.node == scene.node,
            ranks.get(spot),
        )
        for spot in sorted(spots, key=lambda spot: points[spot])
    ]
    heaviest = max((abs(line.weight) for line in lines), default=0) or 1
    curves = [
        _curve(line, [points[slot] for slot in route], max(1.0, _THICKEST * abs(line.weight) / heaviest))
        for line, route in zip(lines, routes, strict=True)
    ]
    titles = {0: "", PERSON_COLUMN: "", LIST_COLUMN: "Recommended"}
    headings = [(_LEFT + gap * place, titles.get(n, counted(n, "hop"))) for place, n in enumerate(numbers)]
    return Picture(WIDTH, round(height + _TOP), headings, curves, marks)


def shortened(text: str, letters: int) -> str:
    """As much of a text as fits the room of so many Latin letters."""
    used = 0
    for place, letter in enumerate(text):
        used += 2 if east_asian_width(letter) in "WF" else 1
        if used > letters:
            return text[: max(place - 1, 1)].rstrip() + "…"
    return text


def _depth(slot: Hashable) -> float:
    return 1 if isinstance(slot, Spot) else _LANE


def _placed(
    columns: Mapping[int, list[Hashable]], routes: Sequence[Sequence[Hashable]], gap: float, height: float
) -> dict[Hashable, Point]:
    """Each slot lies near those that lead to it, so that few lines cross. The list keeps its order."""
    sources = defaultdict(list)
    for before, after in (pair for route in routes for pair in pairwise(route)):
        sources[after].append(before)
    points: dict[Hashable, Point] = {}
    for place, (number, slots) in enumerate(columns.items()):
        if number != LIST_COLUMN:
            slots.sort(key=lambda slot: fmean([points[each][1] for each in sources[slot]] or [math.inf]))
        total = sum(map(_depth, slots))
        pitch = min(_MOST_PITCH, height / total)
        top = _TOP + (height - total * pitch) / 2
        for slot in slots:
            points[slot] = round(_LEFT + gap * place, 1), round(top + _depth(slot) * pitch / 2, 1)
            top += _depth(slot) * pitch
    return points


def _curve(line: Line, points: Sequence[Point], width: float) -> Curve:
    """It runs level near nodes. Its arrow sits early where lines gather, and late where they fan out."""
    path, level = "M{:.0f} {:.0f}".format(*points[0]), 0.0
    for (x, y), (to_x, to_y) in pairwise(points):
        level, middle = min(30, (to_x - x) / 6), (x + to_x) / 2
        path += f"H{x + level:.0f}C{middle:.0f} {y:.0f} {middle:.0f} {to_y:.0f} {to_x - level:.0f} {to_y:.0f}"
    (x, y), (to_x, to_y) = points[-2:]
    start, span, t = x + level, to_x - x - 2 * level, 0.3 if line.end.column >= PERSON_COLUMN else 0.7
    across, down = start + span * (1.5 * t * (1 - t) + t**3), y + (to_y - y) * t * t * (3 - 2 * t)
    angle = math.degrees(math.atan2((to_y - y) * 6 * t * (1 - t), span * (1.5 - 3 * t + 3 * t * t)))
    arrow = f"translate({across:.0f} {down:.0f})rotate({angle:.0f})scale({3.4 + width / 3:.1f})"
    tone = "against" if line.weight < 0 else _TONES.get(line.link, "trust")
    return Curve(line, tone, f"{path}H{to_x:.0f}", round(width, 1), _HEADS.get(line.link), arrow)
