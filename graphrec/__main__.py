"""The process behind `graphrec` and `python -m graphrec`."""

import gc
import os


def run() -> None:
    """Run the command line in an interpreter that does nothing else, and is tuned for that."""
    # Idle BLAS threads would otherwise spin on the cores that the kernels and Neo4j need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # Imports make many objects that last, so the older generations are collected seldom. The youngest is
    # not: the driver leaves each query's parameters in a cycle, and those are few objects but large.
    gc.set_threshold(2_000, 200)
    from graphrec.cli.app import main

    try:
        main()
    finally:
        gc.freeze()  # Spares a last collection of everything, as the process ends.


if __name__ == "__main__":
    run()
