"""Chooses the sheet of a workbook that holds a table."""

from collections.abc import Mapping, Sequence

from graphrec.datasets.kinds import ITEMS, KINDS, Kind, names_a_rater, words
from graphrec.errors import GraphrecError
from graphrec.progress import log


def choose_sheet(source: str, tops: Mapping[str, Sequence[list[str]]], kind: Kind) -> str:
    """The title of the likeliest sheet. `tops` holds the first rows of each sheet that is in use."""
    merits = {title: _merit(title, top, kind) for title, top in tops.items()}
    best = [title for title, merit in merits.items() if merit == max(merits.values())]
    if len(best) > 1:
        raise GraphrecError(
            f"{source} has several sheets that could hold the {kind.name}: "
            f"{', '.join(best)}. Rename the one to read to {kind.name!r}."
        )
    if len(tops) > 1:
        log.info(f"{source}: the {kind.name} table is the sheet {best[0]!r}.")
    return best[0]


def _merit(title: str, top: Sequence[list[str]], kind: Kind) -> tuple[bool, ...]:
    """What speaks for a sheet, weightiest first. The header of ratings also fits items, but less well."""
    named = next((each for each in KINDS if words(title) & words(each.sheets)), None)
    fits = any(map(kind.fits, top))
    only_as_ratings = kind is ITEMS and named is not ITEMS and any(map(names_a_rater, top))
    exact = title.strip().lower().rstrip("s") == kind.name.rstrip("s")
    return exact, fits and not only_as_ratings, named is kind, named is None, fits
