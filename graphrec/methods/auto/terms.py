"""The named parts of `auto`'s formula, and the terms of each.

    score[j] = factor[j] * (sum over terms t of strength[t] * value[t, j])
    factor[j] = exp(sum over factor terms t of exponent[t] * value[t, j])

A strength's logarithm, and an exponent, is linear in the user's features. Learning sets those coefficients.
"""

from enum import IntEnum
from typing import NamedTuple

from graphrec.core.ranking import Source


class Power(NamedTuple):
    """Exponents for a neighbour: of the sum of the walks that reach them, and of their degrees."""

    similarity: float
    likes: float = 0
    trusted_by: float = 0
    trusts: float = 0
    linked: float = 0


class SignalSpec(NamedTuple):
    """A signal keeps the `most` nearest people, and divides a term by its sum to the power `sharing`."""

    source: Source
    most: int
    nearest_by: Power
    sharing: float


class PeoplePart(NamedTuple):
    """A signal's people, with a term for each of `powers`. Mixing the terms learns the exponents."""

    signal: str
    powers: tuple[Power, ...]
    recent: bool = False


class Channel(IntEnum):
    """A sparse product: a user's weights for people, own likes or tags, times what those give to items."""

    TRUST = 0
    RECENT_TRUST = 1
    RATINGS = 2
    RECENT_RATINGS = 3
    SIMILAR_ITEMS = 4
    SAME_ITEM = 5
    TAGS = 6


TRUSTED, TRUSTING = "people you trust", "people who trust you"
CO_TRUSTED, CIRCLE = "trusted by the same people", "wider circle"
SHARED, DIFFUSION = "shared likes", "diffusion"
SIGNALS = {
    TRUSTED: SignalSpec(Source.TRUST, 100, Power(1, -0.25, linked=-0.35), 0.25),
    TRUSTING: SignalSpec(Source.TRUST, 100, Power(1, -0.25, linked=-0.35), 0.25),
    CO_TRUSTED: SignalSpec(Source.TRUST, 300, Power(1, -0.5, -0.35), 0.0),
    CIRCLE: SignalSpec(Source.TRUST, 100, Power(1, -0.25, linked=-0.5), 0.0),
    SHARED: SignalSpec(Source.RATINGS, 300, Power(1, -0.6), 1.0),
    DIFFUSION: SignalSpec(Source.RATINGS, 5000, Power(1, -0.7), 1.0),
}

RECENT_TRUSTED, RECENT_SHARED = "recent likes of people you trust", "recent likes of people like you"
PEOPLE = {
    TRUSTED: PeoplePart(TRUSTED, (Power(1), Power(1, -0.4, trusts=-0.2))),
    TRUSTING: PeoplePart(TRUSTING, (Power(1), Power(1, -0.1, -0.5))),
    CO_TRUSTED: PeoplePart(CO_TRUSTED, (Power(0.5, -0.25, -0.15, -0.15), Power(0.5, -0.6, -0.2))),
    CIRCLE: PeoplePart(CIRCLE, (Power(0.25, linked=-0.1), Power(0.5, -0.15, linked=-0.25))),
    SHARED: PeoplePart(SHARED, (Power(2, -1), Power(4, -1.6))),
    DIFFUSION: PeoplePart(DIFFUSION, (Power(1, -0.3), Power(1, -1.1))),
    RECENT_TRUSTED: PeoplePart(TRUSTED, (Power(1, -0.2),), recent=True),
    RECENT_SHARED: PeoplePart(SHARED, (Power(2, -1),), recent=True),
}

SIMILAR, LATEST, AGAIN, TAGS = "similar items", "your latest likes", "looked at before", "tags"
CHANNELS = {
    **{
        name: Channel((0 if SIGNALS[part.signal].source is Source.TRUST else 2) + part.recent)
        for name, part in PEOPLE.items()
    },
    SIMILAR: Channel.SIMILAR_ITEMS,
    LATEST: Channel.SIMILAR_ITEMS,
    AGAIN: Channel.SAME_ITEM,
    TAGS: Channel.TAGS,
}

POPULAR, TRENDING = "popular", "trending"
PRIORS = (POPULAR, TRENDING)
"""Parts whose values are the same for every user."""
HALF_LIVES = (2, 8, 32, 128, 512)
"""In days, one for each term of `TRENDING`. Mixing them learns how fast interest fades."""

EASE, TASTES = "close ties", "broad tastes"
DENSE = (EASE, TASTES)
"""The only parts that can be negative."""
RANKS = (10, 20, 40)

ITEM_LIKES, RISING, NEW = "item likes", "rising", "new item"
FACTORS = (ITEM_LIKES, RISING, NEW)

NEED_TIMES = frozenset((RECENT_TRUSTED, RECENT_SHARED, LATEST, TRENDING, RISING))
NEED_TAGS = frozenset((TAGS, NEW))
