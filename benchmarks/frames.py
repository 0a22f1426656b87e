"""The steps of the part `millions`, each of which is a process of its own.

python -m benchmarks.frames generate FOLDER USERS
python -m benchmarks.frames score FOLDER [SCHEDULER]
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import graphrec
from benchmarks.harness import TEN_TIMES
from graphrec.cluster import mapper_at
from graphrec.core.difference import Entries
from graphrec.datasets.synthetic import generate
from graphrec.methods.blocks import in_blocks, map_blocks


def write_frames(folder: str, users: str) -> None:
    """A graph with Epinions' proportions."""
    data = generate(**{key: count * int(users) // TEN_TIMES["users"] for key, count in TEN_TIMES.items()})
    data.ratings[["user", "item", "rating"]].to_parquet(Path(folder, "ratings.parquet"))
    data.trust[["truster", "trustee"]].to_parquet(Path(folder, "trust.parquet"))


def score_frames(folder: str, scheduler: str | None = None) -> None:
    """Compute what `score` would store, with `auto`: 10 items and 20 neighbours each. Times are of CPU."""
    times, digest, edges = [time.process_time()], 0, 0
    frames = (pd.read_parquet(Path(folder, f"{name}.parquet")) for name in ("ratings", "trust"))
    snapshot, method = graphrec.from_frames(*frames).snapshot(), graphrec.Auto()
    times.append(time.process_time())
    scorer = method.build(snapshot, method.learn(snapshot))
    times.append(time.process_time())
    with mapper_at(scheduler, map_blocks) as mapper:
        for users, lists in in_blocks(scorer, np.arange(len(snapshot.users)), 10, 20, mapper=mapper):
            for entries in (Entries.of(users, ranking) for ranking in lists):
                digest, edges = (digest + entries.digest()) % 2**64, edges + len(entries)
    times.append(time.process_time())
    seconds = dict(zip(("frames", "learning", "lists"), np.diff(times).round(1).tolist(), strict=True))
    print(json.dumps({"cpu": seconds, "edges": edges, "digest": digest}))


if __name__ == "__main__":
    {"generate": write_frames, "score": score_frames}[sys.argv[1]](*sys.argv[2:])
