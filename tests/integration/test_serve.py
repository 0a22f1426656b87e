"""The HTTP API, over a real socket and on a real Neo4j."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import graphrec
from graphrec.datasets.synthetic import generate
from graphrec.web.server import serving
from tests import shop
from tests.proxy import Proxy
from tests.serving import GRAPH, ODD_ID, TOKEN, served


@pytest.fixture
def graph(database, cypher):
    cypher(GRAPH)
    return database


@pytest.fixture
def client(graph):
    with served(graph) as client:
        yield client


def answer(client, path, **parameters):
    response = client.get(path, params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def items(client, **parameters):
    return [row["item"] for row in answer(client, "/recommendations", **parameters)]


def people(client, path, **parameters):
    return [row["user"] for row in answer(client, path, **parameters)]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_lists_equal_the_librarys(client, graph):
    for path, function in [
        ("/recommendations", graphrec.recommend),
        ("/similar", graphrec.similar),
        ("/suggestions", graphrec.suggest),
    ]:
        expected = function("me", graph=graph, method="katz").to_dict("records")
        assert expected
        assert answer(client, path, user="me") == [pytest.approx(row) for row in expected]
    assert {row["source"] for row in answer(client, "/recommendations", user="me", method="POPULAR")} == {
        "popular"
    }
    assert items(client, user=ODD_ID, top=1) == ["song"]
    assert people(client, "/users", q="odd") == [ODD_ID]


def test_reasons_equal_the_librarys(client, graph):
    for path, asked, report in [
        ("/explanation", {"item": "film"}, graphrec.explain("me", "film", graph=graph, method="katz")),
        ("/paths", {"other": "ben"}, graphrec.paths("me", "ben", graph=graph, method="katz")),
        ("/paths", {}, graphrec.paths("me", graph=graph, method="katz")),
    ]:
        given = answer(client, path, user="me", **asked)
        assert given | {"link": report.link} == report.as_dict()
        assert sum(part["contribution"] for part in given["parts"]) == pytest.approx(given["score"])
    assert answer(client, "/explanation", user="me", item="film", exclude="film")["reason"] == "excluded"


def test_rules_and_sign_up(client):
    assert items(client, user="me", top=2, exclude=["film", "show"]) == ["book", "song"]
    assert items(client, user="me", filter=["category=paper", "category=sound"])[:2] == ["book", "song"]
    assert items(client, trusts="cy", top=1) == ["song"]
    assert set(items(client, trusts="ana", likes="film", top=2)) == {"show", "book"}
    posted = client.post(
        "/recommendations", json={"user": "me", "top": 1, "exclude": ["film", "book", *range(5000)]}
    )
    assert [row["item"] for row in posted.json()] == ["show"]


def test_own_edges_and_rules_are_read_fresh(client, cypher):
    cypher("MATCH (v:User {id: 'cy'}) CREATE (:User {id: 'new'})-[:TRUSTS]->(v)")
    [first] = answer(client, "/recommendations", user="new", top=1)
    assert (first["item"], first["source"]) == ("song", "trust")
    assert "Cy</bdi></a> rated it 5" in client.get("/explore?user=new&show=item:song").text

    cypher("MATCH (u:User {id: 'me'}), (i:Item {id: 'film'}) CREATE (u)-[:RATED {rating: 1}]->(i)")
    cypher("MATCH (i:Item {id: 'show'}) SET i.hidden = true")
    assert items(client, user="me", top=2) == ["book", "song"]

    cypher("MATCH (u:User {id: 'ana'}) SET u.private = true")
    cypher("MATCH (u:User {id: 'me'}), (v:User {id: 'ben'}) CREATE (u)-[:BLOCKS]->(v)")
    assert people(client, "/similar", user="me") == people(client, "/users", q="ana") == []
    for path in ("/explore?user=me", "/explanation?user=me&item=film", "/paths?user=me"):
        response = client.get(path)
        assert response.status_code == 200
        assert not re.search(r"\b(ana|ben)\b", response.text, re.IGNORECASE)
    assert client.get("/paths?user=me&other=ana").status_code == 400


def test_others_edges_arrive_with_the_refresh_and_no_request_fails_meanwhile(graph, cypher):
    with served(graph, refresh=0.05) as client:
        cypher("MATCH (u:User {id: 'ana'}) CREATE (u)-[:RATED {rating: 5}]->(:Item {id: 'play'})")
        eventually(lambda: "play" in items(client, user="me"))
        eventually(lambda: 'graphrec_refreshes_total{outcome="ok"}' in client.get("/metrics").text)


def test_wrong_requests_get_a_status_and_a_cause(client):
    for path, status, cause in [
        ("/recommendations?user=nobody", 404, "No user has the id 'nobody'"),
        ("/recommendations?trusts=nobody", 404, "'nobody'"),
        ("/explanation?user=me&item=nothing", 404, "No item has the id 'nothing'"),
        ("/similar", 400, "Name a user"),
        ("/recommendations?user=me&user=ana", 400, "takes one value"),
        ("/recommendations?user=me&filter=rating!=1", 400, "No item has the property 'rating'"),
        ("/recommendations?user=me&top=1001", 400, "top"),
        ("/recommendations?user=me&exlude=film", 400, "exlude"),
        ("/recommendations?user=me&filter=category", 400, "filter"),
        ("/recommendations?user=me&filter=categry=paper", 400, "'category'"),
        ("/recommendations?user=me&method=ease", 400, "katz, popular"),
        (f"/recommendations?user={'x' * 1001}", 400, "1000"),
        ("/similar?user=me&method=popular", 400, "no neighbours"),
    ]:
        response = client.get(path)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    assert client.get("/explore?user=nobody").status_code == 404
    assert client.post("/recommendations", json={"user": "me", "exclude": ["x"] * 10_001}).status_code == 400
    assert client.post("/recommendations?user=me", json={"among": ["film"]}).status_code == 400
    assert client.post("/recommendations", content=b" " * 1_000_001).status_code == 413
    assert client.post("/recommendations", content=iter([b"{}"])).status_code == 411
    assert client.get("/health", headers={"host": "example.invalid"}).status_code == 400


def test_metrics_hold_no_text_of_a_clients(client):
    for path in ("/recommendations?user=me&top=2", "/recommendations?user=needle", "/needle"):
        client.get(path)
    metrics = client.get("/metrics").text
    assert "needle" not in metrics
    for line in (
        'graphrec_requests_total{route="/recommendations",run="katz",status="200"} 1.0',
        'graphrec_requests_total{route="/recommendations",run="",status="404"} 1.0',
        'graphrec_requests_total{route="other",run="",status="404"} 1.0',
        'graphrec_recommendations_total{run="katz",source="trust"} 2.0',
        'graphrec_graph_size{kind="users"} 5.0',
    ):
        assert line in metrics


def test_a_token_guards_everything_but_health(graph):
    with served(graph, token=TOKEN) as client:
        bearer = {"authorization": f"Bearer {TOKEN}"}
        paths = client.get("/openapi.json", headers=bearer).json()["paths"]
        for path in {*paths, "/", "/explore", "/item", "/search", "/docs", "/openapi.json"} - {"/health"}:
            assert client.get(path, headers={"authorization": "Bearer wrong"}).status_code == 401
        assert client.get("/health").json()["status"] == "ready"
        assert client.get("/recommendations?user=me", headers=bearer).status_code == 200


@pytest.mark.parametrize("fault", ["cut", "freeze"])
def test_503_while_the_database_is_away_and_then_it_recovers(graph, monkeypatch, fault):
    with Proxy(graph.address.uri) as proxy, served(graph, proxy.uri, refresh=0.2) as client:
        before = items(client, user="me")
        with monkeypatch.context() as patch:
            if fault == "freeze":
                for queue in (client.service._plain, client.service._lists):
                    patch.setattr(queue, "seconds", 0.3)
            getattr(proxy, fault)()
            for path in ("/recommendations?user=me", "/health"):
                response = client.get(path)
                assert (response.status_code, response.headers["retry-after"]) == (503, "1")
        if fault == "cut":
            eventually(lambda: 'graphrec_refreshes_total{outcome="failed"}' in client.get("/metrics").text)
        proxy.restore()
        assert items(client, user="me") == before
        eventually(lambda: answer(client, "/health")["age_seconds"] < 1)


def test_a_server_waits_for_no_commit_that_a_restored_database_would_lack(graph):
    with serving(graphrec.connect, port=0, methods=["popular"], refresh=0) as server:
        driver = server.service.graph.database.driver
        assert not driver.execute_query_bookmark_manager.get_bookmarks()
    graphrec.recommend("me", graph=graph, method="popular")
    assert graph.driver.execute_query_bookmark_manager.get_bookmarks()


def test_eight_clients_get_no_error_while_score_writes(database):
    data = generate(150)
    graphrec.load(data, graph=database)
    with served(database) as client, ThreadPoolExecutor(9) as pool:
        writing = pool.submit(graphrec.score, graph=database, method="katz", top=60, similar=60)

        def ask(offset):
            for turn in range(2000):
                assert len(items(client, user=data.user_ids[(offset * 37 + turn) % 150])) == 10
                if wait([writing], timeout=0.2).done:
                    break

        list(pool.map(ask, range(8)))
        writing.result()


def test_a_graph_with_its_own_schema_and_integer_ids(database, cypher, tmp_path):
    shop.build(cypher)
    (tmp_path / "graphrec.toml").write_text(shop.MAPPING)
    same_data = graphrec.from_frames(*shop.frames())
    with graphrec.connect() as mapped, served(mapped) as client:
        for user in range(4, 12):
            expected = graphrec.similar(user, graph=same_data, method="katz", top=50).set_index("user")[
                "score"
            ]
            given = {row["user"]: row["score"] for row in answer(client, "/similar", user=user, top=50)}
            assert given == pytest.approx(expected.to_dict(), rel=1e-5)
            page = client.get("/explore", params={"user": user}).text
            assert f"<h1><bdi>Customer {user}<" in page
            assert not re.search(rf"Customer {shop.PRIVATE}\b", page)


def test_a_taken_port_is_reported(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.code == 1
    assert "Choose another --host or --port" in result.err
