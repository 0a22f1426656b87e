"""Jaccard neighbours from the database to written edges, beside Neo4j's Graph Data Science library."""

import os
import shutil
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.harness import Bench, Timing, agree, command, faster, report, rows, settle, timed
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
JAVAS_OWN_COMPILER = (
    "-XX:MaxInlineLevel=15 -XX:InlineSmallCode=2500 -XX:FreqInlineSize=325 -XX:LoopOptsCount=43 "
    "-XX:Tier4InvocationThreshold=5000 -XX:Tier4MinInvocationThreshold=600 -XX:Tier4CompileThreshold=15000 "
    "-XX:Tier4BackEdgeThreshold=40000"
)


def install(folder: Path) -> None:
    (folder / "plugins").mkdir()
    for jar in fetch(read_jars(Path(__file__).with_name("gds-jars.txt")), "Graph Data Science"):
        shutil.copy(jar, folder / "plugins")
    (folder / "extra.conf").write_text("dbms.security.procedures.unrestricted=gds.*\n")


def run_peer(bench: Bench, java_options: str) -> tuple[Timing, list[Any]]:
    with mock.patch.dict(os.environ, _JAVA_OPTIONS=java_options), bench.epinions(install) as database:
        threads = min(os.cpu_count() or 1, 4)  # The most that the open edition allows.
        settle()
        peer = timed(lambda: (rows(database, PROJECT), rows(database, WRITE, threads=threads)))
        return peer, rows(database, SCORES.format("PEER"))


def run(bench: Bench) -> None:
    runs = [run_peer(bench, options) for options in ("", JAVAS_OWN_COMPILER)]
    report("GDS, with the local database's compiler settings and with Java's", f"{runs[0][0]}, {runs[1][0]}")
    peer, theirs = min(runs, key=lambda each: each[0].seconds)
    with bench.epinions() as database:
        # With no likes in the graph anyone can be a neighbour, as for the peer.
        warm_kernels("jaccard")
        ours = command("score", "-m", "jaccard", "--top", 0, "--similar", 60, "--like-threshold", 6)
        found = rows(database, SCORES.format("SIMILAR_TO"))
    agree([len(row[0]) for row in found] == [len(row[0]) for row in theirs], "the lists' lengths")
    flat = [np.concatenate([row[0] for row in side]) for side in (found, theirs)]
    agree(np.allclose(*flat, rtol=5.1e-3, atol=0), "the scores, to three digits")
    faster(f"Jaccard top 60, {ours.json['created']:,} edges", ours, "GDS nodeSimilarity", peer, 4)
