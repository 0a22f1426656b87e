"""The views of a user's items: why one has its score, and what makes the whole list."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from graphrec.core.ids import Id
from graphrec.core.text import counted
from graphrec.explanation.parts import Part
from graphrec.explanation.steps import what_was_said
from graphrec.explanation.verbs import interaction
from graphrec.page.address import Node
from graphrec.page.scene import LIST_COLUMN, Line, Row, Scene, Section, Spot, path_lines
from graphrec.page.study import Study, tone_of
from graphrec.recommender.explaining import explain_item

REASONS = 8
"""How many of an item's largest reasons are named and drawn."""
SAYERS = 10
"""The same for the people with the most say in a list."""
FOLDED = 20
"""How many of the others are named when their row is opened."""
_OWN_LIKES, _LIST_LINES, _COLUMN = 5, 12, 13
_NEGLIGIBLE = 1e-6
_CAPTIONS = {"popularity": "Popularity", "trending": "Recent popularity", "unsplit": "The method"}


def item_scene(study: Study, key: Id, hops: int) -> Scene:
    """Why an item has its score, whether or not it is in the list."""
    item = study.snapshot.items.position(key)
    split, whole, node = study.split(item, hops), study.split(item), study.item(item)
    scale = 1 / split.score if split.score else 0.0
    shares = split.by_person * scale
    people = study.largest(shares)
    first = people[: REASONS + FOLDED]
    said = what_was_said(study.snapshot, first, np.full(len(first), item))
    givers = [
        Row("person", shares[person], "trust", study.person(person), interaction(meaning, value))
        for person, (value, meaning) in zip(first.tolist(), said, strict=True)
    ]
    direct = [Row(p.kind, p.contribution * scale, tone_of(p), path=p) for p in split.parts if scale]
    own = _largest_first(row for row in direct if row.kind in ("item", "again", "tag"))
    named = _largest_first([*givers, *own, *(row for row in direct if row.kind in _CAPTIONS)])
    named = named[:REASONS] + [row for row in named[REASONS:] if row.kind in _CAPTIONS]
    told, own = sum(row.kind == "person" for row in named), [row for row in own if row not in named]
    rest = [
        _folded(
            "people",
            counted(len(people) - told, "more person", "more people"),
            givers[told:],
            shares[people[told:]].tolist(),
            "trust",
        ),
        _folded(
            "likes",
            counted(len(own), "more reason") + " from your own likes",
            own,
            [row.share or 0.0 for row in own],
            "ratings",
        ),
        Row("private", shares[~study.context.nameable].sum(), text="People who are not named"),
        further(hops, (whole.by_person.sum() - split.by_person.sum()) * scale),
    ]
    named = [_with_path(study, row, hops) for row in named]
    lines, ends = _lines_to(study, named[:REASONS], hops)
    lines += [_last_line(spot, node, row, row.share or 0.0) for row, spot in ends]
    if item in study.listed:
        kicker, notes = f"Number {study.listed.index(item) + 1} of {len(study.listed)}", []
    else:
        kicker, notes = "Not in the list", explain_item(study.context, key, 1).notes[:1]
    return Scene(
        kicker,
        node=node,
        notes=[f"Score {split.score:.4g} under {study.name}.", *notes],
        mix={source: amount * scale for source, amount in whole.mix.items()},
        sections=[Section("reasons", "Why", [*named, *worth_a_row(rest)])],
        lines=lines,
        spots=[Spot(LIST_COLUMN, study.item(each)) for each in dict.fromkeys([*study.listed, item])],
        caption=f"Drawn: the largest reasons, and the best paths to {told} of the "
        f"{counted(len(people), 'person', 'people')} with a say in it."
        if told
        else "",
        change=None if item in study.context.person.seen.indices else "like",
    )


def list_scene(study: Study, hops: int) -> Scene:
    """Who and what makes the list. A say is the mean, over its items, of a share of the score."""
    splits = {item: split for item in study.listed if (split := study.split(item, hops)).score}
    if not splits:
        notes = ["Every item is rated, hidden or out of reach under this method."]
        return Scene("The whole list", "Nothing to recommend", notes=notes)
    say, mix = np.zeros(len(study.snapshot.users)), defaultdict[str, float](float)
    parts: dict[Node, Part] = {}
    gifts: dict[Node, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    beyond, count = 0.0, len(splits)
    for item, split in splits.items():
        say += split.by_person / split.score / count
        beyond += (study.split(item).by_person.sum() - split.by_person.sum()) / split.score / count
        for source, amount in study.split(item).mix.items():
            mix[source] += amount / split.score / count
        for part in split.parts:
            parts[node := _origin(part)] = part
            gifts[node][item] += part.contribution / split.score
    people = study.largest(say)
    sayers = []
    for person in people[: SAYERS + FOLDED].tolist():
        gifts[node := study.person(person)] = {
            item: split.by_person[person] / split.score for item, split in splits.items()
        }
        liked = f"in {sum(map(bool, gifts[node].values()))} of {counted(count, 'item')}"
        sayers.append(Row("person", say[person], "trust", node, detail=liked))
    named = [_with_path(study, row, hops) for row in sayers[:SAYERS]]
    rest = [
        _folded(
            "people",
            counted(len(people) - len(named), "more person", "more people"),
            sayers[SAYERS:],
            say[people[SAYERS:]].tolist(),
            "trust",
        ),
        Row("private", say[~study.context.nameable].sum(), text="People who are not named"),
        further(hops, beyond),
    ]
    others = _largest_first(
        Row(part.kind, sum(gifts[node].values()) / count, tone_of(part), node) for node, part in parts.items()
    )
    lesser = others[_OWN_LIKES:]
    more = _folded("likes", f"{len(lesser):,} more", lesser, [r.share or 0.0 for r in lesser], "ratings")
    drawn = [replace(row, path=parts[row.node]) for row in others[:_OWN_LIKES] if row.node]
    lines, ends = _lines_to(study, _largest_first([*named, *drawn])[: SAYERS + 1], hops, crowd=0)
    return Scene(
        "The whole list",
        counted(len(study.listed), "item") + f" by {study.name}",
        notes=["A say is a share of an item's score, averaged over the list."],
        mix=dict(mix),
        sections=[
            Section(
                "say", "Who has the most say", [*(replace(r, path=None) for r in named), *worth_a_row(rest)]
            ),
            Section("own", "What else counts", worth_a_row([*others[:_OWN_LIKES], more])),
        ],
        lines=lines + _list_lines(study, ends, gifts),
        spots=[Spot(LIST_COLUMN, study.item(item)) for item in study.listed],
        caption=f"Drawn: {sum(row.kind == 'person' for row, _ in ends)} of the "
        f"{counted(len(people), 'person', 'people')} with a say, and what they give most to."
        if named
        else "",
    )


def further(hops: int, share: float) -> Row:
    """What a limit on hops leaves out."""
    return Row("further", share, text=f"More than {counted(hops, 'hop')} away")


def worth_a_row(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if abs(row.share or 0) > _NEGLIGIBLE]


def _largest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -abs(row.share or 0))


def _folded(kind: str, text: str, rows: Sequence[Row], shares: Sequence[float], tone: str) -> Row:
    """One row for all the `shares`, which opens to name the first of them."""
    inside = list(rows[:FOLDED])
    if unnamed := shares[len(inside) :]:
        inside.append(Row("rest", sum(unnamed), tone, text=f"{len(unnamed):,} more"))
    return Row(kind, sum(shares), tone, text=text, inside=inside)


def _origin(part: Part) -> Node:
    """Where a part that passes no person comes from."""
    if part.steps:
        return Node.of(part.steps[0])
    return Node("source", f"Tag: {part.tag.name}" if part.tag else _CAPTIONS[part.kind])


def _best_paths(study: Study, person: Node, hops: int) -> list[Part]:
    """The paths that show best how a person is reached. A walk that doubles back is the last resort."""
    walks = [p for p in study.connection(study.snapshot.users.position(person.id), hops).parts if p.steps]
    plain = [p for p in walks if len({study.user, *map(Node.of, p.steps)}) > len(p.steps)] or walks[:1]
    return [
        path
        for path in plain[:3]
        if len(path.steps) == len(plain[0].steps) and abs(path.contribution) >= abs(plain[0].contribution) / 3
    ]


def _with_path(study: Study, row: Row, hops: int) -> Row:
    paths = _best_paths(study, row.node, hops) if row.kind == "person" and row.node else []
    return replace(row, path=paths[0], tone=tone_of(paths[0])) if paths else row


def _lines_to(
    study: Study, rows: Sequence[Row], hops: int, crowd: int = _COLUMN
) -> tuple[list[Line], list[tuple[Row, Spot]]]:
    """The lines from the user to where each row comes from, and those places.

    A person gets more than one path while the first column holds fewer than a `crowd`.
    """
    lines: list[Line] = []
    ends, last = [], max((len(row.path.steps) for row in rows if row.path), default=0) or 1
    for place, row in enumerate(rows):
        if row.path is None:
            continue
        if not row.path.steps:
            ends.append((row, Spot(last, _origin(row.path))))
            continue
        paths = _best_paths(study, row.node, hops) if row.kind == "person" and row.node else [row.path]
        room = crowd - len({line.end for line in lines if line.end.column == 1}) - (len(rows) - place)
        paths = paths[: 1 + max(room, 0)]
        total = sum(abs(path.contribution) for path in paths)
        for path in paths:
            lines += path_lines(study.user, path, abs((row.share or 0) * path.contribution) / total)
        ends.append((row, lines[-1].end))
    return lines, ends


def _last_line(start: Spot, item: Node, row: Row, share: float) -> Line:
    link = "likes" if row.kind == "person" else "resembles" if row.tone == "ratings" else "popular"
    return Line(start, Spot(LIST_COLUMN, item), link, share)


def _list_lines(
    study: Study, ends: Sequence[tuple[Row, Spot]], gifts: Mapping[Node, Mapping[int, float]]
) -> list[Line]:
    """The largest gifts to the list's items, and each giver's and each item's own largest."""
    lines = [
        _last_line(spot, study.item(item), row, share / len(study.listed))
        for row, spot in ends
        for item, share in gifts[spot.node].items()
        if share
    ]
    lines.sort(key=lambda line: -abs(line.weight))
    best = {spot: line for line in reversed(lines) for spot in (line.start, line.end)}
    return list(dict.fromkeys([*lines[:_LIST_LINES], *best.values()]))
