"""Who the HTTP server lets in. Nothing here opens a socket."""

import pytest

from graphrec.errors import UsageError
from graphrec.web.access import Access

TOKEN = "sixteen-letters!"


@pytest.mark.parametrize(
    "host", ["0.0.0.0", "::", "", "192.0.2.1", "example.invalid", "127.0.0.1.example.invalid"]
)
def test_an_address_beyond_loopback_is_refused_without_a_token(cli, monkeypatch, host):
    monkeypatch.setattr("graphrec.web.server._bind", lambda *_: pytest.fail("it tried to bind"))
    result = cli("serve", "--host", host)
    assert result.code == 2
    assert "GRAPHREC_TOKEN" in result.err


def test_a_public_name_needs_a_token_too():
    with pytest.raises(UsageError, match="GRAPHREC_TOKEN"):
        Access(names=["shop.example"])


@pytest.mark.parametrize("token", ["short", "sixteen letters!", "sixteen-letters!\n", "sixteen-lettérs!"])
def test_a_token_that_is_weak_or_cannot_be_sent_is_refused_and_not_repeated(token):
    with pytest.raises(UsageError, match="16 or more") as refusal:
        Access(token=token)
    assert token not in str(refusal.value)


@pytest.mark.parametrize(
    ("header", "known"),
    [
        ("localhost:8000", True),
        ("LOCALHOST", True),
        ("127.0.0.1:1", True),
        ("[::1]:8000", True),
        ("Shop.Example:443", True),
        ("localhost.example.invalid", False),
        ("127.0.0.1.example.invalid", False),
        ("[::1", False),
        ("", False),
    ],
)
def test_host_headers(header, known):
    assert Access("127.0.0.1", TOKEN, ["shop.example"]).knows_host(header) is known


def test_a_name_may_be_given_with_its_port():
    assert Access("127.0.0.1", TOKEN, ["Shop.example:8443"]).knows_host("shop.example:8443")


def test_a_public_server_answers_to_any_name_until_it_is_given_some():
    assert Access("0.0.0.0", TOKEN).knows_host("graphrec:8000")
    assert not Access("0.0.0.0", TOKEN, ["shop.example"]).knows_host("graphrec:8000")


def test_only_the_token_or_the_session_admits():
    access = Access(token=TOKEN)
    assert access.admits(f"bearer {TOKEN}", "")
    assert access.admits("", access.new_session())
    for authorization, cookie in [
        ("", ""),
        (TOKEN, ""),
        (f"Bearer {TOKEN[:-1]}", ""),
        ("Bearer é", "é"),
        ("", TOKEN),
    ]:
        assert not access.admits(authorization, cookie)


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("graphrec.cli.serve.find_spec", lambda name: None)
    result = cli("serve")
    assert result.code == 1
    assert 'pip install ".[serve]"' in result.err
