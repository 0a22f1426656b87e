"""What the offline file draws and says of small graphs."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import graphrec
from graphrec.graphs.convert import from_frames

HOSTILE = [
    "<script>alert(1)</script>",
    "</template><img src=//example.invalid/x>",
    "=1+1 %zz&a#b",
    "{{ 7*7 }}",
    "'\"}) DELETE",
    "<!--",
]


def graph_of(trust, ratings, **details):
    return from_frames(
        pd.DataFrame(ratings, columns=["user", "item", "rating"]),
        pd.DataFrame(trust, columns=["truster", "trustee"]),
        **details,
    )


@pytest.fixture
def show(page):
    """Opens a user's page, and fails the test on a script error, a dialog or a request for anything else."""
    faults, requests = [], []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    yield lambda graph, user="me", method=("katz", "diffusion", "popular"): page.goto(
        graphrec.explore(user, graph=graph, method=method).as_uri()
    )
    assert not faults
    assert len(requests) == 1


@pytest.fixture(scope="module")
def friends():
    trust = [("me", "ana"), ("cy", "me"), ("ana", "ben"), ("ana", "di"), ("di", "ana")]
    ratings = [("ana", "film", 5), ("cy", "film", 4), ("ben", "film", 4), ("ben", "book", 5)]
    ratings += [("di", "song", 3), ("me", "game", 5), ("eve", "game", 4), ("eve", "poem", 4)]
    names = pd.DataFrame({"user": ["me", "ana", "ben", "cy", "di", "eve"]})
    return graph_of(trust, ratings, users=names.assign(name=names["user"].str.title()))


def arrows(page):
    return page.locator(".edge use").evaluate_all("all => all.map(arrow => arrow.getAttribute('href'))")


def test_an_items_paths_are_drawn_the_way_their_edges_point(page, show, friends):
    show(friends)
    page.locator("#items a", has_text="song").click()
    expect(page.locator(".node.lit text:not(.number)")).to_have_text(["Me", "Ana", "Di", "song"])
    assert arrows(page) == ["#on", "#both", "#on"]
    expect(page.locator("#reasons")).to_contain_text("Di rated it 3")
    expect(page.locator("#reasons")).to_contain_text("You trust Ana, who trusts and is trusted by Di")

    page.locator(".node.item", has_text="film").locator(".mark").click()
    expect(page.locator("#reasons")).to_contain_text("You are trusted by Cy")
    assert arrows(page).count("#back") == 1
    shares = [float(text.rstrip("%")) for text in page.locator("#reasons .share").all_inner_texts()]
    widths = page.locator(".edge.likes > path").evaluate_all(
        "all => all.map(e => +e.getAttribute('stroke-width'))"
    )
    assert [width / widths[0] for width in widths] == pytest.approx([s / shares[0] for s in shares], abs=0.1)


def test_a_person_stays_chosen_under_a_method_that_does_not_reach_them(page, show, friends):
    show(friends)
    page.locator("#people a", has_text="Ben").click()
    expect(page.locator("#gave .row", has_text="book")).to_contain_text("100.0%")
    page.get_by_role("link", name="diffusion").click()
    expect(page.locator("main")).to_contain_text("out of reach")
    expect(page.locator("#paths")).to_contain_text("You trust Ana, who trusts Ben")


def test_users_text_stays_text(page, show):
    details = pd.DataFrame({"id": HOSTILE, "label": HOSTILE})
    graph = graph_of(
        [("</title><script>", text) for text in HOSTILE],
        [(text, text, 5) for text in HOSTILE],
        items=details.set_axis(["item", "title"], axis=1),
        users=details.assign(label=details["label"] + "!").set_axis(["user", "name"], axis=1),
    )
    show(graph, "</title><script>", "katz")
    expect(page.locator("h1")).to_have_text("</title><script>")
    assert sorted(page.locator("#items .name").all_text_contents()) == sorted(HOSTILE)
    for name in page.locator("nav .name").all():
        name.click()
        expect(page.locator("main h2")).to_have_text(name.text_content())
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_the_policy_blocks_any_other_script_or_request(page, friends):
    file = graphrec.explore("me", graph=friends, method="popular")
    intruder = "<script>window.ran = true</script><img src='other.png'></body>"
    file.write_text(file.read_text(encoding="utf-8").replace("</body>", intruder), encoding="utf-8")
    refusals = []
    page.on("console", lambda message: refusals.append(message.text))
    page.goto(file.as_uri())
    assert page.evaluate("window.ran") is None
    assert sum("Content Security Policy" in text for text in refusals) == 2


def test_a_reason_against_looks_unlike_one_in_favour(page, show):
    likes = ["ab", "ab", "ab", "bc", "bc", "bc", "ad", "cd", "cd", "cd"]
    ratings = [(f"u{place}", item, 5) for place, items in enumerate(likes) for item in items]
    show(
        graph_of([("u0", "u1")], [*ratings, ("me", "a", 5), ("me", "b", 5), ("me", "d", 5)]),
        method=graphrec.Ease(penalty=1),
    )
    page.locator("#items a").first.click()
    against = page.locator("#reasons .against")
    expect(against).to_contain_text("counts against it\N{MINUS SIGN}")
    fill = "bar => getComputedStyle(bar).fill"
    assert against.locator(".bar").evaluate(fill) != page.locator("#reasons .ratings .bar").first.evaluate(
        fill
    )


def test_a_user_who_has_rated_everything_gets_an_honest_page(page, show):
    show(graph_of([("a", "b")], [("me", "film", 5)]))
    expect(page.locator("main h2")).to_have_text("Nothing to recommend")


def test_a_name_with_a_percent_sign_is_shown(page, show, friends):
    class Half(graphrec.Popular):
        kind = "ab-50%"

    show(friends, method=[Half()])
    expect(page.locator("#items a", has_text="film")).to_be_visible()
