"""Checks that a database and its mapping are fit for graphrec."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from graphrec.commands.check_meaning import meaning_findings
from graphrec.commands.finding import Finding
from graphrec.core.values import read_numbers
from graphrec.errors import GraphrecError, UnavailableError, did_you_mean, option
from graphrec.graphs.connect import connected
from graphrec.graphs.database import Database
from graphrec.schema import Items, Relation, Schema, Users
from graphrec.store import inspect
from graphrec.store.diagnosis import check_names
from graphrec.store.extract import extract_graph
from graphrec.store.failures import UPGRADE, is_too_old
from graphrec.store.nodes import Kind, all_nodes
from graphrec.store.roles import missing_privileges


@dataclass(frozen=True)
class CheckReport:
    """What `check` found. `counts` has the graph's size, and the most edges that `score` would write."""

    findings: tuple[Finding, ...]
    counts: dict[str, int]

    @property
    def ok(self) -> bool:
        return all(finding.status != "problem" for finding in self.findings)


def check(*, graph: Database | None = None, top: int = 10, similar: int = 20) -> CheckReport:
    """Look for what would stop graphrec or mislead it, and give each problem's remedy. Changes nothing.

    Args:
        graph: From `connect`. By default, the configured database.
        top: The items for each user, for the estimate of what `score` would write.
        similar: The neighbours for each user, likewise.

    Example:
        for finding in graphrec.check().findings:
            print(finding)
    """
    with connected(graph) as db:
        checker = _Checker(db)
        return CheckReport(tuple(checker.findings(top, similar)), checker.counts)


def _caught(name: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    """The findings, with the error that would stop `score` as one more. Its message holds the remedy."""
    try:
        yield from findings
    except UnavailableError:
        raise
    except GraphrecError as error:
        yield Finding(name, "problem", str(error))


class _Checker:
    def __init__(self, db: Database) -> None:
        self.db, self.schema, self.file = db, db.stored_schema(), db.settings.path
        self.counts = {"users": 0, "items": 0, "ratings": 0, "trusts": 0, "edges_to_write": 0}

    def findings(self, top: int, similar: int) -> Iterator[Finding]:
        db, counts = self.db, self.counts
        yield Finding(
            "connection", "ok", f"Logged in at {db.address.uri}." if db.address.uri else "Logged in."
        )
        yield (version := self._version())
        if version.status == "problem":
            return
        yield self._rights()
        yield from (shape := list(self._shape()))
        if not (counts["users"] and counts["items"]):
            return
        if all(finding.status != "problem" for finding in shape):
            yield from _caught("likes", self._meaning())
        users, items = counts["users"], counts["items"]
        most = counts["edges_to_write"] = users * (min(top, items) + min(similar, users - 1))
        message = f"`score` would write at most {most:,} edges. Its {option('dry_run')} counts them."
        yield Finding("score", "ok", message)

    def _shape(self) -> Iterator[Finding]:
        yield from _caught("mapping", self._names())
        yield from _caught("ids", self._nodes("user", self.schema.users))
        yield from _caught("ids", self._nodes("item", self.schema.items))
        if self.counts["users"] and self.counts["items"]:
            for table in ("ratings", "trust"):
                for relation in getattr(self.schema, table):
                    yield from _caught(table, self._edges(table, relation))
            yield from self._signal()

    def _meaning(self) -> Iterator[Finding]:
        yield from meaning_findings(extract_graph(self.db), self.db.settings)

    def _version(self) -> Finding:
        [(version, edition)] = self.db.read("inspect/server")
        server = f"Neo4j {version}, {edition} edition."
        if is_too_old(version):
            return Finding("version", "problem", server, UPGRADE)
        return Finding("version", "ok", server)

    def _rights(self) -> Finding:
        if not inspect.can_write(self.db):
            remedy = "Reading commands work. `score`, `load` and `clean` need the role `publisher`, or more."
            return Finding("rights", "warning", "This login cannot write.", remedy)
        if missing := missing_privileges(self.db):
            remedy = "A first `score` needs the role `publisher`, and a first `load` the role `architect`."
            return Finding("rights", "warning", f"This login may not {', '.join(missing)}.", remedy)
        return Finding("rights", "ok", "This login may read and write.")

    def _names(self) -> Iterator[Finding]:
        check_names(self.db)
        source = f"the mapping in {self.file}" if self.db.settings.schema != Schema() else "the default model"
        yield Finding("mapping", "ok", f"Using {source}.")

    def _nodes(self, kind: Kind, mapped: Users | Items) -> Iterator[Finding]:
        table, label, key = f"{kind}s", mapped.label, mapped.id
        nodes = all_nodes(self.db, kind)
        self.counts[table] = len(nodes)
        if not (len(nodes) or nodes.missing or nodes.repeated):
            remedy = "`graphrec init` maps your own labels, and `graphrec load` reads files."
            yield Finding(table, "problem", f"No node has the label {label!r}.", remedy)
            return
        other = f"or name another property as `id` under [{table}] in {self.file}."
        if len(nodes):
            yield Finding(table, "ok", f"{len(nodes):,} {label} nodes with an id of their own.")
        if nodes.missing:
            hint = "" if len(nodes) else did_you_mean(key, inspect.sample_label(self.db, label).values)
            message = (
                f"The id {key!r} is missing on {nodes.missing:,} {label} node(s), which are left out.{hint}"
            )
            yield Finding("ids", "problem", message, f"Give each one an id, {other}")
        if nodes.repeated:
            message = (
                f"{len(nodes.repeated):,} value(s) of {key!r}, such as {nodes.repeated[0]!r}, are repeated "
                f"on several {label} nodes, which are left out."
            )
            yield Finding("ids", "problem", message, f"Merge those nodes, {other}")
        if len(nodes) and (label, key) not in inspect.indexes(self.db):
            message = f"No index covers {key!r} of {label}, so each look-up reads every such node."
            yield Finding("indexes", "warning", message, f"Run: {inspect.index_statement(label, key)}")

    def _edges(self, table: str, relation: Relation) -> Iterator[Finding]:
        alone = replace(self.schema, **{table: (relation,)})  # type: ignore[arg-type]
        [found] = self.db.read(f"inspect/{table}", alone)
        self.counts["trusts" if table == "trust" else table] += found["edges"]
        name, value = relation.type, relation.value
        if not found["edges"]:
            for link in inspect.sample_type(self.db, name)[:1]:
                wanted = self.schema.users if table == "trust" else self.schema.items
                message = (
                    f"No {name} edge leads from {self.schema.users.label} to {wanted.label}: "
                    f"they lead from {link.start} to {link.end}."
                )
                yield Finding(
                    table, "problem", message, f"Correct its direction or the labels in {self.file}."
                )
            return
        yield Finding(table, "ok", f"{found['edges']:,} {name} edges.")
        if bad := read_numbers(found["odd"])[1]:
            message = (
                f"{name}.{value} holds {found['odd'][bad[0]]!r:.60}, which is not a number, and is left out."
            )
            yield Finding(table, "problem", message, f"Correct it, or name another `value` in {self.file}.")
        own = {each.type for each in getattr(self.db.settings.schema, table)} - {"RATED", "TRUSTS"}
        if value and not found["valued"] and relation.type in own:
            hint = did_you_mean(value, inspect.sample_type(self.db, name)[0].values)
            message = f"No {name} edge has the property {value!r}, so all of them count in favour.{hint}"
            yield Finding(
                table, "problem" if hint else "warning", message, f"Correct its value in {self.file}."
            )

    def _signal(self) -> Iterator[Finding]:
        remedy = f"Map its type in {self.file}, or add it with `graphrec load`."
        if not self.counts["ratings"]:
            yield Finding("ratings", "problem", "No rating was found, so nothing can be recommended.", remedy)
        elif not self.counts["trusts"]:
            yield Finding("trust", "warning", "No trust was found, so newcomers get popular items.", remedy)
        elif not self.db.read("inspect/overlap")[0]["found"]:
            message = "Nobody in the trust network has rated anything, so trust cannot lead to an item."
            yield Finding("trust", "problem", message, "Check that trust and ratings spell users' ids alike.")
