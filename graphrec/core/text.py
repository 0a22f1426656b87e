"""Text for people to read, in which users' own text acts as nothing but text."""

import re

SEPARATORS = re.compile("[|,;]")
"""What stands between tags that are written as one text."""
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def for_terminal(text: str) -> str:
    """The text with control characters spelt out, so that it cannot move the cursor or set colours."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def for_sheet(text: str) -> str:
    """The text with a leading apostrophe if a spreadsheet would run it as a formula."""
    risky = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n"))
    return f"'{text}" if risky and not _NUMBER.fullmatch(text) else text


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 hop" or "1,200 people"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
