"""Puts given items, such as search results, in one user's order."""

from itertools import compress

import numpy as np

from graphrec.core.arrays import Bools
from graphrec.core.item_rules import Tally
from graphrec.core.ranking import Source
from graphrec.recommender.answer import Answer
from graphrec.recommender.context import QueryContext
from graphrec.recommender.visibility import is_hidden, listable


def ordered(context: QueryContext) -> Answer:
    """The items `among`, rated ones too. One that nothing speaks for scores 0, and ties keep their order."""
    query, rules, index = context.query, context.query.rules, context.snapshot.items
    given, unwanted = list(dict.fromkeys(map(str, query.among or ()))), set(map(str, query.exclude))
    found = context.items(given, rules.keys)
    items = [found[key] for key in given if key in found and key not in unwanted]
    items = list(compress(items, listable(items, rules, context.catalogue.columns_of(items))))
    columns, positions = context.catalogue.columns_of(items), index.find(item.id for item in items).tolist()

    scored, sources = _scored(context, index.mask(item.id for item in items))
    scores = np.array([scored.get(position, 0.0) for position in positions])
    scores *= rules.factors(columns, len(items))

    tally = Tally(rules)
    order = [place for place in np.argsort(-scores, kind="stable").tolist() if tally.admit(columns, place)]
    answer = Answer(
        {
            "rank": rank,
            "item": index[positions[place]] if positions[place] >= 0 else items[place].id,
            "title": items[place].title,
            "score": float(scores[place]),
            "source": sources.get(positions[place], Source.POPULAR).label,
        }
        for rank, place in enumerate(order[query.offset :][: query.top], query.offset + 1)
    )
    return answer.leaving_out(
        hidden=[key for key in given if key in found and is_hidden(found[key])],
        unknown=[key for key in given if key not in found],
        **context.too_new,
    )


def _scored(context: QueryContext, wanted: Bools) -> tuple[dict[int, float], dict[int, Source]]:
    """The scores of these items, and their sources. Lists pass over rated ones, so those come from a row."""
    best, seen = context.rank(int(np.count_nonzero(wanted)) or 1, wanted), context.person.seen.indices
    positions = best.positions.tolist()
    scores = dict(zip(positions, best.scores.tolist(), strict=True))
    sources = dict(zip(positions, map(Source, best.sources.tolist()), strict=True))
    if rated := seen[wanted[seen]].tolist():
        scores.update(zip(rated, context.scorer.rows(context.person)[0, rated].clip(0).tolist(), strict=True))
        sources.update(dict.fromkeys(rated, Source.RATINGS))
    return scores, sources
