"""Every view in each browser, on a laptop and on a phone: for the demo, and Epinions' largest hub."""

import time
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

import graphrec
from graphrec.commands.demo import USERS
from graphrec.datasets.recipes import read_recipe
from graphrec.datasets.synthetic import generate
from graphrec.graphs.memory import MemoryGraph
from graphrec.page.address import Address
from graphrec.web.access import Access
from graphrec.web.refresher import Freshness
from graphrec.web.server import Server, _bind
from graphrec.web.service import Service
from tests.serving import running

SIZES = pytest.mark.parametrize("size", [(1440, 900), (390, 800)], ids=["laptop", "phone"])
ITEM, PERSON = "#items li:nth-child(2) a", "#people a"


def serve(data, methods, place):
    """The site of some frames, and the user at a place in the order of most trust edges."""
    graph = MemoryGraph(data)
    graph.read_titles_ahead = lambda: None  # Frames stand in for a held graph, and have every title.
    snapshot = graph.snapshot()
    user = str(snapshot.users[int(np.argsort(-snapshot.degrees.linked, kind="stable")[place])])
    with Service(graph, methods) as service, _bind("127.0.0.1", 0) as listener:
        service.freshness = lambda: Freshness(time.time())
        service.warm_up()
        listener.listen()
        with running(server := Server(service, Access(), listener)):
            yield SimpleNamespace(url=server.url, graph=graph, user=user, methods=methods)


@pytest.fixture(scope="module")
def demo():
    yield from serve(generate(USERS, described=True), ["auto", "katz"], USERS // 4)


@pytest.fixture(scope="module")
def epinions(data):
    yield from serve(read_recipe("epinions", data / "epinions"), ["katz", "diffusion"], 0)


@pytest.fixture(scope="module")
def file(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("file") / "page.html"
    return graphrec.explore(demo.user, path, graph=demo.graph, method=demo.methods, top=20).as_uri()


def check_layout(tab, size):
    """Nothing is wider than the window, no title is cut, no nodes overlap, and the heading is in sight."""
    assert tab.read("innerWidth") == size[0] >= tab.read("document.documentElement.scrollWidth")
    assert tab.read("[...document.querySelectorAll('nav .name')].every(e => e.scrollWidth <= e.clientWidth)")
    if tab.texts(".kicker a"):
        assert 0 < tab.read("document.querySelector('main h2').getBoundingClientRect().top") < size[1] / 2
    boxes = tab.read("[...document.querySelectorAll('.mark')].map(e => e.getBoundingClientRect().toJSON())")
    assert len(boxes) < 70
    for a, b in combinations(boxes, 2):
        assert (
            a["right"] < b["left"]
            or b["right"] < a["left"]
            or a["bottom"] < b["top"]
            or b["bottom"] < a["top"]
        )


def total(tab, section):
    """The shares in a section's own rows, added up."""
    shares = tab.texts(
        f"#{section} > ul > li > .row > .share, #{section} > ul > li > details > summary > .share"
    )
    return sum(float(text.strip("<>%").replace("\N{MINUS SIGN}", "-")) for text in shares)


def walk_a_users_views(tab, size, methods):
    """The part that the site and the file have in common."""
    tab.wait("#say", "Who has the most say")
    assert total(tab, "say") + total(tab, "own") == pytest.approx(100, abs=1)
    assert "UTC" in tab.text("#dated")
    check_layout(tab, size)

    title, name = tab.texts("#items .name")[1], tab.texts("#people .name")[0]
    tab.click(ITEM)
    tab.wait("main h2", title)
    assert total(tab, "reasons") == pytest.approx(100, abs=1)
    assert tab.text(".node.chosen title") == title
    check_layout(tab, size)

    tab.click(PERSON)
    tab.wait("main h2", name)
    assert total(tab, "paths") == pytest.approx(100, abs=1)
    check_layout(tab, size)
    tab.click("[aria-label=Hops] a")
    tab.wait("[aria-label=Hops] [aria-current]", "1")
    tab.click("[aria-label=Method] a:last-child")
    tab.wait("#dated", f"by {methods[1]}")
    assert (tab.text("main h2"), tab.text("[aria-label=Hops] [aria-current]")) == (name, "1")
    tab.read("history.back()")
    tab.wait("#dated", f"by {methods[0]}")

    tab.click(".views li:last-child a")
    tab.wait("#rings", "More than 1 hop away")
    assert total(tab, "rings") == pytest.approx(100, abs=1)
    assert "Who vouches for you" in tab.text("#vouchers")
    check_layout(tab, size)
    tab.click(".kicker a")
    tab.wait("#say")


def use_only_keys(tab):
    tab.wait("#say")
    title = tab.texts("#items .name")[1]
    tab.press("ArrowDown", "ArrowDown", "ArrowDown", "Enter")
    tab.wait("main h2", title)
    tab.tab_to(".node.item:not(.chosen) a")
    chosen = tab.read("document.activeElement.querySelector('title').textContent")
    tab.press("Enter")
    tab.wait("main h2", chosen)
    tab.press("Escape")
    tab.wait("#say")


@SIZES
@pytest.mark.parametrize("name", ["demo", "epinions"])
def test_a_walk_through_the_site(tab, size, name, request):
    site = request.getfixturevalue(name)
    tab.resize(*size)
    tab.open(site.url)
    assert f"{len(site.graph.snapshot().users):,}" in tab.text("#size")
    assert "people are vouched for" in tab.text("#audit")
    check_layout(tab, size)

    tab.press("/", *site.user)
    tab.wait(f"#suggestions a[href='{Address(site.user).url()}']")
    check_layout(tab, size)
    tab.click(f"#suggestions a[href='{Address(site.user).url()}']")
    walk_a_users_views(tab, size, site.methods)

    title = tab.texts("#items .name")[1]
    tab.click(ITEM)
    tab.wait("main h2", title)
    tab.click("main .actions a:last-child")
    tab.wait("#dropped", title)
    assert title not in tab.texts("#items .name")
    assert "new" in tab.texts("#items mark")
    check_layout(tab, size)

    tab.click(".chip a")
    tab.wait("main", "already rated it")
    tab.click("main .actions a")
    tab.wait("#support", "public like")
    assert tab.text("h1") == title
    assert tab.texts("#fans a") and len(tab.texts("#related a")) == 10
    check_layout(tab, size)


@SIZES
def test_a_walk_through_the_file(tab, size, demo, file):
    tab.resize(*size)
    tab.open("about:blank")
    tab.open(file)
    assert len(tab.texts("#items a")) == 20
    walk_a_users_views(tab, size, demo.methods)
    assert tab.read("performance.getEntriesByType('resource').length") == 0


def test_the_keyboard_is_enough(tab, demo, file):
    tab.resize(1440, 900)
    for address in (file, f"{demo.url}/{Address(demo.user).url()}"):
        tab.open("about:blank")
        tab.open(address)
        use_only_keys(tab)

    tab.press("/", *"ito")
    tab.wait("#suggestions h2", f"6 of {demo.graph.search_users('ito').about['total']} people")
    tab.tab_to("#suggestions .actions a:last-child")
    tab.press("Enter")
    tab.wait("#what-if", "follow")
    assert "Ito" in tab.text(".chip")

    tab.press("/", *"nebula", "Enter")
    tab.wait("h1", "nebula")
    tab.tab_to("#found li > a")
    tab.press("Enter")
    tab.wait("#support")
    tab.tab_to(".home")
    tab.press("Enter")
    tab.wait("#size")
    tab.tab_to("#trusted a")
    tab.press("Enter")
    tab.wait("#say")
