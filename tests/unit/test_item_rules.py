"""Filters, caps, boosts, pages and given items, against the same done by hand on the whole ranking."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import graphrec
from graphrec.datasets.synthetic import generate

DATA = generate(250, seed=2)
USERS = DATA.trust["truster"].value_counts().index[[0, 20, 40]].tolist()
_random, _ids = np.random.default_rng(0), DATA.ratings["item"].unique()
ITEMS = pd.DataFrame(
    {
        "item": _ids,
        "price": _random.integers(1, 100, len(_ids)),
        "brand": [
            [["a"], ["b"], ["c"], ["d"], ["a", "b"], []][n]
            for n in _random.choice(6, len(_ids), p=[0.8, 0.05, 0.05, 0.04, 0.04, 0.02])
        ],
        "hidden": _random.random(len(_ids)) < 0.1,
    }
)
FACTS = ITEMS.set_index("item")
RULES = {
    "filters": ["price>=10", "brand!=d"],
    "caps": {"brand": 2},
    "boosts": {"price<30": 8, "brand=c": 0.25},
}


@pytest.fixture(scope="module", params=["katz", "auto"])
def model(request):
    return graphrec.from_frames(DATA.ratings, DATA.trust, ITEMS).fit(request.param)


def by_hand(model, user):
    ranking = model.recommend(user, top=10_000).join(FACTS, on="item")
    ranking["score"] *= np.where(ranking["price"] < 30, 8, 1) * np.where(
        ranking["brand"].str[0] == "c", 0.25, 1
    )
    counts, kept = Counter(), []
    for row in ranking.sort_values("score", ascending=False, kind="stable").itertuples():
        if row.price >= 10 and "d" not in row.brand and all(counts[brand] < 2 for brand in row.brand):
            counts.update(row.brand)
            kept.append((row.item, pytest.approx(row.score, rel=1e-5)))
    return kept


def pairs(frame):
    return list(zip(frame["item"], frame["score"], strict=True))


def test_rules_give_the_same_list_alone_by_pages_and_for_everyone(model):
    everyone = model.recommend_all(USERS, top=5, **RULES)
    for user in USERS:
        expected = by_hand(model, user)[:5]
        assert len(expected) == 5
        assert pairs(model.recommend(user, top=5, **RULES)) == expected
        assert pairs(everyone[everyone["user"] == user]) == expected
        page = model.recommend(user, top=2, offset=3, **RULES)
        assert (pairs(page), page["rank"].tolist()) == (expected[3:], [4, 5])


def test_a_comma_in_a_brand_does_not_join_it_to_another_and_a_saved_model_agrees(tmp_path):
    names = ["A, Inc.", "B, Inc.", "B, Inc."]
    items = pd.DataFrame({"item": [*"xyz"], "brand": names, "genre": names})
    fitted = graphrec.from_frames(pd.DataFrame({"user": "u", "item": [*"xyz"]}), items=items).fit("popular")
    for model in (fitted, graphrec.Recommender.load(fitted.save(tmp_path / "model"))):
        for among in (None, [*"xyz"]):
            assert model.recommend(among=among, caps={"brand": 1})["item"].tolist() == ["x", "y"]
            assert model.recommend(among=among, caps={"genre": 1})["item"].tolist() == ["x"]
        assert model.recommend(filters={"brand": "Inc."}).empty


def test_explain_shows_the_boost_and_the_cap(model):
    listed = model.recommend(USERS[0], top=5, **RULES)
    for row in listed.itertuples():
        report = model.explain(USERS[0], row.item, **RULES)
        assert (report.standing.rank, report.score) == (row.rank, pytest.approx(row.score, rel=1e-4))
        assert sum(part.contribution for part in report.parts) + report.remainder == pytest.approx(
            report.score
        )
        assert ("8 for price<30" in str(report.as_dict())) == (FACTS["price"][row.item] < 30)
    third = model.recommend(USERS[0], filters="brand=a")["item"][2]
    assert model.explain(USERS[0], third, caps={"brand": 1}).standing.reason == "capped"


def test_every_given_item_comes_back_in_the_users_order(model, caplog):
    given = [*_ids[::-1], "nothing", _ids[0]]
    answer = model.recommend(USERS[0], among=given)
    shown = [item for item in _ids[::-1] if not FACTS["hidden"][item]]
    scores = dict(pairs(answer))
    assert answer["item"].tolist() == sorted(shown, key=lambda item: -scores[item])
    assert answer["score"].to_numpy() == pytest.approx(
        model.predict(USERS[0], answer["item"]).clip(0), rel=1e-4
    )
    hidden = [str(item) for item in _ids[::-1] if FACTS["hidden"][item]]
    assert answer.attrs == {"run": model.name, "left_out": {"hidden": hidden, "unknown": ["nothing"]}}
    assert "as unknown: 'nothing'" in caplog.text
    assert model.recommend(USERS[0], among=[]).empty


def test_a_stranger_gets_a_list(model):
    assert model.recommend()["source"].tolist() == ["popular"] * 10


@pytest.mark.parametrize("rule", [{"filters": "prize!=1"}, {"caps": "prize=1"}, {"boosts": "prize=1:2"}])
def test_a_property_that_no_item_has_is_an_error(model, rule):
    for ask in (model.recommend, model.recommend_all, lambda **rule: model.recommend(among=_ids[:2], **rule)):
        with pytest.raises(graphrec.UsageError, match=r"the property 'prize'\. Did you mean 'price'"):
            ask(**rule)


def test_a_range_that_fits_no_value_is_an_error(model):
    with pytest.raises(graphrec.UsageError, match="no item has a number as 'brand'"):
        model.recommend(USERS[0], boosts="brand>2023:2")
