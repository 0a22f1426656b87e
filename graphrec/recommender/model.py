"""A method that is built on one snapshot."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from graphrec.core.candidates import Candidates
from graphrec.core.fingerprint import fingerprint
from graphrec.core.guard import guarded
from graphrec.core.run import Run
from graphrec.core.scorer import Learned, Scorer
from graphrec.core.snapshot import Snapshot
from graphrec.methods.method import Method
from graphrec.methods.related.items import RelatedItems
from graphrec.methods.related.people import Starters
from graphrec.recommender.choice import Choice


@dataclass(frozen=True, eq=False)
class Model:
    """A method, ready to score.

    `run` is the stored run whose parameters and learned state it has, if any. `candidates` are the items
    that the run of its name was limited to. `snapshot` is the graph as stated, and the scorer's is guarded.
    """

    method: Method
    run: Run | None
    learned: Learned
    snapshot: Snapshot
    scorer: Scorer
    candidates: Candidates

    @classmethod
    def build(
        cls, choice: Choice, snapshot: Snapshot, candidates: Candidates, previous: Learned | None = None
    ) -> Self:
        """Build the chosen method with what its run learned. Without a run it learns from the snapshot."""
        method, run = choice.method, choice.stored_run
        learned = run.learned if run else method.learn(snapshot, previous)
        return cls(method, run, learned, snapshot.stated, method.build(snapshot, learned), candidates)

    @cached_property
    def related(self) -> RelatedItems:
        """What goes with each item. The snapshot must be a whole graph's."""
        return RelatedItems(self.snapshot)

    @property
    def name(self) -> str:
        """The name of its run, or else of its method."""
        return self.run.name if self.run else self.method.name

    @cached_property
    def starters(self) -> Starters:
        """The people whom a newcomer may start by following. It needs a whole graph too."""
        return Starters(guarded(self.snapshot))

    @cached_property
    def outdates_run(self) -> bool:
        """Whether the snapshot shows that the graph has changed since the run. Only a whole one can."""
        run = self.run
        if run is None or not run.fingerprint or self.snapshot.whole_graph_degrees is not None:
            return False
        return run.fingerprint != fingerprint(self.snapshot)
