"""The part of `check` that reads the whole graph, and says what its data means."""

from collections.abc import Iterator

import numpy as np

from graphrec.commands.audit import audit_findings
from graphrec.commands.finding import Finding
from graphrec.core.likes import describe_rule
from graphrec.core.snapshot import Snapshot
from graphrec.settings import Settings
from graphrec.store.extract import Extraction

_FEW_LIKES = 0.05
_MANY_PRIVATE = 0.2
_GIANT_HUB = 50_000


def meaning_findings(graph: Extraction, settings: Settings) -> Iterator[Finding]:
    snapshot, file = graph.snapshot, settings.path
    for name, values in graph.unread.items():
        message = f"{len(values):,} value(s) or time(s) of {name} cannot be read, such as {values[0]!r:.60}."
        remedy = "They are left out. Store a time as a date, as ISO 8601 text or as seconds since 1970."
        yield Finding("values", "problem", message, remedy)
    for place in np.unique(snapshot.interactions.types):
        yield _likes(snapshot, place, f"Its `kind` and `threshold` can be set under [[ratings]] in {file}.")
    if snapshot.tags is not None:
        tagged = np.count_nonzero(np.diff(snapshot.tags.matrix.indptr))
        yield Finding("tags", "ok", f"{tagged:,} items have some of {len(snapshot.tags.names):,} tags.")
    yield from audit_findings(snapshot)
    largest = max(snapshot.degrees.linked.max(initial=0), snapshot.degrees.item_likes.max(initial=0))
    if largest >= _GIANT_HUB:
        message = f"One person or item has {largest:,} edges, which makes some methods slow."
        remedy = "`auto` is not. A `k` of 200 bounds diffusion, and depth 2 with the max norm bounds katz."
        yield Finding("hubs", "warning", message, remedy)
    if settings.schema.users.show_names and (share := snapshot.private.mean()) >= _MANY_PRIVATE:
        message = f"{share:.0%} of the people are private, so their likes reach nobody through trust."
        remedy = (
            f"If all you want is that nobody is named, set show_names = false under [users] in {file} "
            "instead. That changes no score."
        )
        yield Finding("privacy", "warning", message, remedy)


def _likes(snapshot: Snapshot, place: int, remedy: str) -> Finding:
    """One type's rule, and the share of likes that it gives by itself."""
    rule, alone = snapshot.rules[place], snapshot.keep_interactions(snapshot.interactions.types == place)
    message = f"{rule.type} has the kind {rule.kind}: {describe_rule(rule)}."
    if rule.kind in ("view", "dislike"):
        return Finding("likes", "ok", message)
    share = alone.likes.nnz / alone.ratings.nnz
    message += f" {alone.likes.nnz:,} of its {alone.ratings.nnz:,} pairs are likes ({share:.0%})."
    if share >= _FEW_LIKES:
        return Finding("likes", "ok", message)
    return Finding("likes", "warning" if share else "problem", message, remedy)
