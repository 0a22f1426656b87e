"""Why an item has its score, and why a person is similar."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graphrec.core.ids import Id
from graphrec.core.item_rules import Tally
from graphrec.core.rounding import stored_scores
from graphrec.errors import UsageError
from graphrec.explanation.parts import Explanation, Part, edges_of, mentioned
from graphrec.explanation.rank import ItemRank, rank_of, rivals_of
from graphrec.explanation.reports import NAMED_OPENINGS, ItemReport, SimilarityReport, SpreadReport
from graphrec.explanation.steps import what_was_said
from graphrec.explanation.verbs import interaction
from graphrec.recommender.answer import Row
from graphrec.recommender.choice import check_neighbours
from graphrec.recommender.context import QueryContext
from graphrec.recommender.query import TOP
from graphrec.recommender.reasons import add_reasons
from graphrec.recommender.visibility import nameable_mask

_EITHER_WAY = np.array([1 - 1e-5, 1, 1 + 1e-5])
"""A score at the edge between two rounded values may be stored as either."""


def explain_item(context: QueryContext, item: Id, paths: int) -> ItemReport:
    """The item's score, split into its largest `paths`, and its rank in the list that the query asks for."""
    explainer, position, run = context.explainer, context.snapshot.items.position(item), context.model.run
    item, found = context.snapshot.items[position], explainer.item(position, paths)
    found = replace(found, people=found.people[: paths or None])

    unboosted, found = found.score, _boosted(context, found, item)

    cut = context.query.top or (run and run.top) or TOP
    barred = context.why_unlisted(position)
    standing = ItemRank(cut, reason=barred) if barred else _standing(context, position, found, cut)
    stored = context.graph.stored_items(run, _user(context)) if run and run.top else []
    scores = {str(each.item.id): each.score for each in stored}
    entry: Row = {"item": item, "score": unboosted, "source": "ratings" if _is_personal(found) else "popular"}
    add_reasons(context, [entry])
    gifts = explainer.gifts(position)
    givers = context.snapshot.users.find(person.user for person in found.people)
    said = what_was_said(context.snapshot, givers, np.full(len(givers), position))
    return ItemReport(
        **_described(context, found, items=[item]),
        **_compared(context, unboosted, scores, item, listable=not barred),
        item=item,
        standing=standing,
        own=_own_interaction(context, position),
        summary=entry["reason"],
        deeds=tuple(interaction(meaning, value) for value, meaning in said),
        givers=int(np.count_nonzero(gifts)),
        given=float(gifts.sum()),
    )


def _own_interaction(context: QueryContext, item: int) -> str:
    """Such as "bought it". One that is newer than the snapshot has no known type, and is called a rating."""
    [(value, meaning)] = what_was_said(context.snapshot, context.person.positions, np.array([item]))
    return interaction(meaning, value) if meaning and meaning.stops_item else "rated it"


def explain_spread(context: QueryContext, paths: int) -> SpreadReport:
    """How the user's trust spreads, with the largest `paths` of each length."""
    check_neighbours(context.model.method)
    spread = context.explainer.spread(paths)
    return SpreadReport(**_described(context, spread.joined()), rings=spread.rings)


def explain_similarity(context: QueryContext, other: Id, paths: int) -> SimilarityReport:
    """The largest `paths` behind the user's similarity to `other`."""
    check_neighbours(context.model.method)
    position, run = context.snapshot.users.position(other), context.model.run
    other = context.snapshot.users[position]
    if not nameable_mask(context.graph, context.model.snapshot, context.withdrawn)[position]:
        raise UsageError(
            "That person is private, or not shown, so graphrec gives no path or similarity to them."
        )
    if not context.nameable[position]:
        return SimilarityReport(**_described(context, Explanation(0.0, (), 0.0)), other=None)
    found = context.explainer.similarity(position, paths)
    stored = context.graph.stored_neighbours(run, _user(context)) if run and run.similar else []
    return SimilarityReport(
        **_described(context, found, users=[other]),
        **_compared(context, found.score, {str(each.user.id): each.score for each in stored}, other),
        other=other,
    )


def _boosted(context: QueryContext, found: Explanation, item: Id) -> Explanation:
    """The explanation with a part for what the query's boosts add. They change only a positive score."""
    rules = context.query.rules
    if not rules.boosts or found.score <= 0:
        return found
    columns = context.catalogue.columns_of(list(context.graph.metadata.items([item], rules.keys).values()))
    given = [boost for boost, holds in zip(rules.boosts, rules.boosted(columns), strict=True) if holds.any()]
    score = found.score * math.prod(boost.factor for boost in given)
    if score == found.score:
        return found
    part = Part(
        "boost", score - found.score, signals=tuple(f"{each.factor:g} for {each.condition}" for each in given)
    )
    parts = sorted((*found.parts, part), key=lambda each: -abs(each.contribution))
    return replace(found, score=score, parts=tuple(parts))


def _standing(context: QueryContext, position: int, found: Explanation, cut: int) -> ItemRank:
    """The rank of an item that may be listed. It is ranked as the list is, so ties fall alike."""
    rules, scores, allowed = context.query.rules, context.explainer.scores, context.listable.copy()
    scores = scores * np.where(scores > 0, rules.factors(context.catalogue.columns, len(scores)), 1)
    allowed[position] = True
    depth = max(rivals_of(position, scores), cut)
    order = context.arranger.boosted(context.rank, depth, allowed).positions
    if rules.caps and position in order:
        tally = Tally(rules)
        order = order[[tally.admit(context.catalogue.columns, each) for each in order.tolist()]]
        if position not in order:
            return ItemRank(cut, reason="capped")
    return rank_of(position, order, scores, cut, _is_personal(found))


def _is_personal(found: Explanation) -> bool:
    return bool(found.remainder) or any(
        part.kind not in ("popularity", "trending", "boost") for part in found.parts
    )


def _user(context: QueryContext) -> Id:
    assert context.user is not None
    return context.user


def _described(
    context: QueryContext, found: Explanation, users: Sequence[Id] = (), items: Sequence[Id] = ()
) -> dict[str, Any]:
    """The fields that all reports have."""
    user, model = _user(context), context.model
    openings = [Part("path", amount, (step,)) for step, amount in found.unlisted[:NAMED_OPENINGS]]
    on_paths, things = mentioned([*found.parts, *openings])
    people = [user, *users, *on_paths, *(person.user for person in found.people)]
    edges = dict.fromkeys(edge for part in found.parts for edge in edges_of(user, part))
    trusts, likes = ([edge[:2] for edge in edges if edge.to_item == kind] for kind in (False, True))
    return vars(found) | {
        "user": user,
        "method": model.name,
        "names": context.names(people, [*items, *things]),
        "link": context.graph.browser_link("link/paths", trusts=trusts, likes=likes, user=user, items=items),
    }


def _compared(
    context: QueryContext, score: float, stored: Mapping[str, float], key: Id, listable: bool = True
) -> dict[str, Any]:
    """The stored score, if there is one, and whether the graph has changed since the run.

    A neighbourhood has no fingerprint, so there it shows only in a score that the stored list contradicts.
    """
    run, rounded, before = context.model.run, stored_scores(score * _EITHER_WAY), stored.get(str(key))
    if run is None:
        contradicted = False
    elif before is not None:
        contradicted = before not in rounded
    else:
        contradicted = listable and not run.segment and any(each < rounded.min() for each in stored.values())
    return {"stored": before, "stale": contradicted or context.model.outdates_run}
