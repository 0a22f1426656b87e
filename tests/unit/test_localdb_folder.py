"""What the local database decides before any server starts."""

import json
import os
import socket
import subprocess
import sys

import pytest

from graphrec.errors import GraphrecError
from graphrec.localdb import configuration, process
from graphrec.localdb.folder import Record
from graphrec.localdb.java import find_java
from graphrec.localdb.launch import diagnosis
from graphrec.localdb.releases import DEFAULT, NEWEST
from graphrec.localdb.server import LocalServer
from graphrec.store.cache import snapshot_file


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    """A local database that has a store and is not running."""
    monkeypatch.setenv("GRAPHREC_HOME", str(tmp_path))
    monkeypatch.delenv("GRAPHREC_NEO4J_VERSION", raising=False)
    local = LocalServer.named("main")
    local.files.store.mkdir(parents=True)
    local.files.write_record(Record(DEFAULT.version))
    return local


@pytest.mark.parametrize("newer", [{"format": 2}, {"format": 1, "neo4j": "2099.01.0"}])
@pytest.mark.parametrize("command", [["start"], ["status"], ["reset", "--yes"], ["backup", "graph.dump"]])
def test_a_newer_database_is_refused_and_left_alone(stopped, cli, newer, command):
    stopped.files.record.write_text(json.dumps(newer))
    result = cli("db", *command)
    assert (result.code, "Upgrade graphrec" in result.err, stopped.files.store.exists()) == (1, True, True)


def test_a_store_is_opened_only_by_the_release_that_made_it(stopped, cli, monkeypatch):
    monkeypatch.setenv("GRAPHREC_NEO4J_VERSION", "2026.08")
    assert f"belongs to Neo4j {DEFAULT.version}" in cli("db", "start").err
    stopped.files.record.write_text("{")
    assert "version is unknown" in cli("db", "start").err
    assert cli("db", "reset", "--yes", "--format", "json").json["version"] == NEWEST.version
    monkeypatch.setenv("GRAPHREC_NEO4J_VERSION", "4.4")
    assert f"Set it to {DEFAULT.version} or" in cli("db", "start").err


def test_reset_asks_first_and_takes_no_address(stopped, cli):
    assert [cli("db", "reset", stdin=answer).code for answer in ("", "\n", "n\n")] == [1, 1, 1]
    assert cli("db", "reset", "--yes", "--uri", "bolt://127.0.0.1:1").code == 2
    assert cli("db", "reset", "--yes", "--demo").code == 0
    assert stopped.files.store.exists()
    snapshot_file("main").parent.mkdir()
    snapshot_file("main").touch()
    killed_midway = snapshot_file("main").parent / ".graphrec-left"
    killed_midway.mkdir()
    (killed_midway / snapshot_file("main").name).touch()
    assert cli("db", "reset", stdin="y\n").code == 0
    assert not stopped.files.data.exists()
    assert not list(snapshot_file("main").parent.iterdir())


def test_a_reused_pid_is_neither_believed_nor_signalled(stopped, cli):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        stopped.files.pid.write_text(str(bystander.pid))
        assert cli("db", "status", "--format", "json").json["running"] is False
        assert cli("db", "stop", "--format", "json").json == {"stopped": []}
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_backup_and_restore_check_their_file_first(stopped, cli, tmp_path):
    (tmp_path / "old.dump").write_text("kept")
    assert "--overwrite" in cli("db", "backup", "old.dump").err
    assert "is a folder" in cli("db", "backup", ".").err
    assert "no folder" in cli("db", "backup", "absent/new.dump").err
    assert "no local database" in cli("db", "backup", "new.dump", "--demo").err
    assert "no file" in cli("db", "restore", "absent.dump").err
    assert "Nothing was changed" in cli("db", "restore", "old.dump").err
    assert (tmp_path / "old.dump").read_text() == "kept"


def test_a_port_is_kept_while_it_is_free():
    first = configuration.with_free_ports(Record(DEFAULT.version))
    with socket.create_server(("127.0.0.1", first.bolt)):
        second = configuration.with_free_ports(first)
    assert second.http == first.http
    assert second.bolt not in (0, first.bolt, first.http)


@pytest.mark.parametrize(
    ("asked", "machine", "heap"),
    [("", 1000, 512), ("", 16000, 4000), ("", 256000, 8192), ("512m", 16000, 512), ("1.5 GB", 16000, 1536)],
)
def test_the_heap_follows_the_machine_or_the_user(monkeypatch, asked, machine, heap):
    monkeypatch.setenv("GRAPHREC_HEAP", asked)
    monkeypatch.setattr(configuration, "machine_megabytes", lambda: machine)
    assert configuration.heap_megabytes() == heap


@pytest.mark.parametrize("asked", ["4", "lots", "1m"])
def test_a_heap_that_is_no_size_is_refused(monkeypatch, asked):
    monkeypatch.setenv("GRAPHREC_HEAP", asked)
    with pytest.raises(GraphrecError, match="such as 512m"):
        configuration.heap_megabytes()


def test_the_newest_release_never_reports_or_broadcasts(stopped):
    stopped.files.extra_settings.write_text("# mine\nserver.memory.pagecache.size = 77m\n")
    configuration.configure_server(stopped.files, Record(NEWEST.version, 1, 2))
    lines = (stopped.folder / "conf" / "neo4j.conf").read_text().splitlines()
    silenced = ("dbms.usage_report", "dbms.fleet_manager", "server.fleet_discovery")
    assert {f"{name}.enabled=false" for name in silenced} <= set(lines)
    assert [line for line in lines if "pagecache" in line] == ["server.memory.pagecache.size=77m"]


def test_java_reads_each_argument_as_it_was_given(tmp_path):
    text, log = 'C:\\new folder\\"it\'s" #1 @home', tmp_path / "log"
    arguments = [f"-Dgiven={text}", "-XshowSettings:properties", "-version"]
    started = process.spawn(find_java(DEFAULT), arguments, tmp_path / "a file", tmp_path, log)
    assert started.wait() == 0
    assert f"given = {text}{os.linesep}".encode() in log.read_bytes()


def test_a_full_disk_in_the_log_is_named(tmp_path):
    (tmp_path / "log").write_text("Import error\nCaused by: java.io.IOException: No space left on device\n")
    assert "Free some space" in diagnosis(tmp_path / "log")


def test_finding_the_server_imports_nothing_heavy():
    code = "import sys, graphrec.localdb.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"jgo", "cjdk", "rich", "requests", "filelock", "numpy"} & set(loaded.split())
