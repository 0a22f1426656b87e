"""Checks that files which are each sound also belong together."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import product

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.core.cells import STRING, flags
from graphrec.datasets.options import to_paste
from graphrec.datasets.rows import Checked
from graphrec.datasets.spellings import folded
from graphrec.errors import GraphrecError, option
from graphrec.progress import log


def check_trust(ratings: Checked, trust: Checked) -> None:
    """Refuse swapped files, and people whose ids are spelt in two ways. Warn of strangers."""
    if ratings.frame.empty or trust.frame.empty:
        return
    raters, rated = (pd.Index(ratings.frame[name].unique()) for name in ("user", "item"))
    trusters, trustees = (pd.Index(trust.frame[name].unique()) for name in ("truster", "trustee"))
    people = raters.append(trusters).unique()
    swapped = f"Are {ratings.source} ({option('ratings')}) and {trust.source} ({option('trust')}) swapped?"
    numbered = rated.str.isdecimal().all()  # Numbered users and items share ids by chance.
    if not numbered and _share(rated, people) > 0.5 and _share(trustees, people.append(rated)) == 0:
        raise GraphrecError(
            f"{swapped} The items of the first are users, and the trustees of the second are not. "
            "If they are right, load them one at a time."
        )
    if _values(ratings, "rating") <= {1.0} and {3.0, 4.0, 5.0} <= _values(trust, "weight") <= _HALF_STARS:
        log.warning(f"{swapped} The second has stars, and the first has none.")
    known = trusters.append(trustees)
    if _share(raters, known) == 0:
        message, respelt = describe_strangers(trust.source, known.tolist(), ratings.source, raters.tolist())
        if set(folded(raters)) & set(folded(known)):
            raise GraphrecError(
                f"{message} If letter case does not matter, pass {to_paste('ignore_case', True)}"
            )
        if respelt:
            raise GraphrecError(f"{message} If they are different people, load the files one at a time.")
        log.warning(message)


def check_described(edges: Checked, nodes: Checked, noun: str) -> None:
    """Warn if a table of items or users describes none that the edges have."""
    used, described = pd.Index(edges.frame[noun].unique()), pd.Index(nodes.frame[noun].unique())
    if len(used) and len(described) and _share(described, used) == 0:
        log.warning(describe_strangers(nodes.source, described.tolist(), edges.source, used.tolist())[0])


def describe_strangers(
    source: str, ids: Sequence[str], other_source: str, others: Sequence[str]
) -> tuple[str, bool]:
    """A message on two sets of ids with nothing in common, and whether they are the same ids respelt."""
    by_essence = {_essence(key): key for key in others}
    respelt = [(key, by_essence[essence]) for key in ids if (essence := _essence(key)) in by_essence]
    one, other = respelt[0] if respelt else _nearest(product(ids[:10], others[:200]))
    return (
        f"{source} shares no id with {other_source}, so nothing connects them. The nearest match is {one!r} "
        f"and {other!r}. Check letter case, prefixes, leading zeros and the columns: ids must be alike.",
        bool(respelt),
    )


_HALF_STARS = {half / 2 for half in range(1, 11)}


def _essence(key: str) -> str:
    """An id without letter case, and a numbered one without its prefix, leading zeros and `.0`."""
    numbered = re.fullmatch(r"\D*+0*(\d+)(?:\.0)?", key)
    return numbered[1] if numbered else key.casefold()


def _nearest(pairs: Iterable[tuple[str, str]]) -> tuple[str, str]:
    return max(pairs, key=lambda pair: SequenceMatcher(None, pair[0][:60], pair[1][:60]).ratio())


def _share(ids: "pd.Index[str]", among: "pd.Index[str]") -> float:
    return float(flags(pc.is_in(pa.array(ids, STRING), pa.array(among, STRING))).mean())


def _values(table: Checked, column: str) -> set[float]:
    return set(table.frame[column].dropna().unique()) if column in table.frame else set()
