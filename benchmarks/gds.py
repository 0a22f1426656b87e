"""Jaccard neighbours from the database to written edges, beside Neo4j's Graph Data Science library."""

import os
import shutil
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, agree, command, faster, rows, settle, timed
from benchmarks.writing import warm_kernels
from graphrec.localdb.download import fetch, read_jars

PROJECT = """
    CALL gds.graph.project('trust', 'User', {TRUSTS: {orientation: 'UNDIRECTED', aggregation: 'SINGLE'}})"""
WRITE = """
    CALL gds.nodeSimilarity.write('trust', {
      topK: 60, concurrency: $threads, writeRelationshipType: 'PEER', writeProperty: 'score'
    })"""
SCORES = """
    MATCH (u:User)
    CALL (u) {{ MATCH (u)-[r:{}]->() WITH r ORDER BY r.score RETURN collect(r.score) AS scores }}
    RETURN scores ORDER BY u.id"""


def install(folder: Path) -> None:
    (folder / "plugins").mkdir()
    for jar in fetch(read_jars(Path(__file__).with_name("gds-jars.txt")), "Graph Data Science"):
        shutil.copy(jar, folder / "plugins")
    (folder / "extra.conf").write_text("dbms.security.procedures.unrestricted=gds.*\n")


def run(bench: Bench) -> None:
    with bench.epinions(install) as database:
        threads = min(os.cpu_count() or 1, 4)  # The most that the open edition allows.
        settle()
        peer = timed(lambda: (rows(database, PROJECT), rows(database, WRITE, threads=threads)))
        theirs = rows(database, SCORES.format("PEER"))
    with bench.epinions() as database:
        # With no likes in the graph anyone can be a neighbour, as for the peer.
        warm_kernels("jaccard")
        ours = command("score", "-m", "jaccard", "--top", 0, "--similar", 60, "--like-threshold", 6)
        found = rows(database, SCORES.format("SIMILAR_TO"))
    agree([len(row[0]) for row in found] == [len(row[0]) for row in theirs], "the lists' lengths")
    flat = [np.concatenate([row[0] for row in side]) for side in (found, theirs)]
    agree(np.allclose(*flat, rtol=5.1e-3, atol=0), "the scores, to three digits")
    faster(f"Jaccard top 60, {ours.json['created']:,} edges", ours, "GDS nodeSimilarity", peer, 4)
