"""The peer of `load`: batched UNWIND over Bolt."""

import pandas as pd

from benchmarks.harness import Bench, Timing, rows, settle, timed
from graphrec.datasets.dataset import Dataset

BATCH = 20_000
RATINGS = """
    UNWIND $rows AS row MATCH (u:User {id: row[0]})
    UNWIND range(0, size(row[1]) - 1) AS n MATCH (i:Item {id: row[1][n]})
    CREATE (u)-[:RATED {rating: row[2][n]}]->(i)"""
TRUST = """
    UNWIND $rows AS row MATCH (u:User {id: row[0]})
    UNWIND row[1] AS id MATCH (v:User {id: id}) CREATE (u)-[:TRUSTS]->(v)"""
TOTALS = """
    RETURN COUNT { (:User) }, COUNT { (:Item) }, COUNT { ()-[:RATED]->() }, COUNT { ()-[:TRUSTS]->() },
           COLLECT { MATCH ()-[r:RATED]->() RETURN sum(r.rating) }"""


def by_user(frame: pd.DataFrame) -> list[list[list[object]]]:
    """Batches with one row of parallel lists for each user, which is the quickest shape over Bolt."""
    batches = []
    frame = frame.sort_values(frame.columns[0])
    for start in range(0, len(frame), BATCH):
        lists: dict[str, list[tuple[object, ...]]] = {}
        for user, *edge in zip(
            *(frame[name].iloc[start : start + BATCH].tolist() for name in frame), strict=True
        ):
            lists.setdefault(user, []).append(tuple(edge))
        batches.append([[user, *map(list, zip(*edges, strict=True))] for user, edges in lists.items()])
    return batches


def bolt_load(bench: Bench, data: Dataset) -> tuple[Timing, list[object]]:
    """The time of batches that are prepared in advance, and the totals of the graph that they make."""
    work = [
        (f"UNWIND $rows AS id CREATE (:{label} {{id: id}})", ids[start : start + BATCH].tolist())
        for label, ids in (("User", data.user_ids), ("Item", data.item_ids))
        for start in range(0, len(ids), BATCH)
    ]
    work += [(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE", []) for label in ("User", "Item")]
    work += [(RATINGS, batch) for batch in by_user(data.ratings)]
    work += [(TRUST, batch) for batch in by_user(data.trust)]
    with bench.database() as database:
        settle()
        peer = timed(lambda: [rows(database, query, rows=batch) for query, batch in work])
        return peer, rows(database, TOTALS)
