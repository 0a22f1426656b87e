"""Ids that differ only in letter case or Unicode form: finds them, and joins them on request."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from unicodedata import normalize

import pandas as pd

from graphrec.datasets.dataset import TEXT
from graphrec.datasets.kinds import ID_OF, Kind
from graphrec.datasets.tables import Checked
from graphrec.progress import log


def folded(ids: Iterable[str]) -> list[str]:
    return [normalize("NFKD", key).casefold() for key in ids]


def settle_spellings(tables: Mapping[Kind, Checked], join: bool) -> dict[Kind, Checked]:
    """Give each id its commonest spelling in all the tables or, without `join`, only warn."""
    settled = dict(tables)
    for noun in ("user", "item"):
        places = [(kind, name) for kind in tables for name in kind.ids if ID_OF[name] == noun]
        usual = _usual_spellings([tables[kind].frame[name] for kind, name in places])
        if not usual:
            continue
        rare, common = min(usual.items())
        show = ascii if normalize("NFC", rare) == normalize("NFC", common) else repr
        found = (
            f"{len(usual):,} {noun} {'id differs' if len(usual) == 1 else 'ids differ'} from another only in "
            f"letter case or in how a letter is encoded, such as {show(rare)} for {show(common)}."
        )
        if not join:
            log.warning(f"{found} Each is a separate {noun}. To join them, pass --ignore-case.")
            continue
        log.info(f"{found} Each was joined to the commonest spelling.")
        for kind, name in places:
            frame = settled[kind].frame
            joined = frame[name].map(usual).fillna(frame[name]).astype(TEXT)
            settled[kind] = replace(settled[kind], frame=frame.assign(**{name: joined}))
    return settled


def _usual_spellings(columns: "list[pd.Series[str]]") -> dict[str, str]:
    """The commonest spelling for each rarer one. Of equals it is the last in order: lower case, composed."""
    if not columns:
        return {}
    counts = pd.concat(columns).value_counts(sort=False)
    ids = pd.DataFrame({"id": counts.index, "count": counts.array, "plain": folded(counts.index.tolist())})
    ids = ids[ids["plain"].duplicated(keep=False)].sort_values(["count", "id"])
    pairs = zip(ids["id"], ids.groupby("plain")["id"].transform("last"), strict=True)
    return {spelling: usual for spelling, usual in pairs if spelling != usual}
