"""The process behind `graphrec` and `python -m graphrec`."""

import gc
import os


def run() -> None:
    """Run the command line in an interpreter that does nothing else, and is tuned for that."""
    # Idle BLAS threads would otherwise spin on the cores that the kernels and Neo4j need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    gc.set_threshold(50_000)  # Imports and extraction make many objects, and next to no cycles.
    from graphrec.cli.app import main

    try:
        main()
    finally:
        gc.freeze()  # Spares a last collection of everything, as the process ends.


if __name__ == "__main__":
    run()
