"""Reads the graph and builds its models in a process of its own, at a low priority.

The server's interpreter is then free for requests during a refresh, and its heap holds none of the
extraction's garbage. The job comes on standard input, which no other user can see, unlike arguments.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Event
from typing import IO

import cloudpickle
import psutil

from graphrec.errors import GraphrecError
from graphrec.graphs.base import Graph
from graphrec.graphs.database import Database
from graphrec.graphs.generation import Generation, Wanted
from graphrec.graphs.held import HeldGraph
from graphrec.recommender.recommender import Recommender
from graphrec.web import mapped
from graphrec.web.warm_up import warm_up


def build_elsewhere(database: Graph, wanted: Sequence[Wanted], abandoned: Event) -> IO[bytes]:
    """A file for `mapped.load` that holds the next `Generation`."""
    db, file = database.connection, TemporaryFile()  # noqa: SIM115  (the caller closes it)
    # With -P, a file in the working folder cannot pass for a library.
    command = [sys.executable, "-P", "-m", __name__]
    with TemporaryFile() as job:
        job.write(pickle.dumps(sys.path) + cloudpickle.dumps((db.address, db.settings, db.local, wanted)))
        job.seek(0)
        with subprocess.Popen(command, stdin=job, stdout=file, stderr=subprocess.PIPE) as builder:
            while builder.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    errors = builder.communicate(timeout=0.2)[1]
                if abandoned.is_set():
                    builder.kill()
    if builder.returncode:
        file.close()
        lines = errors.decode(errors="replace").strip().splitlines()
        raise GraphrecError(
            lines[-1] if lines else f"Its process ended with {builder.returncode}: is memory short?"
        )
    return file


def _main() -> None:
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a method prints stays out of the file.
        sys.path[:] = pickle.load(sys.stdin.buffer)
        address, settings, local, wanted = pickle.load(sys.stdin.buffer)
        try:
            with Database.open(address, settings, local=local) as database:
                held = HeldGraph(database, build=False)
                held.adopt(generation := Generation.read(database, wanted))
                for choice, model in generation.models:  # Models build some of their arrays on first use.
                    warm_up(Recommender(held, choice, model))
            mapped.dump(generation, output)
        except GraphrecError as error:
            sys.exit(" ".join(str(error).split()))


if __name__ == "__main__":
    _main()
