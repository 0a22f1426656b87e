"""Fills templates into whole documents, with their script and style inlined and nothing else allowed."""

import base64
import hashlib
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from graphrec.core.text import counted
from graphrec.page.address import HOPS, MOST_ITEMS, Address, Node
from graphrec.page.labels import words
from graphrec.page.picture import lay_out, shortened

_ASSETS = Path(__file__).parent / "assets"
_STYLES = ("base.css", "explore.css")


def render(template: str, *scripts: str, **values: object) -> str:
    """A document. Only the site's pages, which have a `site.js` alone, may ask their own server for more."""
    script, script_digest = _inlined(*scripts)
    style, style_digest = _inlined(*_STYLES)
    policy = [
        "default-src 'none'",
        f"script-src {script_digest}",
        f"style-src {style_digest}",
        *(["connect-src 'self'"] if scripts == ("site.js",) else []),
        "img-src data:",
        "base-uri 'none'",
        "form-action 'self'",
        "require-trusted-types-for 'script'",
    ]
    page = _templates().get_template(template)
    return page.render(policy="; ".join(policy), script=script, style=style, **values)


def percent(share: float) -> str:
    """A share to one decimal, so that a column of them can be added up."""
    if 0 < abs(share) < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-6:
        return ">99.9%"
    return f"{share:.1%}".replace("-", "\N{MINUS SIGN}")


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "percent": percent,
        "moment": _moment,
        "counted": counted,
        "shortened": shortened,
        "query": urlencode,
        "number": "{:,}".format,
        "score": lambda score: f"{score:,.0f}" if abs(score) >= 99.95 else f"{score:#.3g}",
    }
    templates.globals.update(
        lay_out=lay_out, words=words, Node=Node, Address=Address, HOPS=HOPS, MOST_ITEMS=MOST_ITEMS
    )
    return templates


@cache
def _inlined(*names: str) -> tuple[str, str]:
    """The files as one text, and the digest by which the page's policy allows it."""
    text = "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)
    return text, f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
