"""What `auto` learns, and where it starts from."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np

from graphrec.core.arrays import Floats
from graphrec.methods.auto import terms
from graphrec.methods.auto.features import ESTABLISHED, NEWCOMERS, USER_FEATURES

Weights: TypeAlias = dict[str, Floats]
"""For each part, a row for each of its terms and a column for each user feature."""

_LOG_LIMIT, _EXPONENT_LIMIT = 20.0, 2.0


def strengths(weights: Weights, features: Floats) -> dict[str, Floats]:
    """Each term's strength, or exponent, with a column for each user.

    It avoids BLAS, whose rounding depends on the size of the block.
    """
    stacked = np.concatenate(list(weights.values()))
    sums = np.zeros((len(stacked), features.shape[1]))
    for coefficients, feature in zip(stacked.T, features, strict=True):
        sums += coefficients[:, None] * feature
    powers = np.exp(np.clip(sums, -_LOG_LIMIT, _LOG_LIMIT)).astype(np.float32)
    exponents = np.clip(sums, -_EXPONENT_LIMIT, _EXPONENT_LIMIT).astype(np.float32)
    return {
        name: (exponents if name in terms.FACTORS else powers)[rows]
        for name, rows in rows_of(weights).items()
    }


def rows_of(weights: Weights) -> dict[str, slice]:
    """Where each part's terms lie when the parts are stacked."""
    rows, start = {}, 0
    for name, part in weights.items():
        rows[name] = slice(start, start := start + len(part))
    return rows


def without(weights: Weights, names: Collection[str]) -> Weights:
    return {name: part for name, part in weights.items() if name not in names}


def _part(group: str, *bases: float, by: dict[str, float] | None = None) -> Floats:
    slopes = [(by or {}).get(feature, 0.0) for feature in USER_FEATURES[group][1:]]
    return np.array([[base, *slopes] for base in bases])


def _trust(group: str, offset: float, by: dict[str, float]) -> Weights:
    return {
        terms.TRUSTED: _part(group, offset - 1.5, offset - 0.7, by=by),
        terms.TRUSTING: _part(group, offset - 1.5, offset - 0.7, by=by),
        terms.CO_TRUSTED: _part(group, offset - 0.5, offset - 0.5, by=by),
        terms.CIRCLE: _part(group, offset - 2, offset - 2, by=by),
        terms.RECENT_TRUSTED: _part(group, offset - 1, by=by),
    }


_BY_CONTACTS = {"trusted by": -0.7, "trusts": -0.3, "contacts' contacts": -0.5}
INITIAL: dict[str, Weights] = {
    NEWCOMERS: {
        **_trust(NEWCOMERS, 0, {}),
        terms.POPULAR: _part(NEWCOMERS, 0, 0, by=_BY_CONTACTS),
        terms.TRENDING: _part(NEWCOMERS, -2, -1, 0, 0, -1, by=_BY_CONTACTS),
        terms.ITEM_LIKES: _part(NEWCOMERS, 0, 0, 0.2, 0.3),
        terms.RISING: _part(NEWCOMERS, 0, 0, 0),
    },
    ESTABLISHED: {
        **_trust(ESTABLISHED, -3, {"likes": -0.6}),
        terms.SHARED: _part(ESTABLISHED, -1.5, -1),
        terms.DIFFUSION: _part(ESTABLISHED, -1, -1),
        terms.RECENT_SHARED: _part(ESTABLISHED, -1.5),
        terms.SIMILAR: _part(ESTABLISHED, 0),
        terms.LATEST: _part(ESTABLISHED, -1),
        terms.AGAIN: _part(ESTABLISHED, 0),
        terms.TAGS: _part(ESTABLISHED, -2),
        terms.POPULAR: _part(ESTABLISHED, -3, -3, by={"likes": -0.5}),
        terms.TRENDING: _part(ESTABLISHED, -3, -2, -1.5, -1.5, -2),
        terms.EASE: _part(ESTABLISHED, -1),
        terms.TASTES: _part(ESTABLISHED, -2, -2, -2),
        terms.ITEM_LIKES: _part(ESTABLISHED, -0.1, 0, 0, 0.3),
        terms.RISING: _part(ESTABLISHED, 0, 0, 0),
        terms.NEW: _part(ESTABLISHED, 0),
    },
}
"""The weights that learning is pulled towards, and that a graph too small to learn from keeps."""
