"""Refuses, by name, the tables that would load as nonsense, and asks about columns that may be opinions."""

import re
from collections import Counter
from collections.abc import Mapping

import pyarrow.compute as pc

from graphrec.core import limits
from graphrec.core.cells import without
from graphrec.core.flags import is_set
from graphrec.core.meaning import kind_of_event
from graphrec.datasets.formats import LIST_ENTRY, as_text
from graphrec.datasets.grid import Grid, quoted
from graphrec.datasets.header import NUMBER, listed
from graphrec.datasets.options import to_paste
from graphrec.datasets.roles import RATINGS, TRUST, USERS, Roles, key
from graphrec.datasets.statuses import CLOSED, holds_states, is_plain_trust, is_status
from graphrec.errors import GraphrecError

_NOT_VALUES = re.compile(r"|id|index|event|mutual|verified.*|row|unnamed\d*|.+id|(invoice|order)(no|number)")
_TYPES = ("type", "kind", "status", "state", "relation", "relationship")
_UNDONE = {"cancelled", "canceled", "return", "returned", "refund", "refunded"}
_TAKEN_BACK = re.compile(
    r"(is|was)?(cancell?ed|returned|refunded|skipped|deleted|removed|unfollowed)(at|on)?"
)
_CLOSURE = re.compile(rf"(is)?({'|'.join(CLOSED)})(at|on)?")
_YES_OR_NO = {"true", "false", "yes", "no"}
_AGAINST = {"bad", "negative", "down", "n", "f", "\U0001f44e"}
_VERDICTS = {"good", "positive", "up", "y", "t", "\U0001f44d", *_AGAINST}


def refuse_matrix(grid: Grid, roles: Roles, header: list[str] | None) -> None:
    """A row for each user and a column for each item. `header` is given if it lacks one of the ids."""
    top, body = (header, grid) if header else (grid.row(0), grid.keep(slice(1, None)))
    corner, names, labels = top[0], [name for name in top[1:] if name], body.sample(0)
    if len(set(names)) < max(2, len(names)) or not labels or len(set(labels)) < len(labels):
        return
    if header:
        plain = not roles.found_in(names) and all(_numeric(body.sample(n)) for n in range(1, len(names) + 1))
    else:
        unlike = len(labels) > 2 and len(names) > 2 and _numeric(labels, 1) and not _numeric([corner])
        named = corner.isalpha() or "_" in corner or " " in corner
        known = bool(named and corner[2:] and roles.found_in([corner]))
        plain = _numeric(names, 1) and (known or unlike or not corner)
    if plain:
        otherwise = roles.naming(roles.bare[:3]) if header else to_paste("header", False)
        raise GraphrecError(
            f"{grid.source} looks like a wide matrix, with a column for each {roles.ids[1]} "
            f"({listed(names[:3])}, ...). Save it with one row for each {' and '.join(roles.ids)}, as "
            f"pandas' `melt` does. If it is no matrix, pass {otherwise}"
        )


def question_bare_numbers(grid: Grid, roles: Roles, width: int) -> None:
    """Without a header, an index column, adjacency lines and times all look like ratings."""
    first, _, third, *rest = ([*grid.sample(n)] for n in range(width))
    if len(third) < 2 or not all(cell.isdecimal() and len(cell) < 19 for cell in third):
        return
    values, in_order = list(map(int, third)), list(roles.bare[:width])
    if width == 3 and min(values) > 3e8:
        raise _choice(grid, roles, "has times in its third column", [*roles.ids, "time"], in_order)
    if len(set(first)) < len(first) or not _numeric(grid.sample(1), 1):
        return
    no_times = bool(rest) and all(cell.isdecimal() and len(cell) < 5 for cell in rest[0])
    ragged = grid.widths is not None and grid.widths.min() < grid.widths.max()
    counted = len(first) > 2 and any(first == [str(n + s) for n in range(len(first))] for s in (0, 1))
    lists = ("a list of ids on each line", [roles.ids[0], f"{roles.ids[1]}..."])
    index = ("an index column", ["-", *roles.bare[: width - 1]])
    unlike = no_times if rest else max(values) > 10
    if ragged and len(set(values)) > 1 and (no_times or not rest):
        raise _choice(grid, roles, f"may have {lists[0]}", lists[1], in_order)
    if unlike and counted and (rest or len(first) > 4):
        raise _choice(grid, roles, f"may have {index[0]}, or {lists[0]}", index[1], lists[1], in_order)
    if no_times and max(values) > 10:
        raise _choice(grid, roles, f"may have {lists[0]}", lists[1], in_order)


def _choice(grid: Grid, roles: Roles, doubt: str, *orders: list[str]) -> GraphrecError:
    choices = "".join(f"\n  {roles.naming(order)}" for order in orders)
    return GraphrecError(f"{grid.source} has no header, and {doubt}. Say what its columns are:{choices}")


def refuse_lists(grid: Grid, roles: Roles, positions: Mapping[str, int], declared: bool, name: str) -> None:
    """One row for each user, with all their items or trustees in one cell. `name` is that column's."""
    owners, cells = (grid.sample(positions[role]) for role in roles.ids)
    lists = [cell for cell in cells if cell.startswith(LIST_ENTRY)]
    advice = ""
    if not lists and not declared and len(set(owners)) == len(owners):
        lists = _written_lists(
            cells, set(owners if roles is TRUST else ()), bool(re.search("[^s]s$", key(name)))
        )
        naming = {roles.ids[1]: name} if name else roles.bare[: max(positions.values()) + 1]
        advice = f" If that is one id, pass {roles.naming(naming)}"
    if lists:
        row = pc.index(as_text(grid.columns[positions[roles.ids[1]]]), lists[0]).as_py()
        shown = quoted(lists[0].lstrip(LIST_ENTRY).replace(LIST_ENTRY, ", "))
        raise GraphrecError(
            f"{grid.where(grid.lines[row])}: the {roles.ids[1]} {shown} is a list in one cell. Save one row "
            f"for each {' and '.join(roles.ids)}, as pandas' `explode` does.{advice}"
        )


def _written_lists(cells: list[str], owners: set[str], plural: bool) -> list[str]:
    """The cells whose parts are ids elsewhere, or that are lists by their brackets or their column's name."""
    split = {cell: re.split(r"\s*[,;|]\s*", cell) for cell in cells if cell not in owners}
    whole, uses = owners.union(cells), Counter(part for parts in split.values() for part in set(parts))
    return [
        cell
        for cell, parts in split.items()
        if (parts[1:] and all(parts) and (plural or all(p in whole or uses[p] > 1 for p in parts)))
        or re.fullmatch(r"""[\[{](\d+|(["']).*\2|\d+(, ?\d+)+)[\]}]""", cell)
        or (" " in cell and all(p in whole or (plural and p.isdecimal()) for p in cell.split()))
    ]


def names_events(values: set[str]) -> float:
    """The share of these values that are events or verdicts."""
    known = [v for v in values if len(v.split()) < 4 and (kind_of_event(v) or v in _VERDICTS)]
    return len(known) / len(values) if values else 0


def likely_kind(event: str) -> str:
    """What to propose for an unknown event, so that pasting the proposal makes no like of a refund."""
    return "dislike" if event in _AGAINST | _UNDONE else "view" if "cart" in event else "like"


def refuse_withdrawn(
    grid: Grid, roles: Roles, unread: Mapping[int, str], filled: set[str], named: Mapping[str, str]
) -> None:
    """A column such as `deleted_at` or `returned` marks rows that no longer hold."""
    role = "blocked" if roles is TRUST else "event"
    counted = "remove the column." if role in filled else f"pass\n  {roles.naming({**named, role: ''})}"
    for n, name in unread.items():
        if named.get(role) != "" and _TAKEN_BACK.fullmatch(key(name)) and _marks_any(grid, n):
            raise GraphrecError(
                f"{grid.source} has rows that {name!r} takes back, which would count in favour. "
                f"Remove those rows or, to count them, {counted}"
            )


def question_closed(grid: Grid, unread: Mapping[int, str], named: Mapping[str, str]) -> None:
    """As a mere property, a status would leave closed accounts counting, and named to others."""
    for n, name in unread.items():
        by_status = holds_states(name) and few_values(grid, n) & set(CLOSED)
        if by_status or (_CLOSURE.fullmatch(key(name)) and _marks_any(grid, n)):
            ban, count = (USERS.naming({**named, "banned": column}) for column in (name, ""))
            raise GraphrecError(
                f"{grid.source} has accounts that {name!r} marks as closed. For them to count for nothing, "
                f"and be named nowhere, pass\n  {ban}\nTo count them, pass\n  {count}"
            )


def _marks_any(grid: Grid, column: int) -> bool:
    return any(map(is_set, without(as_text(grid.columns[column].unique())).drop_null().to_pylist()))


def question_opinions(
    grid: Grid, roles: Roles, unread: Mapping[int, str], filled: set[str], named: Mapping[str, str]
) -> None:
    """Leaving out a rating, a weight or a status would turn dislikes into likes, and blocks into trust."""
    doubts = [
        (role, name)
        for n, name in unread.items()
        if (role := _possible_role(grid, roles, n, name, filled))
        if not (role == "event" and named.get("rating") == "")
    ]
    if doubts:
        none = {**named, **{role: "" for role, _ in doubts}}
        choices = "".join(f"\n  {roles.naming(none | {role: name})}" for role, name in doubts[:8])
        raise GraphrecError(
            f"{grid.source} would be read without {listed([repr(name) for _, name in doubts])}, which may "
            f"say what a row means. To read it, pass{choices}\nTo leave it out, pass\n  {roles.naming(none)}"
        )


def _possible_role(grid: Grid, roles: Roles, column: int, name: str, filled: set[str]) -> str | None:
    few, typed = few_values(grid, column), key(name) in _TYPES
    valued = _numeric(grid.sample(column)) or (few <= _YES_OR_NO and few & {"false", "no"})
    if valued and roles.value not in filled and not _NOT_VALUES.fullmatch(key(name)) and not _is_time(name):
        return roles.value
    if roles is TRUST:
        mixed = typed and len(few) > 1 and not all(map(is_plain_trust, few))
        return "blocked" if "blocked" not in filled and (mixed or any(map(is_status, few))) else None
    telling = roles.value not in filled or typed or "dislike" in map(kind_of_event, few)
    return (
        "event" if "event" not in filled and telling and (names_events(few) >= 0.5 or few & _UNDONE) else None
    )


def _is_time(name: str) -> bool:
    return bool(RATINGS.candidates("time", [name]))


def few_values(grid: Grid, column: int) -> set[str]:
    """The column's different values in lower case, if they are few."""
    values = as_text(grid.columns[column].unique()).drop_null()
    return {value.lower() for value in values.to_pylist()} if len(values) <= limits.EVENTS else set()


def _numeric(cells: list[str], share: float = 0.8) -> bool:
    return bool(cells) and sum(bool(re.fullmatch(NUMBER, cell[:100])) for cell in cells) >= share * len(cells)
