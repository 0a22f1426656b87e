"""Why an item has its score, and why a person is similar."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graphrec.core.filters import Filters
from graphrec.core.fingerprint import fingerprint
from graphrec.core.ids import Id
from graphrec.core.ranking import stored_scores
from graphrec.errors import UsageError
from graphrec.explanation.parts import Explanation, Part, edges_of, mentioned
from graphrec.explanation.reports import NAMED_OPENINGS, ItemReport, SimilarityReport, SpreadReport
from graphrec.explanation.search import check_top
from graphrec.explanation.standing import Standing, standing_of
from graphrec.store.browser import link
from graphrec.store.stored import StoredList, stored_items, stored_people
from graphrec.workflows.directory import names_of
from graphrec.workflows.graphs import Graph, prepare
from graphrec.workflows.hints import consulting
from graphrec.workflows.methods import How, check_neighbours
from graphrec.workflows.recommend import TOP
from graphrec.workflows.subject import Subject

PARTS = 10
"""How many paths are listed by default."""

_EITHER_WAY = np.array([1 - 1e-5, 1, 1 + 1e-5])
"""A score at the edge between two rounded values may be stored as either."""


def explain(
    user: Id,
    item: Id,
    *,
    graph: Graph | None = None,
    method: str | None = None,
    parameters: Mapping[str, object] | None = None,
    like_threshold: float | None = None,
    top: int = PARTS,
    cut: int | None = None,
    exclude: Iterable[Id] = (),
    filters: Filters | None = None,
) -> ItemReport:
    """An item's score for a user as it is now, split into the `top` largest paths (0 for all) and the rest.

    The report also ranks the item in the list of `cut` items (the run's, else 10) that `exclude` and
    `filters` leave, or says why it is absent.
    """
    check_top(top)
    if cut is not None and cut < 1:
        raise UsageError(f"--cut is the length of the list, so it must be 1 or more, but is {cut}.")
    how = How(method=method, parameters=parameters, like_threshold=like_threshold)
    with consulting(graph) as source:
        subject = prepare(source, user, items=[item], exclude=exclude, filters=filters, **how)
        explainer, position = subject.explainer, subject.snapshot.items.position(item)
        item, run = subject.snapshot.items[position], subject.run
        found = explainer.item(position, top)
        found = replace(found, people=found.people[: top or None])

        cut = cut or (run and run.top) or TOP
        if barred := subject.why_unlisted(position):
            standing = Standing(cut, reason=barred)
        else:
            reached = bool(found.remainder) or any(part.kind != "popularity" for part in found.parts)
            standing = standing_of(
                position, subject.scorer, subject.person, explainer.scores, subject.listable, cut, reached
            )
        stored = StoredList([], 0)
        if run and run.top and subject.database:
            stored = stored_items(subject.database, run, user, {})
        return ItemReport(
            **_described(subject, found, items=[item]),
            **_compared(subject, found.score, stored, "item", item, listable=not barred),
            item=item,
            standing=standing,
        )


def paths(
    user: Id,
    other: Id | None = None,
    *,
    graph: Graph | None = None,
    method: str | None = None,
    parameters: Mapping[str, object] | None = None,
    like_threshold: float | None = None,
    top: int = PARTS,
) -> SimilarityReport | SpreadReport:
    """The `top` largest paths (0 for all) behind the user's similarity to `other`.

    With no `other`, it is how the user's trust spreads, with the `top` largest paths of each length.
    """
    check_top(top)
    if other is not None and str(other) == str(user):
        raise UsageError("Both ids name the same user. Leave out the second to see how their trust spreads.")
    how = How(method=method, parameters=parameters, like_threshold=like_threshold)
    with consulting(graph) as source:
        subject = prepare(source, user, users=[] if other is None else [other], **how)
        check_neighbours(subject.method)
        if other is None:
            spread = subject.explainer.spread(top)
            return SpreadReport(**_described(subject, spread.joined()), rings=spread.rings)

        position, run = subject.snapshot.users.position(other), subject.run
        if position in subject.person.distrusts.indices:
            return SimilarityReport(**_described(subject, Explanation(0.0, (), 0.0)), other=None)
        if not subject.nameable[position]:
            raise UsageError("That person is private, so graphrec shows no path or similarity to them.")
        other, found = subject.snapshot.users[position], subject.explainer.similarity(position, top)
        stored = StoredList([], 0)
        if run and run.similar and subject.database:
            stored = stored_people(subject.database, run, user)
        return SimilarityReport(
            **_described(subject, found, users=[other]),
            **_compared(subject, found.score, stored, "user", other),
            other=other,
        )


def _described(
    subject: Subject, found: Explanation, users: Sequence[Id] = (), items: Sequence[Id] = ()
) -> dict[str, Any]:
    """The fields that all reports have."""
    user = subject.user
    assert user is not None
    openings = [Part("path", amount, (step,)) for step, amount in found.unlisted[:NAMED_OPENINGS]]
    on_paths, things = mentioned([*found.parts, *openings])
    people = [user, *users, *on_paths, *(person.user for person in found.people)]
    fields: dict[str, Any] = {
        "user": user,
        "method": subject.run.name if subject.run else subject.method.name,
        "names": names_of(subject.directory, people, [*items, *things]),
    }
    if subject.database:
        edges = dict.fromkeys(edge for part in found.parts for edge in edges_of(user, part))
        trusts, likes = ([edge[:2] for edge in edges if edge.to_item == kind] for kind in (False, True))
        fields["link"] = link(
            subject.database, "link/paths", trusts=trusts, likes=likes, user=user, items=items
        )
    return vars(found) | fields


def _compared(
    subject: Subject, score: float, stored: StoredList, kind: str, key: Id, listable: bool = True
) -> dict[str, Any]:
    """The stored score, if there is one, and whether the graph has changed since the run.

    A neighbourhood has no fingerprint, so there it shows only in a score that the stored list contradicts.
    """
    run, snapshot, rounded = subject.run, subject.snapshot, stored_scores(score * _EITHER_WAY)
    before = next((row["score"] for row in stored.rows if str(row[kind]) == str(key)), None)
    if run is None:
        stale = False
    elif before is not None:
        stale = before not in rounded
    else:
        stale = listable and not run.segment and any(row["score"] < rounded.min() for row in stored.rows)
    if run and run.fingerprint and snapshot.whole_graph_degrees is None and not run.segment:
        stale = stale or run.fingerprint != fingerprint(snapshot)
    return {"stored": before, "stale": stale}
