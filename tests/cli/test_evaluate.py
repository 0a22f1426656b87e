"""`evaluate`, `tune` and `reproduce`, as users run them."""

import csv
import io
import re
import tomllib
from pathlib import Path
from typing import ClassVar

import pytest

import graphrec
from graphrec.datasets.synthetic import generate
from graphrec.recommender.choice import configured_method
from graphrec.settings import read_settings


@pytest.fixture(scope="module")
def dataset():
    return generate(300)


@pytest.fixture(scope="module")
def files(dataset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    dataset.ratings.to_csv(folder / "ratings.csv", index=False)
    dataset.trust.to_csv(folder / "trust.csv", index=False)
    return "--ratings", folder / "ratings.csv", "--trust", folder / "trust.csv"


@pytest.mark.parametrize("protocol", ["cold", "paper", "holdout", "time"])
def test_json_has_a_row_for_each_name_as_asked(cli, files, protocol):
    options = ("--protocol", protocol, "--top", 5, "--splits", 2, "--format", "json")
    rows = cli("evaluate", *files, "-m", "KS_PCMB", "-m", "trust-diffusion", *options).json
    assert [row["method"] for row in rows] == ["KS_PCMB", "trust-diffusion"]
    for row in rows:
        assert 0 < row["ndcg"] < 1
        assert row["intervals"]["ndcg"][0] < row["ndcg"] < row["intervals"]["ndcg"][1]
        assert len(row["at"]["recall"]) == 5
        assert row["at"]["recall"][-1] == pytest.approx(row["recall"])
        assert sum(band["users"] for band in row["by_ratings"]) >= row["users"]
        assert row["versus"]["baseline"] == "popular"
        assert ("ranking_score" in row) == (protocol == "holdout")
    assert rows[0]["parameters"]["direction"] == ("in" if protocol == "paper" else "both")


def test_the_table_ends_in_a_verdict_and_the_report_stands_alone(cli, files):
    result = cli("evaluate", *files, "-m", "katz", "--baselines", "--report", "report.html")
    assert result.code == 0, result.err
    assert re.search(r"is best, with nDCG@10 0\.\d{4}", result.out.splitlines()[-1])
    page = Path("report.html").read_text(encoding="utf-8")
    for name in ("katz", "popular", "trust", "jaccard"):
        assert name in result.out
        assert f"<td>{name}</td>" in page
    assert page.count("<img") >= 3
    assert set(re.findall(r'(?:src|href)="(\w+):', page)) == {"data"}


def test_without_trust_or_times_the_default_is_holdout_and_csv_is_flat(cli, dataset):
    dataset.ratings.drop(columns="time").to_csv("undated.csv", index=False)
    result = cli("evaluate", "--ratings", "undated.csv", "--splits", 1, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["method"] for row in rows] == ["auto", "diffusion", "rp3beta", "ease", "popular"]
    assert {row["protocol"] for row in rows} == {"holdout"}


def test_with_times_the_default_is_time_with_newcomers_beside_it(cli, files):
    options = ("evaluate", *files, "-m", "katz,diffusion", "--baselines", "--splits", 4)
    rows = {row["method"]: row for row in cli(*options, "--format", "json").json}
    assert {row["protocol"] for row in rows.values()} == {"time"}
    assert rows["katz"]["newcomers"]["protocol"] == "cold"
    assert rows["trending"]["newcomers"] is rows["diffusion"]["newcomers"] is None
    assert "newcomers.ndcg" in cli(*options, "--format", "csv").out
    assert "newcomers" not in cli(*options, "--protocol", "time", "--format", "json").json[0]


@pytest.mark.parametrize("command", ["evaluate", "tune"])
def test_the_ranking_score_implies_holdout(cli, files, command):
    rows = cli(
        command, *files, "-m", "jaccard", "--metric", "ranking_score", "--splits", 1, "--format", "json"
    ).json
    assert {row["protocol"] for row in rows} == {"holdout"}


def test_method_objects_are_evaluated_and_tuned_like_names(dataset):
    class Friends(graphrec.Method):
        kind = "friends"
        grid: ClassVar = {"power": (0.5, 1.0)}
        power: float = 2.0

        def block_scorer(self, graph):
            return lambda users: (users.trusts @ graph.likes).power(self.power)

    graph = graphrec.from_frames(dataset.ratings, dataset.trust)
    found = graphrec.evaluate([Friends(), graphrec.Katz(k=5), "katz"], graph=graph, protocol="cold", splits=2)
    assert list(found.results) == ["friends", "katz(k=5)", "katz"]
    named = graphrec.evaluate("katz", graph=graph, protocol="cold", splits=2, parameters={"k": 5})
    assert found.rows[1]["ndcg"] == named.rows[0]["ndcg"] != found.rows[2]["ndcg"]
    tuning = graphrec.tune(Friends(), graph=graph, save=False)
    assert [point["power"] for point, _ in tuning.trials] == [2.0, 0.5, 1.0]


def test_a_method_with_nothing_to_go_on_is_named_and_cannot_be_tuned(cli, files):
    lines = cli("evaluate", *files[:2], "-m", "katz, sphy", "--splits", 1).out.splitlines()
    assert [line.split()[0] for line in lines if "nothing to go on" in line] == ["katz", "katz"]
    assert any(re.search(r"Against popular \(0\.\d{4}\)", line) for line in lines)
    assert "from popular items alone" in cli("evaluate", *files[:2], "-m", "katz", "--splits", 1).out
    assert "the graph has none" in cli("tune", *files[:2], "-m", "katz").err
    assert not Path("graphrec.toml").exists()


def test_files_are_read_with_the_kind_that_the_mapping_declares(cli, files):
    Path("graphrec.toml").write_text('[[ratings]]\ntype = "RATED"\nvalue = "rating"\nkind = "count"\n')
    assert "any positive count" in cli("evaluate", *files, "-m", "popular", "--protocol", "time").out


def test_a_parameter_reaches_the_methods_that_have_it(cli, files):
    names = ("-m", "katz", "-m", "jaccard", "-m", "popular")
    settings = ("--set", "katz.k=7", "--set", "k=5", "--splits", 1)
    rows = cli("evaluate", *files, *names, *settings, "--format", "json").json
    assert [row["parameters"].get("k") for row in rows] == [7, 5, None]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("evaluate", "-m", "kats"), "katz"),
        (("evaluate", "-m", "katz", "--set", "alpah=1"), "Did you mean 'alpha'"),
        (("evaluate", "--protocol", "warm"), "cold, paper, holdout, time"),
        (("evaluate", "--splits", 0), "--splits"),
        (("evaluate", "--top", 10**6), "--top"),
        (("evaluate", "--report", "absent/report.html"), "no folder absent"),
        (("evaluate", "epinions"), "one source"),
        (("tune", "-m", "popular"), "no parameter"),
        (("tune", "--protocol", "paper"), "cannot tune"),
        (("tune", "--metric", "ranking_score", "--protocol", "cold"), "needs the holdout protocol"),
        (("evaluate", "--cutoff", "soon"), "such as 2024"),
        (("evaluate", "--cutoff", "1999-01-01"), "nothing to train on"),
        (("evaluate", "--cutoff", "2024-01-01", "--protocol", "cold"), "needs the time protocol"),
        (("evaluate", "--protocol", "fixed"), "--test"),
        (("evaluate", "--export-split", "out", "--splits", 3), "one split"),
    ],
)
def test_wrong_usage_names_the_cause(cli, files, arguments, words):
    result = cli(*arguments, *files)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_the_database_and_frames_give_the_figures_of_the_files(cli, files, dataset, database, cypher):
    options = ("evaluate", "--protocol", "time", "-m", "katz", "-m", "diffusion", "--format", "json")
    expected = cli(*options, *files).json
    assert cli("load", *files).code == 0
    assert cli("score", "-m", "popular").code == 0
    edges = cypher("MATCH ()-[r]->() RETURN count(r) AS edges")
    assert cli(*options).json == expected
    assert cypher("MATCH ()-[r]->() RETURN count(r) AS edges") == edges
    frames = graphrec.from_frames(dataset.ratings, dataset.trust)
    found = graphrec.evaluate(["katz", "diffusion"], graph=frames, protocol="time").frame()
    assert found["ndcg"].tolist() == [row["ndcg"] for row in expected]


def test_tune_saves_where_score_looks_and_keeps_the_rest_of_the_file(cli, files):
    text = "# Ours.\nformat = 1\n\n[methods.Jaccard]  # By hand.\nk = 3\n\n[methods.katz]\nk = 9  # Keep.\n"
    config = Path("graphrec.toml")
    config.write_text(text)
    config.chmod(0o600)
    options = ("tune", *files, "-m", "jaccard", "--set", "direction=out", "--splits", 2)
    assert cli(*options, "--dry-run").code == 0
    assert config.read_text() == text

    default, tuned = cli(*options, "--format", "json").json
    assert (default["setting"], tuned["setting"]) == ("default", "tuned")
    assert tuned["validation"] >= default["validation"]
    assert configured_method(read_settings(), "jaccard").values() == tuned["parameters"]
    assert tuned["parameters"]["direction"] == "out"
    assert all(line in config.read_text() for line in text.splitlines() if line != "k = 3")
    assert config.stat().st_mode & 0o777 == 0o600


def test_tune_starts_a_file_if_there_is_none(cli, files):
    result = cli("tune", *files, "--splits", 1)
    assert result.code == 0, result.err
    assert re.search(r"Default +Tuned +2nd", result.out)
    assert "None" not in result.out.replace("None of", "")
    assert "degree_norm" in tomllib.loads(Path("graphrec.toml").read_text())["methods"]["katz"]
    assert "graphrec.toml" in cli("evaluate", *files, "-m", "katz", "--splits", 1).err


@pytest.mark.parametrize("command", [("evaluate",), ("tune",), ("evaluate", "--export-split", "split")])
def test_trust_alone_leaves_nothing_to_test(cli, files, command):
    assert "no ratings to test on" in cli(*command, *files[2:]).err


def test_tuning_on_a_recipe_changes_only_a_file_that_is_named(cli, files):
    Path("set.toml").write_text('title = "Set"\n[ratings]\nfile = "ratings.csv"\n')
    options = ("tune", "set.toml", "--from", files[1].parent, "-m", "trending", "--splits", 1)
    assert "Nothing was saved" in cli(*options).err
    assert not Path("graphrec.toml").exists()
    Path("other.toml").touch()
    assert cli(*options, "--config", "other.toml").code == 0
    assert "half_life" in read_settings("other.toml").methods["trending"]


def test_the_diffusion_paper_runs_on_any_ratings(cli, monkeypatch):
    monkeypatch.setattr("graphrec.evaluation.papers.diffusion_experiment._STRIDES", (16,))
    generate(60).ratings.to_csv("ratings.csv", index=False)
    result = cli("reproduce", "diffusion", "--ratings", "ratings.csv", "--splits", 1, "--format", "json")
    first = [row for row in result.json if row["table"] == "table-1"]
    assert [row["method"] for row in first] == ["MD", "SPMD", "HC", "SPHC", "HY", "SPHY"]
    assert not any("paper" in row for row in result.json)
    written = {file.name for file in Path("reproduction").iterdir()}
    assert {f"diffusion-{name}.png" for name in ("theta", "heat-maps", "nearest", "sparsity")} < written
    assert {"diffusion.html", "diffusion-table-2.csv"} < written
