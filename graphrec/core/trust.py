"""Settles who trusts whom, and how strongly."""

from collections.abc import Sequence

import numpy as np

from graphrec.core.arrays import Floats, Matrix
from graphrec.core.edges import Edges, gather, matrix_of


def strengths(weights: Floats) -> Floats:
    """What each weight counts for: itself up to 1, then ever less more, and never over 2.

    No edge's strength depends on another edge, and a huge weight buys little.
    """
    return np.where(weights > 1, 2 - 1 / np.maximum(weights, 1), weights)


def weight_of(strength: float) -> float:
    """The weight that gives this strength, to the digits that single precision keeps."""
    return float(f"{1 / max(2 - strength, 1e-7) if strength > 1 else strength:.5g}")


def verb_of(trust: Sequence[Edges]) -> str | None:
    """The verb that all these types share. A type such as `FOLLOWS` needs none declared."""
    relations = {edges.relation for edges in trust}
    verbs = {r.verb or ("follows" if r.type.lower().startswith("follow") else None) for r in relations}
    return verbs.pop() if len(verbs) == 1 else None


def settle_trust(
    trust: Sequence[Edges], blocks: Sequence[Edges], users: int
) -> tuple[Matrix, Matrix, Matrix | None]:
    """Trust, distrust, and when each statement of either was first made, if any has a date.

    Parallel edges give their largest strength. A weight of 0 or less is distrust, which overrides trust. A
    block is distrust both ways. The heaviest type counts in full, and the others in proportion.
    """
    links, weights, times, batch = gather(trust, users, loops=False)
    blocked, _, block_times, _ = gather(blocks, users, loops=False)
    blocked = np.concatenate((blocked, blocked % max(users, 1) * users + blocked // max(users, 1)))
    shares = np.array([edges.weight for edges in trust], float)
    strength = strengths(np.where(np.isnan(weights), 1.0, weights)) * (shares / shares.max(initial=0))[batch]
    refused = np.concatenate((links[strength <= 0], blocked))
    trusted = ~np.isin(links, refused)
    trusted_at = None
    if not (np.isnan(times).all() and np.isnan(block_times).all()):
        stated, dates = np.concatenate((links, blocked)), np.concatenate((times, block_times, block_times))
        trusted_at = matrix_of(stated, dates, users, users, np.minimum)
    return (
        matrix_of(links[trusted], strength[trusted].astype(np.float32), users, users),
        matrix_of(refused, np.ones(len(refused), np.float32), users, users),
        trusted_at,
    )
