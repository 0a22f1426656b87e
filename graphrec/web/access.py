"""Who may talk to the server."""

import hmac
import ipaddress
import secrets
import time
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from graphrec.errors import UsageError

SHORTEST_TOKEN = 16
SESSION_SECONDS = 12 * 3600
_MAKE_ONE = 'python -c "import secrets; print(secrets.token_urlsafe())"'


class Access:
    """The rules for a server bound to `host`. Anything but loopback needs a `token`.

    After signing in, a browser holds a session, so that the token itself is never in a cookie. A session is
    signed with the token, so every server that has the token accepts it. The `cookie` is named after the
    token too, so servers on one host with other tokens do not sign each other out.
    """

    def __init__(self, host: str = "127.0.0.1", token: str | None = None, names: Iterable[str] = ()) -> None:
        self._names = {_host_name(name) or name.lower() for name in names}
        if not token and (not _is_loopback(host) or self._names):
            cause = f"the name {min(self._names)}" if _is_loopback(host) else host or "every address"
            raise UsageError(
                f"Serving on {cause} would let others read every user's recommendations. "
                f"Set GRAPHREC_TOKEN to a secret first. This makes one: {_MAKE_ONE}"
            )
        if token and (len(token) < SHORTEST_TOKEN or not token.isascii() or token.split() != [token]):
            raise UsageError(
                f"GRAPHREC_TOKEN must be {SHORTEST_TOKEN} or more ASCII characters, with no spaces. "
                f"This makes one: {_MAKE_ONE}"
            )
        self._token = token
        self._any_name = not _is_loopback(host) and not self._names
        self.cookie = f"graphrec_{self._signed('cookie').partition('.')[2][:8]}"

    @property
    def needs_token(self) -> bool:
        return bool(self._token)

    def knows_host(self, header: str) -> bool:
        """Whether a Host header names this server. A hostile site can point its own name at loopback."""
        name = _host_name(header)
        return name is not None and (self._any_name or _is_loopback(name) or name in self._names)

    def is_token(self, given: str) -> bool:
        return bool(self._token) and _same(given, self._token or "")

    def new_session(self) -> str:
        return self._signed(str(int(time.time()) + SESSION_SECONDS))

    def admits(self, authorization: str, cookie: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        bearer = scheme.lower() == "bearer" and self.is_token(given.strip())
        if not self._token or bearer:
            return True
        until = cookie.partition(".")[0]
        return _same(cookie, self._signed(until)) and until.isdecimal() and time.time() < int(until)

    def _signed(self, text: str) -> str:
        return f"{text}.{hmac.new((self._token or '').encode(), text.encode(), 'sha256').hexdigest()}"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _host_name(address: str) -> str | None:
    """The name without its port, or None if it cannot be read."""
    try:
        return urlsplit(f"//{address}").hostname or ""
    except ValueError:
        return None


@lru_cache(maxsize=64)
def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
