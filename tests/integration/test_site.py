"""What the site's pages say of a database, and whom they name."""

import re
from collections import Counter

import httpx
import pytest
from bs4 import BeautifulSoup

import graphrec
from graphrec.datasets.synthetic import generate
from graphrec.store.watermark import watermark
from graphrec.web.server import Server
from tests.serving import GRAPH, TOKEN, running, served


def texts(client, path, selector):
    response = client.get(path)
    assert response.status_code == 200, response.text
    found = BeautifulSoup(response.text, "html.parser").select(selector)
    return [" ".join(each.get_text().split()) for each in found]


def test_the_front_page_and_an_item_agree_with_the_stored_lists(database, cypher):
    graphrec.load(generate(80), graph=database)
    graphrec.score(graph=database, method="katz")
    entries = cypher("MATCH (u)-[r:RECOMMENDED]->(i) RETURN i.id AS item, r.source AS source, r.rank AS rank")
    counts = Counter(entry["item"] for entry in entries).most_common(10)
    personal = sum(entry["source"] != "popular" for entry in entries) / len(entries)
    item, lists = counts[0]
    with served(database) as client:
        assert texts(client, "/", "#size dd")[0] == "80"
        assert texts(client, "/", "#runs mark, #personal .large") == ["fresh", f"{personal:.1%}"]
        assert texts(client, "/", "#listed .share") == [f"{count} lists" for _, count in counts]
        assert "No lists are stored under popular" in texts(client, "/?method=popular", "#personal")[0]

        page = f"/item?item={item}"
        assert f"in {lists} lists" in texts(client, page, "#getters p")[0]
        ranks = sorted(entry["rank"] for entry in entries if entry["item"] == item)[:10]
        assert texts(client, page, "#getters li > a") == [f"number {rank}: why?" for rank in ranks]
        related = graphrec.related(item, graph=database)["title"]
        assert [text.split(" (")[0] for text in texts(client, page, "#related a")] == related.tolist()
        assert (
            f"{graphrec.audit(item, graph=database).items[0]['likes']} public like" in client.get(page).text
        )

    cypher("MATCH ()-[t:TRUSTS]->() WITH t LIMIT 5 DELETE t")
    [(user,)] = map(dict.values, cypher("MATCH (u:User) RETURN min(u.id)"))
    with served(database) as client:
        assert texts(client, "/", "#runs mark") == ["stale"]
        assert "The graph has changed" in texts(client, f"/explore?user={user}", "#dated")[0]
    file = graphrec.explore(user, graph=database, method="katz").read_text(encoding="utf-8")
    assert re.search(r"its run of \d{4}-.*The graph has changed", file, re.DOTALL)


@pytest.mark.parametrize("flag", ["private", "banned"])
def test_someone_who_withdraws_is_at_once_on_no_page(database, cypher, flag):
    cypher(GRAPH)
    graphrec.score(graph=database, method="katz")
    pages = ["/", "/item?item=film", "/item?item=book", "/search?q=an", "/explore?user=me&show=trust"]
    with served(database) as client:
        assert all("Ana" in client.get(path).text for path in pages)
        cypher(f"MATCH (u:User {{id: 'ana'}}) SET u.{flag} = 'yes'")
        assert not [path for path in pages if re.search(r"\bana\b", client.get(path).text, re.IGNORECASE)]
        for path in ("show=person:ana", "follow=ana", "unfollow=ana"):
            response = client.get(f"/explore?user=me&{path}")
            assert (response.status_code, "Ana" in response.text) == (404, False)


def test_the_front_page_names_what_the_audit_finds_but_nobody_private(database, cypher):
    graphrec.load(generate(200), graph=database)
    cypher(
        "MATCH (v:User) WITH collect(v)[..40] AS people CREATE (junk:Item {id: 'junk'}) "
        "FOREACH (id IN ['loud', 'masked'] | CREATE (fake:User {id: id, private: id = 'masked'}), "
        "(fake)-[:RATED {rating: 5}]->(junk) FOREACH (v IN people | CREATE (fake)-[:TRUSTS]->(v)))"
    )
    report = graphrec.audit(graph=database)
    assert {"loud", "masked"} <= {account["user"] for account in report.accounts}
    with served(database, methods=["popular"]) as client:
        assert texts(client, "/", "#audit p")[0] == report.summary
        assert {"loud", "junk"} <= set(texts(client, "/", "#audit a"))
        assert texts(client, "/item?item=junk", "#support .large, #fans a") == ["0.0%", "loud"]
        assert "masked" not in client.get("/").text


def test_what_if_changes_the_list_and_writes_nothing(database, cypher):
    cypher(GRAPH)
    before = watermark(database)
    with served(database) as client:
        trusted = "#items a.trust .name"
        assert set(texts(client, "/explore?user=me", trusted)) == {"FILM", "SHOW", "BOOK"}
        assert texts(client, "/explore?user=me&unfollow=ana&follow=cy", trusted) == ["SONG"]
        assert texts(client, "/explore?user=me&like=film", "#dropped") == ["No longer listed: FILM."]
        assert texts(client, "/explore?user=me&follow=cy&show=item:song", "#reasons small") == [
            "You trust Cy"
        ]
        for path, status in [("user=you&like=film", 404), ("user=me&show=x", 400), ("user=me&hops=9", 400)]:
            response = client.get(f"/explore?{path}")
            assert (response.status_code, 'role="alert">' in response.text) == (status, True)
    assert watermark(database) == before


def test_signing_in_leads_only_to_the_sites_own_pages(database, cypher):
    cypher(GRAPH)
    with served(database, token=TOKEN) as client:
        for link, onward in [
            ("item?item=a%26b", "./item?item=a%26b"),
            ("search?q=\r\nx", "./search?q=%0D%0Ax"),
            *(
                (link, "./")
                for link in ("//example.invalid", "https://example.invalid/", "../x", "/item", "")
            ),
        ]:
            assert client.post("/login", data={"token": TOKEN, "next": link}).headers["location"] == onward


def test_explore_with_no_user_serves_on_loopback_and_opens_it(database, cypher, cli, monkeypatch):
    cypher(GRAPH)
    opened, pages = [], []

    def serve_one_page(server):
        with running(server):
            pages.append(httpx.get(server.url, trust_env=False, timeout=60).text)

    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr(Server, "run_alone", serve_one_page)
    url = cli("explore", "-m", "popular", "--format", "json").json["url"]
    assert opened == [url] and url.startswith("http://127.0.0.1:")
    assert "<h1>The graph</h1>" in pages[0]
    assert cli("explore", "--output", "page.html").code == 2


def test_a_run_over_some_candidates_is_compared_with_the_graph_too(database, cypher, tmp_path):
    cypher(GRAPH)
    (query := tmp_path / "paper.cypher").write_text("MATCH (i:Item {category: 'paper'}) RETURN i.id")
    graphrec.score(graph=database, method="katz", items_query=query)
    cypher("MATCH (:User {id: 'ana'})-[t:TRUSTS]->() DELETE t")
    with served(database) as client:
        assert texts(client, "/", "#runs mark") == ["stale"]
