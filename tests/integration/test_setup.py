"""`init` and `check` on a graph with a model of its own."""

import json
from pathlib import Path

import pytest

import graphrec
from graphrec.commands.guess import guess_schema
from graphrec.graphs.database import Database
from graphrec.schema import Items, Relation, Schema, Users
from graphrec.settings import Address, read_settings
from graphrec.store.inspect import Label, Link, Survey
from tests import shop

FILE = Path("graphrec.toml")


@pytest.fixture
def a_shop(cypher):
    shop.build(cypher)


def findings(cli, status):
    result = cli("check", "--format", "json")
    found = [each for each in json.loads(result.out)["findings"] if each["status"] == status]
    return result.code, " ".join(f"{each['message']} {each['remedy']}" for each in found)


def test_init_proposes_a_mapping_that_passes_check(a_shop, cli):
    assert cli("init", "--print").code == 0
    assert not FILE.exists()
    assert cli("init").code == 0
    schema = read_settings().schema
    assert schema.users == Users("Shop Customer", "customer id", "fullName", "isPrivate")
    assert schema.items == Items("Product", "sku", "name", "discontinued")
    assert {(r.type, r.direction) for r in schema.trust} == {("FOLLOWS", "out"), ("FRIEND-OF", "both")}
    assert (
        Relation("REVIEWED`BY", "in", value="stars", time="at", kind="stars", threshold=3) in schema.ratings
    )
    assert {relation.type for relation in schema.ratings} == {"BOUGHT", "REVIEWED`BY"}
    assert schema.blocks == (Relation("MUTED"),)
    code, problems = findings(cli, "problem")  # The shop has one star on every purchase.
    assert code == 1 and problems.startswith("BOUGHT has the kind stars") and "likes (0%)" in problems
    FILE.write_text(FILE.read_text().replace("threshold = 3.0", "threshold = 1", 1))
    assert findings(cli, "problem") == (0, "")


def test_init_replaces_a_file_only_when_asked_and_writes_no_password(a_shop, cli, database, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", database.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", database.address.password)
    FILE.write_text("like_threshold = 2\n")
    refused = cli("init")
    assert (refused.code, FILE.read_text()) == (1, "like_threshold = 2\n")
    assert "--force" in refused.err
    forced = cli("init", "--force")
    assert read_settings().address == Address(database.address.uri)
    assert database.address.password not in FILE.read_text() + forced.out + forced.err


def test_init_keeps_rules_that_its_sample_does_not_show(cypher, monkeypatch):
    monkeypatch.setattr("graphrec.store.inspect.SAMPLE", 1)
    cypher("CREATE (a:User {id: 'a'})-[:RATED]->(:Item {id: 'x'})")
    cypher("MATCH (a:User) CREATE (a)-[:TRUSTS]->(:User {id: 'b', isPrivate: true})")
    schema = graphrec.init(None).schema
    assert (schema.users.private, schema.trust) == ("isPrivate", Schema().trust)


def test_init_finds_flags_however_they_are_spelt():
    person = {"id": ["a"], "allowPrivateMail": [True], "is_private": [1], "isBanned": ["no"]}
    thing = {"id": ["x"], "hiddenNote": ["text"], "hiddenNow": ["Y"]}
    labels = {"User": Label("User", 1, 1, person), "Item": Label("Item", 1, 1, thing)}
    schema = guess_schema(Survey(labels, [Link("RATED", "User", "Item", 1, {})], {}, [])).schema
    assert (schema.users.private, schema.users.banned) == ("is_private", "isBanned")
    assert schema.items.hidden == "hiddenNow"


def test_init_takes_no_measure_for_an_id_a_value_or_a_time(cypher, caplog):
    cypher("""
        UNWIND range(1, 5) AS n
        CREATE (u:Listener {age: 20 + n, email: 'e' + n}), (t:Track {durationMs: 1000 + n, isrc: 'US' + n}),
               (u)-[:PLAYED {plays: n, listenTime: 90 * n, firstAt: 1600000000, lastAt: 1700000000}]->(t),
               (u)-[:BOUGHT {orderValue: 9.5 * n, quantity: n, dwellTime: 30}]->(t),
               (u)-[:FOLLOWS {since: '2024-02-03'}]->(u)
    """)
    schema = graphrec.init(None).schema
    assert (schema.users.id, schema.items.id) == ("email", "isrc")
    assert "Listener is plainly its id" in caplog.text and "Track" not in caplog.text
    assert {r.type: (r.value, r.time) for r in (*schema.ratings, *schema.trust)} == {
        "PLAYED": ("plays", "lastAt"),
        "BOUGHT": ("quantity", None),
        "FOLLOWS": (None, "since"),
    }


def test_a_list_that_is_asked_for_before_init_leads_to_init(cli, cypher):
    cypher("CREATE (:Listener {id: 7})-[:PLAYED]->(:Track {id: 1})")
    assert "graphrec init" in cli("recommend", "7").err


def test_init_on_an_empty_database_writes_nothing(database, cli):
    assert cli("init").code == 1
    assert not FILE.exists()
    assert cli("check").code == 1


def test_check_counts_and_offers_the_missing_index(a_shop, cli, cypher):
    FILE.write_text(shop.MAPPING)
    report = cli("check", "--format", "json").json
    assert report["counts"] == {
        "users": shop.CUSTOMERS,
        "items": shop.PRODUCTS,
        "ratings": len(shop.BOUGHT) + 9 + len(shop.REVIEWS),
        "trusts": len(shop.FOLLOWS) + 9 + len(shop.FRIENDS),
        "edges_to_write": shop.CUSTOMERS * 30,
    }
    [warning] = [each for each in report["findings"] if each["status"] != "ok"]
    cypher(warning["remedy"].removeprefix("Run: "))
    assert findings(cli, "warning") == (0, "")
    assert not cypher("MATCH (run:GraphrecRun) RETURN run")


@pytest.mark.parametrize(
    ("right", "wrong", "hint"),
    [
        ('"FOLLOWS"', '"FOLOWS"', "Did you mean 'FOLLOWS'"),
        ('"Product"', '"Products"', "Did you mean 'Product'"),
        ('"customer id"', '"customer idd"', "Did you mean 'customer id'"),
        ('"isPrivate"', '"is_private"', "Did you mean 'isPrivate'"),
        ('"stars"', '"star"', "Did you mean 'stars'"),
    ],
)
def test_a_misspelt_name_is_refused_with_the_nearest(a_shop, cli, right, wrong, hint):
    FILE.write_text(shop.MAPPING.replace(right, wrong))
    code, problems = findings(cli, "problem")
    assert code == 1
    assert hint in problems
    for command in (["recommend", 5], ["score"]):
        result = cli(*command, "--method", "katz")
        assert result.code == 1
        assert hint in result.err


def test_check_reports_bad_data(a_shop, cli, cypher):
    FILE.write_text(shop.MAPPING.replace('type = "BOUGHT"', 'type = "BOUGHT"\ndirection = "in"'))
    cypher("CREATE (:Product), (:`Shop Customer` {`customer id`: '7'})")
    cypher("MATCH ()-[r:`REVIEWED``BY`]->() WITH r LIMIT 1 SET r.stars = 'superb'")
    code, problems = findings(cli, "problem")
    assert code == 1
    for cause in ("missing on 1 Product", "such as '7'", "'superb'", "BOUGHT"):
        assert cause in problems


def test_check_notices_trust_that_shares_nobody_with_the_ratings(cli, cypher):
    cypher(
        "CREATE (:User {id: 'u1'})-[:TRUSTS]->(:User {id: 'u2'}), "
        "(:User {id: '1'})-[:RATED]->(:Item {id: 'x'})"
    )
    code, problems = findings(cli, "problem")
    assert code == 1
    assert "Nobody in the trust network has rated" in problems


def test_check_notices_that_it_cannot_write(a_shop, database, monkeypatch):
    monkeypatch.setattr(Database, "writing", Database.reading)  # The server refuses writes in these.
    FILE.write_text(shop.MAPPING)
    report = graphrec.check(graph=graphrec.connect(database.driver))
    assert report.ok
    assert [each.status for each in report.findings if each.check == "rights"] == ["warning"]
