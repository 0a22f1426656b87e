"""The method itself."""

from graphrec.core.scorer import Learned, Rules, Scorer
from graphrec.core.snapshot import Snapshot
from graphrec.methods.auto.learn import FORMAT, learn, scorer
from graphrec.methods.auto.worth import learn_worth, weighed
from graphrec.methods.method import Method


class Auto(Method):
    """The default method: a blend of signals whose weights are learned from the graph. It has no parameters.

    Example:
        graphrec.Auto().fit(graph).recommend("ana")
    """

    kind = "auto"
    has_neighbours = True

    def train(self, snapshot: Snapshot, previous: Learned | None) -> Learned:
        previous = previous if previous and previous.get("format") == FORMAT else None
        before = previous.get("worth", {}) if previous else {}
        worth = learn_worth(snapshot, before)
        learned = learn(
            weighed(snapshot, worth), previous if worth.get("types") == before.get("types") else None
        )
        return learned if learned.get("worth", {}) == worth else {**learned, "worth": worth}

    def scorer(self, snapshot: Snapshot, learned: Learned, rules: Rules) -> Scorer:
        return scorer(weighed(snapshot, learned.get("worth")), learned, rules)
