"""The views of the people around a user: the paths to one of them, and how the user's trust spreads."""

import numpy as np

from graphrec.core.arrays import Ints
from graphrec.core.guard import guarded
from graphrec.core.ids import Id
from graphrec.core.text import counted
from graphrec.errors import UnknownIdError
from graphrec.explanation.parts import Ring
from graphrec.page.address import Change, Node
from graphrec.page.reasons import FOLDED, further, worth_a_row
from graphrec.page.scene import (
    LIST_COLUMN,
    PERSON_COLUMN,
    Line,
    Row,
    Scene,
    Section,
    Spot,
    path_lines,
)
from graphrec.page.study import Study, tone_of

_RING_PATHS, _RING_PEOPLE, _NAMED = 8, 8, 6


def nameable_position(study: Study, key: Id) -> int:
    """A person's position. Whoever may not be named to the user is as unknown as someone who is not there."""
    position = study.snapshot.users.position(key)
    if not study.context.nameable[position]:
        raise UnknownIdError("user", key)
    return position


def person_scene(study: Study, key: Id, hops: int) -> Scene:
    """The paths to a person, and their share of each item's score."""
    person = nameable_position(study, key)
    node, found = study.person(person), study.connection(person, hops)
    similarity = float(study.explainer().similarities[person])
    scale = 1 / similarity if similarity else 0.0
    rows = [Row(part.kind, part.contribution * scale, tone_of(part), path=part) for part in found.parts]
    rows += worth_a_row(
        [
            Row("rest", found.remainder * scale, text="Lighter paths, together"),
            further(hops, (similarity - found.score) * scale),
        ]
    )
    sections = [Section("paths", "Paths", rows)]
    notes = [f"Similarity {similarity:.4g} under {study.name}."]
    if not similarity:
        chain = study.shortest_chain(person)
        rows = [Row("chain", None, "trust", path=chain)] if chain else []
        sections = [Section("paths", "The shortest chain of trust", rows, "" if chain else "There is none.")]
        notes = [f"They are out of reach: {study.name} counts no path to them."]
    lines = [
        line
        for row in rows
        if row.path and row.path.steps
        for line in path_lines(study.user, row.path, abs(row.share or 1), PERSON_COLUMN)
    ]
    splits = [(study.item(item), study.split(item, hops)) for item in study.listed]
    gave = [
        Row("gave", split.by_person[person] / split.score, "ratings", item)
        for item, split in splits
        if split.by_person[person] and split.score
    ]
    spot = Spot(PERSON_COLUMN, node)
    lines += [Line(spot, Spot(LIST_COLUMN, row.node), "likes", row.share or 0) for row in gave if row.node]
    return Scene(
        "Person",
        node=node,
        notes=notes,
        sections=[
            *sections,
            Section("gave", "Their share of each score", gave, "" if gave else "None in this list."),
        ],
        lines=lines,
        spots=[spot, *(Spot(LIST_COLUMN, item) for item, _ in splits)],
        change="unfollow" if person in study.context.person.trusts.indices else "follow",
    )


def trust_scene(study: Study, hops: int) -> Scene:
    """How the user's trust spreads, whom they trust, and who vouches for them."""
    spread, own = study.explainer().spread(_RING_PATHS), study.context.person
    scale = 1 / spread.score if spread.score else 0.0
    rings = [ring for ring in spread.rings if not hops or ring.hops <= hops]
    left_out = (spread.score - sum(ring.paths.score for ring in rings)) * scale
    rest = further(hops, left_out) if hops else Row("long_walks", left_out, text="Walks too long to list")
    rows = [*(_ring_row(ring, scale) for ring in rings), *worth_a_row([rest])]
    lines = [
        line
        for ring in rings
        for path in ring.paths.parts
        if path.steps
        for line in path_lines(study.user, path, abs(path.contribution))
    ]
    graph = guarded(study.snapshot)
    followers = own.trusted_by.indices[graph.vouched[own.trusted_by.indices]]
    vouchers = _people(study, followers)
    title = "Who vouches for you" if graph.standing.has_core else "Who trusts you"
    trusted = _people(study, own.trusts.indices, "unfollow")
    return Scene(
        "Trust",
        "How your trust spreads",
        notes=[_standing(study)],
        sections=[
            Section(
                "rings",
                f"Hop by hop, under {study.name}",
                rows,
                "Shares of all similarity by trust."
                if rows
                else "This method follows no trust edge from you.",
            ),
            Section("vouchers", title, vouchers, "" if vouchers else "Nobody who may be named."),
            Section("trusted", "Whom you trust", trusted, "" if trusted else "Nobody who may be named."),
        ],
        lines=lines,
        caption=f"Drawn: up to {_RING_PATHS} of the largest paths of each length." if lines else "",
    )


def _ring_row(ring: Ring, scale: float) -> Row:
    inside = [
        Row("person", amount * scale, "trust", Node("person", key))
        for key, amount in ring.paths.people[:_RING_PEOPLE]
    ]
    return Row(
        "ring",
        ring.paths.score * scale,
        "trust",
        text=counted(ring.hops, "hop"),
        detail=f"{counted(ring.reached, 'person', 'people')}, {ring.new:,} of them new",
        inside=inside,
    )


def _people(study: Study, people: Ints, change: Change | None = None) -> list[Row]:
    """Those who may be named, the most trusted first."""
    people, followers = people[study.context.nameable[people]], study.snapshot.degrees.trusted_by
    people = people[np.argsort(-followers[people], kind="stable")]
    rows = [
        Row(
            "person",
            None,
            "trust",
            study.person(each),
            detail=counted(int(followers[each]), "follower who counts", "followers who count"),
            change=change,
        )
        for each in people[: _NAMED + FOLDED].tolist()
    ]
    if len(people) > len(rows):
        rows.append(Row("rest", None, text=f"{len(people) - len(rows):,} more"))
    more = Row("people", None, text=f"{len(people) - _NAMED:,} more", inside=rows[_NAMED:])
    return rows[:_NAMED] + [more] * bool(more.inside)


def _standing(study: Study) -> str:
    standing, user = guarded(study.snapshot).standing, study.context.person.positions[0]
    if not standing.has_core:
        return "This trust network has no core to vouch from, so everyone is heard."
    if user < 0 or not standing.vouched[user]:
        return "You are not vouched for, so you are heard only by those who choose to trust you."
    if standing.backed[user]:
        return "You are vouched for, and your likes count in full."
    return "You are vouched for, but by too few for your likes to be sure to count in full."
