"""Learns `auto`'s weights from a graph, and turns them into a scorer."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from graphrec.core.clock import Clock
from graphrec.core.guard import Guarded, guarded
from graphrec.core.scorer import Learned, Rules
from graphrec.core.snapshot import Snapshot
from graphrec.methods.auto import holdouts
from graphrec.methods.auto.examples import make_batches
from graphrec.methods.auto.features import ESTABLISHED, NEWCOMERS, Normalisation
from graphrec.methods.auto.fit import ROUGH, fit, useless
from graphrec.methods.auto.formula import Context, Formula
from graphrec.methods.auto.holdouts import Holdout
from graphrec.methods.auto.loss import SHARPNESS, Batch
from graphrec.methods.auto.minhash import alike, minhash
from graphrec.methods.auto.scorer import AutoScorer
from graphrec.methods.auto.terms import NEED_TAGS, NEED_TIMES
from graphrec.methods.auto.weights import INITIAL, Weights, without

FORMAT = 6
FEWEST_USERS = 200
"""With fewer users to learn a group's weights from, it keeps the initial ones."""
FEWEST_LATEST = 60
"""With fewer users among the latest likes, a group learns from likes hidden at random."""

_ENOUGH_HITS = {NEWCOMERS: 13_000, ESTABLISHED: 2_600}
"""Users with a hidden like among their candidates. Where hits are rare, it takes more users to get them."""
_PILOT = {NEWCOMERS: 2048, ESTABLISHED: 512}


@dataclass
class _TrainingSet:
    """One group's examples so far, and the weights that pick their candidates."""

    prior: Weights
    weights: Weights
    users: int = 0
    batches: list[Batch] = field(default_factory=list)

    def add(self, context: Context, holdout: Holdout, group: str) -> None:
        formula, users = Formula(context, group, self.prior), holdout.users[group]
        if not self.users:  # A rough fit first, so that the candidates are much like the final lists.
            pilot = list(make_batches(formula, holdout, users[: _PILOT[group]], self.prior))
            self.weights = fit(pilot, self.prior, self.prior, ROUGH)
        self.users += len(users)
        for batch in make_batches(formula, holdout, users, without(self.weights, [SHARPNESS])):
            self.batches.append(batch)
            if self.is_full(group):
                break

    def is_full(self, group: str) -> bool:
        return sum(len(batch.importance) for batch in self.batches) >= _ENOUGH_HITS[group]

    def fitted(self) -> Weights:
        weights = fit(self.batches, self.prior, self.weights, ROUGH)
        dropped = useless(self.batches, weights)
        return without(fit(self.batches, without(self.prior, dropped), weights), [SHARPNESS])


def learn(snapshot: Snapshot, previous: Learned | None) -> Learned:
    """`previous`, unless the graph has changed much since it was learned, or has gained times or tags."""
    graph = guarded(snapshot)
    edges, clock = minhash(graph), Clock.of(graph)
    has = {"times": clock is not None, "tags": graph.tags is not None}
    if previous and previous["has"] == has and alike(edges, previous["minhash"]):
        return previous
    normalisation = Normalisation.of(graph)
    sets = _training_sets(graph, clock, normalisation)
    absent = [*(() if clock else NEED_TIMES), *(() if graph.tags else NEED_TAGS)]
    weights = {
        group: sets[group].fitted() if group in sets else without(initial, absent)
        for group, initial in INITIAL.items()
    }
    return {
        "format": FORMAT,
        "has": has,
        "normalisation": [*normalisation],
        "users": {group: sets[group].users if group in sets else 0 for group in INITIAL},
        "weights": {
            group: {name: (part.round(3) + 0.0).tolist() for name, part in parts.items()}
            for group, parts in weights.items()
        },
        "minhash": edges,
    }


def scorer(snapshot: Snapshot, learned: Learned, rules: Rules) -> AutoScorer:
    """A state of another format, such as an earlier version stored, is learned afresh."""
    if learned.get("format") != FORMAT:
        learned = learn(snapshot, None)
    weights = {  # In the order of `INITIAL`, which settles the order of sums however the state was stored.
        group: {name: np.array(parts[name]) for name in INITIAL[group] if name in parts}
        for group, parts in learned["weights"].items()
    }
    return AutoScorer(snapshot, rules, weights, Normalisation(*learned["normalisation"]))


def _training_sets(
    graph: Guarded, clock: Clock | None, normalisation: Normalisation
) -> dict[str, _TrainingSet]:
    """From the latest likes where there are enough of them, and otherwise from likes hidden at random."""
    if np.count_nonzero(graph.degrees.user_likes) < FEWEST_USERS:
        return {}
    random, sets = np.random.default_rng(0), {}
    if clock:
        sets = _collect(holdouts.latest_likes(graph, clock, random), normalisation, FEWEST_LATEST)
    for group, hide in ((NEWCOMERS, holdouts.light_users), (ESTABLISHED, holdouts.random_likes)):
        if group not in sets:
            sets |= _collect(
                hide(graph.without_times() if clock else graph, random), normalisation, FEWEST_USERS
            )
    return sets


def _collect(rounds: Iterable[Holdout], normalisation: Normalisation, fewest: int) -> dict[str, _TrainingSet]:
    sets: dict[str, _TrainingSet] = {}
    for holdout in rounds:
        context = Context(holdout.visible, holdout.visible.degrees.user_likes > 0, normalisation)
        for group, users in holdout.users.items():
            if len(users) and not (group in sets and sets[group].is_full(group)):
                prior = context.usable(INITIAL[group])
                sets.setdefault(group, _TrainingSet(prior, prior)).add(context, holdout, group)
    return {group: examples for group, examples in sets.items() if examples.users >= fewest}
