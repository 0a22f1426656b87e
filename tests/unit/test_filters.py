from datetime import date, datetime

import pytest

from graphrec.core.item_rules import ItemRules
from graphrec.core.metadata import ItemRecord
from graphrec.errors import UsageError
from graphrec.recommender.visibility import listable
from graphrec.store.lookup import id_forms


def passes(filters, value, tags=()):
    items, rules = [ItemRecord("a", values=[value])], ItemRules.of(filters)
    return listable(items, rules, rules.columns(items, tags))[0]


@pytest.mark.parametrize("held", ["Crime|Drama", "Crime | Drama", "Crime, Drama", "Crime; Drama"])
def test_text_is_several_values_only_where_it_holds_tags(held):
    assert passes({"key": "drama"}, held, tags=["key"])
    assert not passes({"key": "drama"}, held)
    assert passes({"key": held}, held, tags=["key"])
    assert passes({"key": held}, held)


@pytest.mark.parametrize(
    ("held", "wanted", "expected"),
    [
        ("Books", "books", True),
        ("Books", "book", False),
        (["crime", "drama"], "drama", True),
        (["crime", "drama"], ["comedy", "crime"], True),
        ([], "crime", False),
        (1999, "1999", True),
        (1999.0, "1999", True),
        (1999, "1999.5", False),
        (1999, "late", False),
        ("007", "7", False),
        (True, "true", True),
        (False, "true", False),
        (None, "None", False),
    ],
)
def test_a_value_passes(held, wanted, expected):
    assert passes({"key": wanted}, held) is expected


@pytest.mark.parametrize(
    ("held", "text", "expected"),
    [
        (19.99, "key<20", True),
        (20, "key < 20", False),
        (20, "key<=20", True),
        ("12,000", "key>100", True),
        ([3, 40], "key>=40", True),
        ("cheap", "key<20", False),
        (None, "key<20", False),
        (None, "key!=horror", True),
        (["crime", "Horror"], "key!=horror", False),
        ("x=y", "key=x=y", True),
        ("<18", "key=<18", True),
        (datetime(2024, 1, 31, 18), "key<=2024-01-31", True),
        (datetime(2024, 1, 31, 18), "key>2024-01-31", False),
        (date(2024, 1, 31), "key>=2024-01-31", True),
        ("2024-01-31T10:00:00Z", "key<2024-01-31T11:30+01:00", True),
    ],
)
def test_ranges_and_negation(held, text, expected):
    assert passes([text], held) is expected


def test_equal_signs_on_one_property_allow_any_value_and_all_else_must_hold():
    assert passes(["key=1", " key = 2", "key<5"], 2)
    assert not passes(["key=1", "key=2", "key>1"], 1)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"filters": ["genre"]}, "got 'genre'"),
        ({"filters": ["=1"]}, "got '=1'"),
        ({"filters": ["price==1"]}, "one = and not two"),
        ({"filters": ["price<cheap"]}, "needs a number, or a date"),
        ({"filters": ["price<nan"]}, "needs a number, or a date"),
        ({"filters": [f"price>{n}" for n in range(101)]}, "100 conditions at most"),
        ({"caps": ["brand"]}, "KEY=VALUE"),
        ({"caps": {"brand": 0}}, "whole number from 1"),
        ({"caps": ["brand=1.5"]}, "whole number from 1"),
        ({"boosts": ["brand=x"]}, "a condition and a factor"),
        ({"boosts": {"brand=x": -1}}, "a condition and a factor"),
        ({"boosts": ["brand:2"]}, "got 'brand'"),
        ({"boosts": {f"brand={n}": 2 for n in range(7)}}, "6 conditions at most"),
    ],
)
def test_a_wrong_rule_says_what_is_wrong(given, cause):
    with pytest.raises(UsageError, match=cause):
        ItemRules.of(**given)


def test_only_an_integers_own_spelling_finds_it():
    texts = ["007", "7.0", "-0", "٧", "9" * 19, "9" * 5000]  # noqa: RUF001
    assert id_forms(*texts) == texts
    assert id_forms(7, "-3") == ["7", "-3", 7, -3]
