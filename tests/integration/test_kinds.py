"""Kinds of interaction in a real graph: how they are loaded, stored, read and worded."""

from pathlib import Path

import numpy as np
import pytest

import graphrec
from graphrec.settings import read_settings
from graphrec.store.extract import extract
from graphrec.store.own_edges import read_people


def load(cli, *options, **texts):
    for name, text in texts.items():
        Path(f"{name}.csv").write_text(text)
    result = cli("load", *(part for name in texts for part in (f"--{name}", f"{name}.csv")), *options)
    assert result.code == 0, result.err
    return result


@pytest.fixture
def values(cypher):
    """The value of each edge to an item, by its type and ends."""
    query = "MATCH (u:User)-[r]->(i:Item) RETURN type(r) + ' ' + u.id + i.id AS e, r.rating AS v"
    return lambda: {row["e"]: row["v"] for row in cypher(query)}


def rules(database):
    return {rule.type: (rule.kind, rule.threshold) for rule in extract(database).rules}


def listed(cli, *options):
    return [row["item"] for row in cli("recommend", "a", *options, "--format", "json").json]


EVENTS = """user,item,event,time
a,seen,view,100
a,own,buy,100
a,poor,skip,100
b,seen,buy,100
b,own,buy,100
b,poor,buy,100
b,glance,view,100
b,glance,view,200
b,nasty,view,100
b,nasty,skip,100
"""


def test_an_event_file_loads_as_types_that_later_commands_know(cli, database, values):
    load(cli, ratings=EVENTS, trust="truster,trustee\na,b\n")
    assert values()["VIEW bglance"] == 2
    assert rules(database) == {"BUY": ("like", None), "VIEW": ("view", None), "SKIP": ("dislike", None)}
    assert cli("score", "--method", "trust").code == 0
    assert listed(cli, "-m", "trust") == listed(cli, "-m", "trust", "--live") == ["seen", "glance"]
    assert "who viewed it twice" in cli("explain", "a", "glance", "-m", "trust").out
    assert "who bought it" in cli("explain", "a", "seen", "-m", "trust").out
    assert "Added  nothing new" in load(cli, ratings=EVENTS).out
    assert cli("init").code == 0
    assert {(r.type, r.kind) for r in read_settings().schema.ratings} == {
        (name, kind) for name, (kind, _) in rules(database).items()
    }
    assert cli("check").code == 0


def test_counts_add_later_events_and_never_count_one_twice(cli, values, database):
    head = "user,item,quantity,date\n"
    march, april = "a,x,2,2024-03-01\na,x,5,2024-03-09\n", "a,x,-1,2024-04-02\na,y,3,2024-04-02\n"
    for rows, total in (
        (march, 7),
        (march, 7),
        (april, 6),
        (march, 6),
        (april, 6),
        (march + april + "a,x,10,2024-05-05\n", 16),
        ("a,x,4,2024-02-01\n", 20),
        ("a,x,4,2024-02-01\n", 20),
        ("a,x,1,2024-03-05\n", 21),  # A day that comes late.
        ("a,x,1,2024-03-05\n" + april, 21),
        ("a,x,3,2024-03-05\n", 23),  # And is then corrected.
        ("a,x,2,2024-03-05\na,x,6,2024-03-09\n", 23),
        ("a,x,5,2024-03-09\n", 22),
        ("a,x,30,\n", 30),
        ("a,x,1,2024-03-06\n", 31),
    ):
        load(cli, ratings=head + rows)
        assert values()["RATED ax"] == total
    load(cli, "--replace", ratings=head + april)
    assert values() == {"RATED ax": -1, "RATED ay": 3}
    load(cli, ratings=head + march)
    assert values()["RATED ax"] == 6


def test_views_of_days_in_any_order_add_up_and_replacing_takes_some_back(cli, values):
    days = [f"user,item,event,date\na,x,view,2024-03-0{day}\n" for day in (1, 4, 2, 3, 2)]
    for rows in days:
        load(cli, ratings=rows)
    assert values() == {"VIEW ax": 4}
    load(cli, "--replace", ratings=days[0])
    assert values() == {"VIEW ax": 1}
    load(cli, ratings=days[1])
    assert values() == {"VIEW ax": 2}


def test_a_declared_kind_holds_for_later_files_until_another_is_declared(cli, database, values):
    load(cli, "--kind", "count", ratings="user,item,rating\na,x,1\na,y,5\n")
    load(cli, ratings="user,item,rating\nb,x,1\nb,x,2\nb,y,4\n")
    assert (rules(database), values()["RATED bx"]) == ({"RATED": ("count", None)}, 3)
    everything = "user,item,rating\na,x,1\na,y,5\nb,x,3\nb,y,4\n"
    assert "from now on" in load(cli, "--kind", "stars", ratings=everything).err
    assert rules(database) == {"RATED": ("stars", 3)}


def test_files_of_other_kinds_get_types_of_their_own(cli, database, values):
    load(cli, ratings="user,item,stars\na,x,2\na,y,9\n")
    load(cli, ratings="user,item,plays\na,x,40\n")
    load(cli, "--kind", "view", ratings="user,item\na,z\n")
    load(cli, ratings="user,item,stars\nb,x,4\n")
    assert rules(database) == {"RATED": ("stars", 6), "COUNTED": ("count", None), "VIEWED": ("view", None)}
    assert values() == {"RATED ax": 2, "RATED ay": 9, "RATED bx": 4, "COUNTED ax": 40, "VIEWED az": None}
    assert extract(database).real_likes().tolist() == [False, True, False, False]


RATE = (
    "UNWIND $rows AS r MERGE (u:User {id: r[0]}) MERGE (i:Item {id: r[1]}) "
    "CREATE (u)-[:RATED {rating: r[2]}]->(i)"
)


def test_a_settled_rule_stays_when_the_values_change(cli, cypher, database):
    cypher(RATE, rows=[["a", "x", 1], ["b", "y", 5]])
    assert graphrec.score(method="popular").like_threshold == 3
    cypher(RATE, rows=[["c", "x", 1], ["c", "y", 9], ["c", "z", 10]])
    assert graphrec.score(method="popular", like_threshold=9).like_threshold == 9
    assert graphrec.score(method="katz").like_threshold == 3


@pytest.mark.parametrize(("asked", "threshold"), [(False, 3), (True, 2)])
def test_a_guessed_threshold_is_settled_again_and_an_asked_one_stays(cli, cypher, asked, threshold):
    cypher(RATE, rows=[["a", "x", 1], ["b", "x", 1], ["b", "y", 5]])
    graphrec.score(method="popular")
    cypher(
        "MATCH (run:GraphrecRun) REMOVE run.rules, run.configured, run.watermark "
        "SET run += {version: '0.2.0', trust_scale: 1.0, like_threshold: $old, threshold_asked: $asked}",
        old=2.0 if asked else 1e-9,
        asked=asked,
    )
    result = cli("score", "--method", "popular", "--format", "json")
    assert result.json["like_threshold"] == threshold
    assert ("guessed that any positive value is a like" in result.err) == (not asked)
    assert "guessed" not in cli("score", "--method", "popular").err


def test_doubt_and_a_rule_without_likes_stop_with_the_remedy(cli, cypher):
    cypher(RATE, rows=[["a", "x", 13.7], ["b", "y", 912.25]])
    assert 'Set kind = "count"' in cli("score").err
    Path("graphrec.toml").write_text('[[ratings]]\ntype = "RATED"\nvalue = "rating"\nthreshold = 1000\n')
    for command in ("score", "check"):
        result = cli(command)
        assert result.code == 1
        assert "Nothing is a like" in result.err + result.out


def test_a_bad_value_is_left_out_by_readers_and_named_by_check(cli, cypher, database):
    cypher(RATE, rows=[["a", "x", "five"], ["a", "y", 4], ["b", "x", 5], ["b", "z", 1]])
    assert "Left out 1 unreadable" in cli("score", "--method", "popular").err
    _, person, _ = read_people(database, ["a"], extract(database))
    assert person.seen.indices.tolist() == [1]
    assert "'five'" in cli("check").out
    cypher("MATCH ()-[r:RATED {rating: 'five'}]->() SET r.rating = 5, r.time = 'last week'")
    assert "'last week'" in cli("check").out


def test_live_edges_are_read_under_the_rules_of_the_held_graph(cli, cypher, database):
    load(cli, ratings="user,item,stars,time\na,x,9,100\nb,y,7,100\nb,z,2,100\n")
    held = extract(database)
    cypher("MATCH (u:User {id: 'a'}), (i:Item {id: 'y'}) CREATE (u)-[:RATED {rating: 4, time: 300}]->(i)")
    cypher("MATCH (u:User {id: 'a'}), (i:Item {id: 'z'}) CREATE (u)-[:RATED {rating: 8, time: 400}]->(i)")
    _, person, _ = read_people(database, ["a"], held)
    assert (person.likes.indices.tolist(), person.liked_at.data.tolist()) == ([0, 2], [100, 400])


def test_init_proposes_tags_and_check_gives_shares_and_the_setting_for_names(cli, cypher, database):
    cypher(
        "CREATE (a:Fan {id: 'a', private: true})-[:FOLLOWS {since: date('2020-01-01')}]->(b:Fan {id: 'b'}), "
        "(b)-[:PLAYED {count: 120}]->(x:Song {id: 'x', style: 'cool|modal'}), "
        "(a)-[:REVIEWED {stars: 1}]->(y:Song {id: 'y'}), (b)-[:REVIEWED {stars: 5}]->(y), "
        "(x)-[:IN_GENRE]->(g:Genre {name: 'Jazz, Blues'}), (y)-[:IN_GENRE]->(g), "
        "(x)-[:ON]->(:Album {name: 'Kind'})"
    )
    assert cli("init").code == 0
    graph = extract(graphrec.connect(database.driver))
    assert graph.tags.names == (("Genre", "Jazz, Blues"), ("style", "cool"), ("style", "modal"))
    assert graph.tags.matrix.toarray().tolist() == [[1, 1, 1], [1, 0, 0]]
    assert graph.trusted_at.data == np.datetime64("2020-01-01", "s").astype(int)
    assert '# type = "ON"' in Path("graphrec.toml").read_text()
    said = " ".join(each.message + (each.remedy or "") for each in graphrec.check().findings)
    assert "1 of its 2 pairs are likes (50%)" in said
    assert "show_names = false" in said
    assert "you follow b" in (out := cli("explain", "a", "x", "-m", "trust").out)
    assert "who played it 120 times" in out


def test_a_question_that_was_answered_once_is_not_asked_again(cli, database, values):
    Path("first.csv").write_text("user,item,event\na,x,peek\n")
    assert "--kind peek=like" in cli("load", "--ratings", "first.csv").err
    load(cli, "--kind", "peek=view", ratings="user,item,event\na,x,peek\n")
    load(cli, ratings="user,item,event\nb,x,peek\nb,x,peek\n")
    load(cli, "--kind", "count", ratings="user,item,value\na,x,12.5\na,y,731.25\n")
    load(cli, ratings="user,item,value\nb,x,17.5\nb,y,911.75\n")
    assert rules(database) == {"RATED": ("count", None), "PEEK": ("view", None)}
    assert (values()["PEEK bx"], values()["RATED by"]) == (2, 911.75)


def test_stars_of_a_larger_scale_are_not_mixed_with_the_stored_ones_unasked(cli, database, values):
    load(cli, ratings="user,item,rating\na,x,5\na,y,2\n")
    Path("ten.csv").write_text("user,item,rating\nb,x,9\nb,y,4\nb,z,7\n")
    refused = cli("load", "--ratings", "ten.csv")
    assert (refused.code, len(values())) == (1, 2) and "--scale" in refused.err
    load(cli, "--ratings", "ten.csv", "--scale", "1", "10")
    assert rules(database) == {"RATED": ("stars", 6)}
