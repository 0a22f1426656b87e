"""Gives each column of a table its role, by its header or by its order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphrec.core.cells import filled
from graphrec.core.text import counted
from graphrec.datasets import doubts
from graphrec.datasets.choosing import choose_columns, which
from graphrec.datasets.header import listed, refuse_other_table
from graphrec.datasets.roles import RATINGS, TRUST, USERS, holds_edges, key, property_name
from graphrec.datasets.table import LEFT_OUT, Table
from graphrec.errors import GraphrecError, option
from graphrec.progress import log


def name_columns(table: Table, others: Sequence[Table] = ()) -> Table:
    """The table with its columns' roles. It takes its ids from the columns that it shares with `others`."""
    grid, roles, header = table.grid, table.roles, table.header
    if not len(grid):
        return table
    if (
        header is None
        or table.in_order
        or (table.options.header and not table.named and not roles.fits(header))
    ):
        table = _by_order(table)
    else:
        width = max((n + 1 for n, name in enumerate(header) if name), default=0)
        table = replace(table, positions=_by_header(table, header, others), width=width)
    if roles.value:
        declared = bool(table.in_order) or roles.ids[1] in table.named
        doubts.refuse_lists(grid, roles, table.positions, declared, table.name_of(roles.ids[1]))
    if roles is TRUST and key(table.name_of("trustee")).startswith(("block", "mute")):
        log.info(f"{grid.source}: every row is a block.")
        return table.with_column("blocked", "true")
    return table


def _by_order(table: Table) -> Table:
    grid, roles, names = table.grid, table.roles, table.in_order or list(table.roles.bare)
    reach = np.zeros(len(grid), np.int16)
    for n, cells in enumerate(grid.columns):
        reach[filled(cells)] = n + 1
    usual, widest = int(np.bincount(reach).argmax()), int(reach.max())
    if widest <= max(map(names.index, roles.ids)):
        raise GraphrecError(
            f"{grid.source} has only {counted(widest, 'column')}, so {' and '.join(roles.ids)} "
            f"cannot be read. If there are more, name what separates them with {option('delimiter')}."
        )
    if not table.in_order:
        if roles.value and table.options.header is None:
            doubts.refuse_matrix(grid, roles, None)
        if usual > len(names):
            example = roles.naming([*names, *["-"] * (usual - len(names))][:12])
            lists = f"\nIf each line is a list of ids, pass {roles.naming([names[0], f'{names[1]}...'])}"
            raise GraphrecError(
                f"{grid.source} has {usual} columns and no header that graphrec knows. Give the columns' "
                f"names in order, with - for one to leave out, as in {example}{lists * bool(roles.value)}"
            )
        if roles in (RATINGS, TRUST) and widest > 2 and not table.named:
            doubts.question_bare_numbers(grid, roles, min(widest, len(names)))
        if roles.value and grid.widths is not None:  # A stray decimal comma must not make a time.
            names = names[: max(2 + (roles is not RATINGS), usual, int(np.bincount(grid.widths).argmax()))]
    positions = {
        name: n
        for n, name in enumerate(names[:widest])
        if name not in LEFT_OUT and table.named.get(name) != ""
    }
    if not table.in_order:
        log.info(f"{grid.source}: the columns were read in order, as {', '.join(positions)}.")
    return replace(table, positions=positions, width=None if table.in_order else len(names))


def _by_header(table: Table, header: list[str], others: Sequence[Table]) -> dict[str, int]:
    grid, roles, named = table.grid, table.roles, table.named
    found = choose_columns(table, others)
    spelt = [property_name(name) for name in header]
    unread = {n: name for n, name in enumerate(header) if spelt[n] and n not in found.values()}
    missing = [role for role in roles.ids if role not in found]
    if missing or (not roles.value and not named and roles.bare[1] not in found and holds_edges(header)):
        refuse_other_table(grid, roles, header)
    if missing:
        if roles.value and not named:
            doubts.refuse_matrix(grid, roles, header)
        spare = [*unread.values()]
        choices = [dict(zip(missing, spare[n:], strict=False)) for n in range(len(spare) - len(missing) + 1)]
        problem = f"has no column that graphrec knows as {' or '.join(missing)}, among {listed(header)}"
        raise which(table, problem, choices or [dict.fromkeys(missing, "COLUMN")])
    if roles is RATINGS and "event" not in found:
        typed = [n for n, name in unread.items() if key(name) in ("type", "kind")]
        if typed and doubts.names_events(doubts.few_values(grid, typed[0])) == 1:
            found["event"] = typed[0]
            del unread[typed[0]]
    if roles in (RATINGS, TRUST):
        doubts.refuse_withdrawn(grid, roles, unread, set(found), named)
        doubts.question_opinions(grid, roles, unread, set(found), named)
    elif roles is USERS and "banned" not in found:
        doubts.question_closed(grid, unread, named)
    positions = {role: n for role, n in found.items() if n >= 0}
    for n in [*positions.values(), *([] if roles.value else unread)]:
        if spelt.count(spelt[n]) > 1:
            raise GraphrecError(f"{grid.source} has two columns called {header[n]!r}. Rename or remove one.")
    notes = [
        f"{header[n]!r} is the {role}"
        for role, n in positions.items()
        if role not in named and not key(header[n]).startswith(role)
    ]
    if not roles.value:
        positions |= {f"file_{spelt[n]}" if spelt[n] in found else spelt[n]: n for n in unread}
        positions = dict(sorted(positions.items(), key=lambda pair: pair[1]))
    elif unread:
        notes.append(f"not read: {listed(list(unread.values()))}")
    if notes:
        log.info(f"{grid.source}: {'; '.join(notes)}.")
    return positions
