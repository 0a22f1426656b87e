"""Rebuilds a paper's tables and figures."""

from pathlib import Path

import pandas as pd

from graphrec.core.files import replacing
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.recipes import read_recipe
from graphrec.errors import UsageError, option
from graphrec.evaluation.document import Document, image, markdown
from graphrec.evaluation.papers import diffusion, katz
from graphrec.evaluation.protocols import Protocol, Setup, use_protocol
from graphrec.progress import log

_RECIPES = {"katz": "epinions", "diffusion": "ml-100k"}


def reproduce(
    paper: str,
    *,
    from_dir: Path | str | None = None,
    data: Dataset | None = None,
    output: Path | str | None = None,
    like_threshold: float | None = None,
    splits: int | None = None,
    seed: int = 0,
) -> Document:
    """Reproduce the `katz` paper on Epinions, or the `diffusion` paper on MovieLens-100K.

    The data is downloaded, or read from `from_dir`. `diffusion` also runs on any other `data`, and it alone
    has splits and a like threshold. The folder `output` gets a report, and each table and figure as a file.

    Args:
        paper: `katz` or `diffusion`.
        from_dir: A folder with the data set's files.
        data: Other data for `diffusion`.
        output: The folder to write to.
        like_threshold: A rating of this or more is a like.
        splits: How many random splits to average over.
        seed: The seed of those splits.

    Example:
        graphrec.reproduce("diffusion", output="results")
    """
    paper = paper.lower()
    if paper not in _RECIPES:
        raise UsageError(f"There is no paper {paper!r}. Choose katz or diffusion.")
    if paper == "katz" and (data, like_threshold, splits, seed) != (None, None, None, 0):
        raise UsageError(
            "The Katz paper has one data set and no random splits, so it takes only "
            f"{option('from_dir', '--from')} and {option('output')}. "
            f"For its protocol on other data, use `evaluate` with {use_protocol(Protocol.PAPER)}."
        )
    if data is not None and from_dir is not None:
        raise UsageError(
            f"Give either {option('from_dir', '--from')} or {option('data', '--ratings')}, not both."
        )
    Setup(splits=splits, seed=seed, like_threshold=like_threshold)  # Refuses bad values before any work.
    snapshot = (data or read_recipe(_RECIPES[paper], from_dir)).snapshot(like_threshold)
    if output is not None:
        Path(output).mkdir(parents=True, exist_ok=True)
    document = katz.reproduce(snapshot) if paper == "katz" else diffusion.reproduce(snapshot, splits, seed)
    if output is not None:
        _write(document, Path(output), paper)
        log.info(f"Wrote the report {Path(output, paper + '.html')}, with its figures and tables beside it.")
    return document


def _write(document: Document, folder: Path, paper: str) -> None:
    files = {f"{paper}.html": document.html().encode()}
    for section in document.sections:
        stem = f"{paper}-{section.name}"
        rows = pd.json_normalize([dict(row) for row in section.rows])
        if "differs" in rows:
            rows["differs"] = rows["differs"].str.join(" ")
        files[f"{stem}.csv"] = rows.to_csv(index=False).encode()
        if section.figure is not None:
            files[f"{stem}.png"] = image(section.figure)
    parts = [f"# {document.title}\n\n{' '.join([document.verdict, *document.notes])}\n"]
    parts += [f"## {s.title}\n\n{s.text}\n\n{markdown(s.table)}" for s in document.sections if s.table]
    files[f"{paper}.md"] = "\n".join(parts).encode()
    for name, content in files.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
