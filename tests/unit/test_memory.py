"""Graphs from frames and from networkx."""

import networkx as nx
import pandas as pd
import pytest
from scipy.sparse import csr_array

import graphrec

RATINGS = pd.DataFrame({"user": [2, 2, 3, 3, 4], "item": list("abbcd"), "rating": [5, 4, 4, 5, 1]})
TRUST = pd.DataFrame({"truster": [1, 2], "trustee": [2, 3]})
KATZ = {"method": "katz", "like_threshold": 3}


def test_integer_ids_stay_integers_and_text_stays_text():
    lists = graphrec.recommend_all(graph=graphrec.from_frames(RATINGS, TRUST), **KATZ)
    assert lists["user"].dtype == "int64"
    assert lists[lists["user"] == 1]["item"].tolist()[:3] == ["b", "a", "c"]
    as_text = graphrec.from_frames(RATINGS.astype({"user": str}), TRUST.astype(str))
    assert graphrec.similar(1, graph=as_text, **KATZ)["user"].tolist() == ["2", "3"]


def test_everyones_lists_are_each_users_own():
    graph = graphrec.from_frames(RATINGS, TRUST)
    for user, rows in graphrec.recommend_all(graph=graph, exclude=["a"], **KATZ).groupby("user"):
        alone = graphrec.recommend(user, graph=graph, exclude="a", **KATZ)
        pd.testing.assert_frame_equal(rows.drop(columns="user").reset_index(drop=True), alone)


def test_details_and_rules_come_from_the_frames():
    items = pd.DataFrame(
        {
            "item": list("abc"),
            "title": list("ABC"),
            "hidden": [False, True, False],
            "year": [2001, 2001, 1999],
            "tags": [["x", "y"], ["x"], ["y"]],
        }
    )
    users = pd.DataFrame(
        {"user": [2, 3, 9], "name": ["Two", "Three", "Alone"], "private": ["no", "yes", None]}
    )
    graph = graphrec.from_frames(RATINGS, TRUST, items, users)
    assert graphrec.recommend(1, graph=graph, top=1, **KATZ)["title"].tolist() == ["A"]
    assert graphrec.recommend(1, graph=graph, filters={"year": 2001}, **KATZ)["item"].tolist() == ["a"]
    assert graphrec.recommend(1, graph=graph, filters={"tags": "x"}, **KATZ)["item"].tolist() == ["a"]
    assert graphrec.similar(1, graph=graph, **KATZ)["name"].tolist() == ["Two"]
    assert 3 not in graphrec.similar_all(graph=graph, **KATZ)["neighbour"].tolist()
    assert set(graphrec.recommend(9, graph=graph, **KATZ)["source"]) == {"popular"}
    with pytest.raises(graphrec.UnknownIdError, match="'8'"):
        graphrec.recommend(8, graph=graph, **KATZ)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph, nx.Graph])
def test_networkx_gives_what_frames_give(kind):
    network = kind(TRUST.to_numpy().tolist())
    network.add_nodes_from(RATINGS["item"], kind="item")
    network.add_edges_from((user, item, {"rating": rating}) for user, item, rating in RATINGS.to_numpy())
    mutual = pd.concat([TRUST, TRUST.set_axis(["trustee", "truster"], axis=1)])
    frames = graphrec.from_frames(RATINGS, TRUST if network.is_directed() else mutual)
    how = {**KATZ, "parameters": {"direction": "out"}}
    pd.testing.assert_frame_equal(
        graphrec.recommend_all(graph=graphrec.from_networkx(network), **how),
        graphrec.recommend_all(graph=frames, **how),
    )


def test_a_network_without_items_is_refused():
    with pytest.raises(graphrec.UsageError, match='kind="item"'):
        graphrec.from_networkx(nx.path_graph(3))


def test_a_like_threshold_that_is_no_number_is_refused():
    graph = graphrec.from_frames(pd.DataFrame({"user": ["ann"], "item": ["film"]}))
    with pytest.raises(graphrec.UsageError, match="finite"):
        graphrec.recommend("ann", graph=graph, like_threshold=float("nan"))


def test_a_neighbourhood_keeps_its_dislikes_and_views_apart_from_likes():
    events = pd.DataFrame({"user": 2, "item": [*"abc"], "event": ["skip", "buy", "view"]})
    network = graphrec.neighbourhood(1, graph=graphrec.from_frames(events, TRUST))
    assert [network.edges["user:2", f"item:{item}"]["kind"] for item in "abc"] == ["dislike", "like", "view"]
    again = graphrec.from_networkx(network)
    assert graphrec.recommend(1, graph=again, method="katz")["item"].tolist() == ["b", "c"]


def test_matrices_and_networks_can_answer_the_question_about_their_kind():
    plays, network = csr_array([[1, 1, 9]]), nx.DiGraph()
    network.add_nodes_from("abc", kind="item")
    network.add_weighted_edges_from(zip("uuu", "abc", plays.data, strict=True), "rating")
    for make, given in ((graphrec.from_sparse, plays), (graphrec.from_networkx, network)):
        with pytest.raises(graphrec.GraphrecError, match=r"options=FileOptions\(kind='count'\)"):
            make(given)
        assert make(given, options=graphrec.FileOptions(kind="count")).snapshot().likes.nnz == 3


def test_the_graphs_own_threshold_and_an_equal_asked_one_share_a_snapshot():
    graph = graphrec.from_frames(RATINGS, TRUST)
    assert graph.snapshot(3) is graph.snapshot()
    assert graph.snapshot(5).likes.nnz == 2
