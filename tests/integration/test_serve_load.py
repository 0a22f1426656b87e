"""The server under many clients, stalled clients, several workers, and a database that changes."""

import os
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

import graphrec
from graphrec.datasets.synthetic import generate
from graphrec.graphs.generation import Wanted
from graphrec.recommender.query import Query
from graphrec.store.lookup import StoredMetadata
from graphrec.web import mapped
from graphrec.web.access import Access
from graphrec.web.builder import build_elsewhere
from tests.integration.test_serve import answer, eventually, items
from tests.serving import GRAPH, TOKEN, served

DATA = generate(120, seed=4)
USERS = DATA.user_ids.tolist()


@pytest.fixture
def graph(database, cypher):
    cypher(GRAPH)
    return database


@pytest.mark.parametrize("method", ["auto", "katz", "diffusion"])
def test_a_batch_gives_each_user_their_own_live_list(database, cypher, method):
    graphrec.load(DATA, graph=database)
    model = graphrec.HeldGraph(database, method).recommender()
    queries = [Query(user=user, top=1 + n % 12) for n, user in enumerate([*USERS[:40], USERS[0], "new"])]
    queries.append(Query(user=USERS[1], exclude=[model.recommend(USERS[1])["item"][0]]))

    def agree():
        *lists, new, excluding = model.many_item_rows(queries)
        assert [*lists, excluding] == [model.item_rows(query) for query in (*queries[:-2], queries[-1])]
        return lists, new

    before, new = agree()
    assert isinstance(new, graphrec.UnknownIdError)
    cypher("CREATE (:Unrelated)")  # From here on, everyone's edges are read from the database.
    assert agree()[0] == before

    cypher("MATCH (i:Item) WHERE i.id IN $ids SET i.hidden = true", ids=[row["item"] for row in before[11]])
    cypher(
        "MATCH (u:User {id: $id}) SET u.private = true CREATE (:User {id: 'new'})-[:TRUSTS]->(u)", id=USERS[3]
    )
    cypher(
        "MATCH (u:User {id: $id}) MATCH (i:Item {id: $item}) CREATE (u)-[:RATED {rating: 1}]->(i)",
        id=USERS[5],
        item=before[5][0]["item"],
    )
    after, new = agree()
    assert (len(new), len(after[11])) == (6, 12)
    assert not {row["item"] for row in before[11]} & {row["item"] for rows in after for row in rows}
    assert before[5][0]["item"] not in [row["item"] for row in after[5]]


def test_concurrent_clients_each_get_their_own_list(database):
    graphrec.load(DATA, graph=database)
    expected = graphrec.recommend_all(graph=database, method="katz").groupby("user")["item"].agg(list)
    with served(database) as client, ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda user: items(client, user=user), USERS)) == expected[USERS].tolist()


def test_past_its_capacity_the_server_refuses_at_once(graph, monkeypatch):
    monkeypatch.setattr("graphrec.web.service.MOST_PLAIN_LISTS", 1)
    with served(graph) as client, ThreadPoolExecutor(1) as pool:
        inside, release, many = threading.Event(), threading.Event(), graphrec.Recommender.many_item_rows
        monkeypatch.setattr(
            graphrec.Recommender,
            "many_item_rows",
            lambda *given: inside.set() or (release.wait() and many(*given)),
        )
        first = pool.submit(items, client, user="me")
        inside.wait()
        refused = client.get("/recommendations?user=me")
        release.set()
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert "capacity" in refused.json()["detail"]
        assert first.result() == items(client, user="me")


def test_stalled_clients_are_dropped(graph, monkeypatch):
    monkeypatch.setattr("graphrec.web.connections.STALL_SECONDS", 0.5)
    head = b"POST /recommendations HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n"
    with served(graph) as client:
        stalled = [socket.create_connection(("127.0.0.1", client.base_url.port), 30) for _ in range(4)]
        for connection, sent in zip(stalled, (b"", b"\r\n", head, head + b"\r\n{"), strict=True):
            connection.sendall(sent)
        for connection in stalled:
            with connection:
                assert connection.recv(1) == b""
        assert items(client, user="me")


def test_health_fails_while_refreshes_do_and_one_bad_value_stops_none(graph, cypher, monkeypatch):
    def failing(*_):
        raise graphrec.GraphrecError("No room.")

    with served(graph, refresh=0.05) as client:
        with monkeypatch.context() as patch:
            patch.setattr("graphrec.web.refresher.build_elsewhere", failing)
            patch.setattr("graphrec.web.refresher.GRACE_SECONDS", -1e6)
            eventually(lambda: client.get("/health").status_code == 503)
            cypher(
                "MATCH (u:User {id: 'me'}) MATCH (i:Item {id: 'poem'}) "
                "CREATE (u)-[:RATED {rating: 'five'}]->(i)"
            )
            cypher("MATCH (u:User {id: 'ana'}) CREATE (u)-[:RATED {rating: 5}]->(:Item {id: 'play'})")
            eventually(lambda: 'graphrec_refreshes_total{outcome="failed"}' in client.get("/metrics").text)
            assert "refreshes fail" in client.get("/health").json()["detail"]
            assert "play" not in items(client, user="me")
        eventually(lambda: client.get("/health").status_code == 200)
        assert "play" in items(client, user="me")


def test_a_refresh_that_fails_at_its_last_step_is_done_again(graph, cypher, monkeypatch):
    faults = [graphrec.GraphrecError("The database went away.")]

    def warm_up(*_):
        if faults:
            raise faults.pop()

    with served(graph, refresh=0.05) as client:
        monkeypatch.setattr("graphrec.web.service.warm_up", warm_up)
        cypher("MATCH (u:User {id: 'ana'}) CREATE (u)-[:RATED {rating: 5}]->(:Item {id: 'play'})")
        eventually(lambda: "play" in items(client, user="me"))
        assert not faults


def test_removing_the_default_run_fails_refreshes_before_they_read_the_graph(graph):
    graphrec.score(graph=graph, method="trust", name="near")
    with served(graph, methods=[]) as client:
        graphrec.clean(names="near", graph=graph)
        with pytest.raises(graphrec.GraphrecError, match=r"'near'.*has been removed"):
            client.service.wanted()
        assert "film" in items(client, user="me")
        graphrec.score(graph=graph, method="trust", name="near")
        assert client.service.wanted()[0].method == "near"


def test_a_refresh_takes_a_large_learned_state_and_leaves_the_server_nothing_to_build(graph):
    overdue = threading.Event()
    (timer := threading.Timer(120, overdue.set)).start()
    with build_elsewhere(graph, [Wanted("katz", learned={"state": "x" * 1_000_000})], overdue) as file:
        timer.cancel()
        [(_, model)] = mapped.load(file.fileno()).models
    assert {"starters", "related"} <= vars(model).keys()


def test_titles_are_read_ahead_until_the_next_commit(graph, cypher, monkeypatch):
    with served(graph) as client:
        with monkeypatch.context() as patch:
            patch.setattr(StoredMetadata, "items", None)  # No list may look an item up.
            assert answer(client, "/recommendations", user="me")[0]["title"] == "FILM"
        cypher("MATCH (i:Item {id: 'film'}) SET i.title = 'Renamed'")
        assert answer(client, "/recommendations", user="me")[0]["title"] == "Renamed"


def test_a_run_stored_while_serving_is_served(graph):
    with served(graph, methods=[]) as client:
        assert client.get("/recommendations?user=me&method=new").status_code == 400
        graphrec.score(graph=graph, method="trust", name="new", top=20)
        assert answer(client, "/recommendations", user="me", method="new", top=1)[0]["score"] == 1
        assert answer(client, "/explanation", user="me", item="film", method="new")["cut"] == 20


def test_workers_share_the_socket_the_refresh_and_the_metrics(graph, cypher):
    with served(graph, workers=2, refresh=0.2) as client:

        def workers():
            return set(
                re.findall(
                    r'graphrec_graph_size{kind="items",worker="(\d)"} (\d)', client.get("/metrics").text
                )
            )

        eventually(lambda: workers() == {("0", "5"), ("1", "5")})
        cypher("MATCH (u:User {id: 'ana'}) CREATE (u)-[:RATED {rating: 5}]->(:Item {id: 'play'})")
        eventually(lambda: workers() == {("0", "6"), ("1", "6")})
        with ThreadPoolExecutor(8) as pool:
            url = client.base_url.join("/recommendations?user=me")
            assert all(
                "play" in each.text for each in pool.map(lambda _: httpx.get(url, trust_env=False), range(24))
            )
        [worker] = [
            child
            for child in psutil.Process(os.getpid()).children()
            if "spawn_main" in " ".join(child.cmdline())
        ]
    assert not worker.is_running()


def test_a_session_holds_on_every_server_with_the_token_until_it_ends(monkeypatch):
    one, same, other = Access(token=TOKEN), Access(token=TOKEN), Access(token=TOKEN + "2")
    session = one.new_session()
    assert same.admits("", session) and same.cookie == one.cookie != other.cookie
    assert not other.admits("", session) and not one.admits("", "9" + session)
    monkeypatch.setattr("graphrec.web.access.SESSION_SECONDS", -1)
    assert not one.admits("", one.new_session())
