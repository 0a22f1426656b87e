"""Says what an evaluation did, and what a reader must know to trust its figures."""

from collections.abc import Mapping

import numpy as np

from graphrec.core.text import counted
from graphrec.errors import option
from graphrec.evaluation.cutoffs import format_time
from graphrec.evaluation.external import ExternalLists
from graphrec.evaluation.protocols import FOLDS, LIGHT, Protocol
from graphrec.evaluation.results import Result

FEWEST_USERS = 30
"""Below this many tested users, a comparison says little."""
_TOO_GOOD = 0.5
_EXPECTED_HITS = 10


def protocol_notes(result: Result, likes: str) -> list[str]:
    """What was hidden and who was tested. `likes` says what counts as a like."""
    setup, facts, users = result.setup, result.outcomes[0].facts, result.user_count
    notes = [f"Protocol {setup.protocol}: {counted(users, 'user')} {_hidden(result)}; {likes}."]
    if setup.protocol is Protocol.PAPER:
        notes.append("Popularity and learning see the tested ratings here. Choose methods with `cold`.")
    if setup.protocol is Protocol.TIME:
        if len(result.outcomes) > 1:
            notes.append(
                "At each cutoff, methods train on all that came before, and are tested up to the next."
            )
        if strangers := sum(outcome.facts.unknown_users for outcome in result.outcomes):
            notes.append(
                f"Not tested, since the graph did not know them at their cutoff: {strangers:,} more."
            )
        if facts.later_trust is not None:
            notes.append(
                f"Trust dated later is left out: {facts.later_trust:,} statements at the first cutoff."
            )
        elif any(outcome.groups["links"].any() for outcome in result.outcomes):
            notes.append("Trust has no dates, so methods also see the trust that came after a cutoff.")
    if setup.protocol is Protocol.FIXED:
        if facts.overlap:
            notes.append(
                f"{facts.overlap:,} of the test ratings were also in the training data, where they would "
                "have leaked. They were left out of training."
            )
        if facts.unknown_users or facts.unknown_items:
            notes.append(
                f"Unknown to the training data, and counted all the same: {facts.unknown_users:,} of the "
                f"tested users and {facts.unknown_items:,} of the liked items."
            )
    if users < FEWEST_USERS:
        notes.append("So few users say little about which method is better.")
    return notes


def method_notes(results: Mapping[str, Result], ours: Result) -> list[str]:
    """What went wrong for single methods. Others' lists are checked for leaks against `ours`, our best."""
    notes = [note for result in results.values() for note in result.outcomes[0].notes]
    if idle := [name for name, result in results.items() if result.had_nothing]:
        needs = "trust statements, or ratings that are not hidden"
        if ours.setup.protocol is Protocol.NEW_ITEMS:
            needs = "likes, and must read tags"
        notes.append(
            f"{', '.join(idle)} had nothing to go on, and listed no more than popular items. A method "
            f"needs the tested users to have {needs}."
        )
    if ours.setup.protocol not in (Protocol.TIME, Protocol.FIXED) and any(
        result.kind == "trending" for result in results.values()
    ):
        notes.append("This protocol ignores times, so trending is the same as popular.")
    for name, result in results.items():
        if isinstance(result.method, ExternalLists) and (sign := _sign_of_a_leak(result, ours)):
            notes.append(
                f"{name} {sign}. Test items may have leaked into its training: "
                f"train it only on what {option('export_split')} writes."
            )
    return notes


def _sign_of_a_leak(theirs: Result, ours: Result) -> str:
    """A system that saw the test likes either lists them, or leaves them all out as already rated."""
    ndcg = theirs.mean("ndcg")
    if ndcg > min(max(_TOO_GOOD, 1.5 * ours.mean("ndcg")), 0.95):
        return f"has an nDCG of {ndcg:.2f}, which is hard to reach without having seen the test likes"
    if not ndcg and np.count_nonzero(ours.values("ndcg")[theirs.values("coverage") > 0]) >= _EXPECTED_HITS:
        return "lists not one test like, as when a system skips them for being rated already"
    return ""


def _hidden(result: Result) -> str:
    setup, first, splits = result.setup, result.outcomes[0].facts, len(result.outcomes)
    if setup.protocol is Protocol.TIME:
        start, last = (format_time(result.outcomes[end].facts.cutoff or 0) for end in (0, -1))
        hidden = f"with the latest {_percent(first.hidden_share)} of ratings hidden"
        if splits == 1:
            return f"{hidden}, from {start} on"
        return f"at {splits} cutoffs from {start} to {last}, {hidden} at the first"
    return {
        Protocol.COLD: f"with 1 to {LIGHT} ratings, all hidden, in {splits} of {FOLDS} folds",
        Protocol.PAPER: f"with 1 to {LIGHT} ratings, hidden from that user alone",
        Protocol.HOLDOUT: f"with a random {setup.share:.0%} of likes hidden, "
        + (f"{splits} times" if splits > 1 else "once"),
        Protocol.NEW_ITEMS: "with all ratings of a tenth of the tagged items hidden, and only those items "
        f"ranked, in {splits} of {FOLDS} folds",
        Protocol.FIXED: f"with the {result.outcomes[0].relevant.sum():,} likes of the test data",
    }[setup.protocol]


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"
