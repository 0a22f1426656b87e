"""What the offline file holds, whatever a browser then makes of it."""

import re

import pandas as pd
import pytest

import graphrec
from graphrec.graphs.convert import from_frames
from graphrec.page import render
from tests.privacy import undated


def text_of(*arguments, **options):
    return graphrec.explore(*arguments, **options).read_text(encoding="utf-8")


def guarded_graph(**options):
    trust = [("me", "secret-id", 1), ("me", "foe-id", -1), ("me", "pal-id", 1), ("foe-id", "me", 1)]
    trust += [("secret-id", "far", 1), ("pal-id", "foe-id", 1), ("pal-id", "secret-id", 1)]
    ratings = [(user, item) for user in ("secret-id", "foe-id", "pal-id", "far") for item in "xy"]
    users = [("secret-id", "Sigrid", True), ("foe-id", "Fergus", False), ("pal-id", "Paloma", False)]
    return from_frames(
        pd.DataFrame([*ratings, ("me", "x")], columns=["user", "item"]),
        pd.DataFrame(trust, columns=["truster", "trustee", "weight"]),
        users=pd.DataFrame(users, columns=["user", "name", "private"]),
        **options,
    )


def test_private_and_distrusted_people_are_nowhere_in_the_file():
    text = text_of("me", graph=guarded_graph())
    assert "Paloma" in text
    assert not re.search("secret-id|Sigrid|foe-id|Fergus", text)


def test_without_names_it_names_nobody():
    text = text_of("me", graph=guarded_graph(show_names=False))
    assert "People who are not named" in text
    assert not re.search("secret-id|Sigrid|foe-id|Fergus|pal-id|Paloma", text)


def test_two_with_one_name_can_be_told_apart():
    graph = from_frames(
        pd.DataFrame({"user": ["a1", "a2"], "item": ["x", "y"]}),
        pd.DataFrame({"truster": "me", "trustee": ["a1", "a2"]}),
        users=pd.DataFrame({"user": ["a1", "a2"], "name": "Ana"}),
        items=pd.DataFrame({"item": ["x", "y"], "title": "Dune"}),
    )
    text = text_of("me", graph=graph, method="katz")
    assert all(label in text for label in ("Ana (a1)", "Ana (a2)", "Dune (x)", "Dune (y)"))


def test_every_id_gets_a_file_of_its_own_in_this_folder(tmp_path):
    users = [
        "a.b",
        "a_b",
        "a b",
        "a/b",
        "A_b",
        "../a/b",
        "\u7530\u4e2d",
        "\u5c71\u7530",
        "x" * 300,
        "x" * 301,
    ]
    graph = from_frames(pd.DataFrame({"user": users, "item": "x"}))
    files = [graphrec.explore(user, graph=graph, method="popular") for user in users]
    assert files[0].name == "graphrec-a.b.html"
    assert {file.parent for file in files} == {tmp_path}
    assert len({file.name.casefold() for file in files}) == len(users)


def test_an_integer_id_gives_the_same_page_when_typed_as_text():
    trust = pd.DataFrame({"truster": [1, 1, 2], "trustee": [2, 3, 3]})
    graph = from_frames(pd.DataFrame({"user": [2, 3], "item": ["x", "y"]}), trust)
    how = {"graph": graph, "method": "katz", "parameters": {"depth": 3}}
    assert undated(text_of("1", **how)) == undated(text_of(1, **how))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top": 21}, "1 to 20 items"),
        ({"method": [graphrec.Katz(k=1), graphrec.Katz(k=5)]}, "Two methods are called katz"),
        ({"output": "nowhere/page.html"}, "no folder nowhere"),
        ({"method": ["katz", "kats"]}, "Did you mean 'katz'"),
    ],
)
def test_a_wrong_request_writes_nothing(tmp_path, options, message):
    with pytest.raises(graphrec.UsageError, match=message):
        graphrec.explore("me", graph=guarded_graph(), **options)
    assert not list(tmp_path.iterdir())


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (0, 2, 4)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_all_text_has_a_contrast_of_four_and_a_half():
    _, *themes = (render._ASSETS / "base.css").read_text(encoding="utf-8").split(":root")
    assert len(themes) == 2
    for theme in themes:
        light = {name: luminance(value) + 0.05 for name, value in re.findall(r"--(\w+): #(\w{6})", theme)}
        for ink in ("ink", "soft", "trust", "ratings", "popular", "against", "good"):
            for paper in ("page", "panel", "chosen"):
                assert max(light[ink] / light[paper], light[paper] / light[ink]) >= 4.5, (ink, paper)
