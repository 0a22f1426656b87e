"""Which database and settings a command gets, and what is refused on the way."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import neo4j
import pytest

import graphrec
from graphrec.graphs import connect as choosing
from graphrec.store.failures import is_too_old
from graphrec.web.server import Server
from tests.serving import GRAPH


def test_an_old_server_is_named_before_any_query(server, cli, monkeypatch):
    monkeypatch.setattr(neo4j.Driver, "get_server_info", lambda _: SimpleNamespace(agent="Neo4j/5.20.0"))
    result = cli("score")
    assert result.code == 1
    assert "is Neo4j/5.20.0" in result.err and "5.26 or later" in result.err
    versions = ("Neo4j/4.4.44", "5.9.0", "Neo4j/5.26.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0", "a proxy")
    assert [version for version in versions if is_too_old(version)] == ["Neo4j/4.4.44", "5.9.0"]


def test_a_database_named_without_an_address_is_not_taken_for_the_local_one(cli):
    result = cli("clean", "--yes", "--database", "shop")
    assert result.code == 2 and "--uri" in result.err


def test_closing_lets_another_threads_query_end_and_refuses_the_next(database):
    own, begun = graphrec.Database.open(database.address, database.settings), threading.Event()

    def slow(tx):
        begun.set()
        time.sleep(0.2)
        return tx.raw.run("RETURN 1").value()

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(own.reading, slow)
        assert begun.wait(60)
        own.close()
        assert reading.result() == [1]
    with pytest.raises(graphrec.GraphrecError):
        own.read("runs/beat")


def test_the_demo_reads_what_tune_saved_for_it(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHREC_HOME", str(tmp_path))
    monkeypatch.setattr(choosing, "_connect_local", lambda _, settings: settings)
    saved = graphrec.connect(demo=True).path
    saved.parent.mkdir()
    saved.write_text("[methods.katz]\nk = 7\n")
    assert graphrec.connect(demo=True).methods == {"katz": {"k": 7}}


def test_a_load_into_the_demo_takes_no_kind_from_your_own_settings(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHREC_HOME", str(tmp_path))
    (tmp_path / "graphrec.toml").write_text("not even TOML")
    result = cli("load", "--demo", "--ratings", "absent.csv")
    assert result.code and "absent.csv" in result.err


@pytest.mark.parametrize("label, flag, value", [("User", "private", "yes"), ("Item", "hidden", 1.0)])
def test_an_unclear_flag_counts_as_set(database, cypher, label, flag, value):
    cypher("CREATE (:User {id: 'a'})-[:TRUSTS]->(:User {id: 'b'})-[:RATED]->(:Item {id: 'x'})")
    assert len(graphrec.recommend("a", graph=database, method="katz")) == 1
    cypher(f"MATCH (n:{label}) SET n.{flag} = $value", value=value)
    assert graphrec.recommend("a", graph=database, method="katz").empty


def test_serve_is_a_function_that_takes_the_applications_driver(database, cypher, monkeypatch):
    cypher(GRAPH)
    answers, run = [], Server.run

    def run_for_one_request(server, sockets):
        thread = threading.Thread(target=run, args=(server, sockets))
        thread.start()
        try:
            answers.append(httpx.get(f"{server.url}/recommendations?user=me", timeout=60, trust_env=False))
        finally:
            server.should_exit = True
            thread.join()

    monkeypatch.setattr(Server, "run", run_for_one_request)
    graphrec.serve(graph=graphrec.connect(database.driver), port=0, methods=["popular"], refresh=0)
    assert answers[0].json()[0]["item"] == "film"
    assert cypher("RETURN 1 AS open") == [{"open": 1}]


def test_a_graphs_own_similar_to_edges_can_be_its_trust(cypher, cli, tmp_path):
    cypher(GRAPH.replace("TRUSTS", "SIMILAR_TO"))
    (tmp_path / "graphrec.toml").write_text('[trust]\ntype = "SIMILAR_TO"\n[results]\nsimilar = "NEAR"\n')
    assert cli("score", "-m", "trust").code == 0
    assert cypher("MATCH (:User {id: 'me'})-[:NEAR]->(v) RETURN v.id AS id") == [{"id": "ana"}]
