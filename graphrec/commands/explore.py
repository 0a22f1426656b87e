"""Writes the exploration page of one user."""

import re
import time
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from graphrec.core.files import check_writable, replacing
from graphrec.core.ids import Id
from graphrec.errors import UnknownIdError, UsageError, option
from graphrec.graphs.base import Graph
from graphrec.graphs.connect import opened
from graphrec.methods.method import Method
from graphrec.page.address import MOST_ITEMS
from graphrec.page.user_page import offline_page
from graphrec.progress import task
from graphrec.recommender.choice import name_of
from graphrec.recommender.hints import suggesting_ids

MOST_METHODS = 6
_COMPARED = ("katz", "diffusion", "popular")
_LONGEST_NAME = 56  # A file's name holds 255 bytes, and a letter takes up to four.


def explore(
    user: Id,
    output: Path | str | None = None,
    *,
    graph: Graph | None = None,
    method: str | Method | Sequence[str | Method] | None = None,
    parameters: Mapping[str, object] | None = None,
    like_threshold: float | None = None,
    top: int = 10,
) -> Path:
    """Write one self-contained page with a user's list and the paths behind it, and return where it is.

    Args:
        user: The user's id.
        output: The file to write. By default `graphrec-USER.html`.
        graph: By default, the configured database.
        method: One method or up to six, which the page switches between. By default the stored runs, and
            a few methods to compare them with.
        parameters: Parameters of the first method.
        like_threshold: A rating of this or more is a like.
        top: How many items to show, up to 20.

    Example:
        graphrec.explore("ana", "ana.html", method=["auto", "katz"])
    """
    if not 1 <= top <= MOST_ITEMS:
        raise UsageError(
            f"A page shows 1 to {MOST_ITEMS} items, but {option('top')} is {top}. `recommend` lists more."
        )
    file = Path(output or _file_name(str(user)))
    check_writable(file)
    asked = [method] if isinstance(method, str | Method) else method or []
    with opened(graph) as source, suggesting_ids(source), task("Tracing paths"):
        if not source.metadata.users([user]):  # A mistyped id should not cost an extraction.
            source.choose("popular")  # A wrong mapping is the likelier cause, and has the better message.
            raise UnknownIdError("user", user)
        read_at, held = time.time(), source.held()
        recommenders = [
            held.recommender(each, None if place else parameters, like_threshold)
            for place, each in enumerate(compared_methods(source, asked))
        ]
        html = offline_page(recommenders, user, top, getattr(held, "refreshed", read_at))
    with replacing(file) as draft:
        draft.write_text(html, encoding="utf-8", newline="\n")
    return file.resolve()


def compared_methods(graph: Graph, asked: Sequence[str | Method]) -> list[str | Method]:
    """The methods asked for, or else the graph's own runs and a few to compare them with."""
    given = asked or [graph.choose().asked, *(run.name for run in graph.runs()), *_COMPARED]
    methods = list({name_of(each): each for each in given}.values())
    if lost := [each for each in asked if isinstance(each, Method) and each not in methods]:
        raise UsageError(
            f"Two methods are called {lost[0].name}. Score one under a name of its own, and give that name."
        )
    if asked and len(methods) > MOST_METHODS:
        raise UsageError(f"Give {option('method')} {MOST_METHODS} times at most.")
    for each in asked:
        graph.choose(each).method  # noqa: B018  (a wrong name is refused before the extraction)
    return methods[:MOST_METHODS]


def _file_name(user: str) -> str:
    """A name of this user's own, even where the file system ignores case."""
    name = re.sub(r"[^\w.-]+", "_", user)[:_LONGEST_NAME]
    if name != user or normalize("NFKC", name).casefold() != name:
        name += "~" + sha256(user.encode(errors="replace")).hexdigest()[:8]
    return f"graphrec-{name}.html"
