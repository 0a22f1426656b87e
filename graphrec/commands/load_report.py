"""What a load read, and what that did to the graph."""

from dataclasses import dataclass

from graphrec.core.text import counted

_NOUNS = {
    "users": "user",
    "items": "item",
    "ratings": "rating",
    "trusts": "trust statement",
    "blocks": "block",
    "unrated": "missing value",
    "rejected": "bad row",
    "repeats": "repeated row",
    "self_trust": "self-trust row",
    "outdated": "outdated row",
    "replaced": "stored value",
}


@dataclass(frozen=True)
class LoadReport:
    """What the input held, after repeats and self-trust were dropped, and what that did to the graph.

    `created` counts new nodes and edges, `replaced` the stored values that gave way to others, and
    `outdated` the rows that were left out because the stored one is later. `removed` counts the nodes
    and edges that went when replacing.
    """

    users: int
    items: int
    ratings: int
    trusts: int
    rejected: int
    repeats: int
    self_trust: int
    created: int = 0
    replaced: int = 0
    outdated: int = 0
    blocks: int = 0
    unrated: int = 0
    removed: int = 0

    def describe(self) -> dict[str, str]:
        """The report in words, without the counts that are zero."""

        def told(*names: str) -> str:
            return in_words({name: getattr(self, name) for name in names})

        whole = self.created >= self.users + self.items + self.ratings + self.trusts + self.blocks
        some = f"{self.created:,} of these; the graph had the rest" if self.created else "nothing new"
        lines = {
            "Read": told("users", "items", "ratings", "trusts", "blocks"),
            "Left out": told("rejected", "repeats", "self_trust", "unrated", "outdated"),
            "Added": "all that was read" if whole else some,
            "Changed": told("replaced"),
            "Removed": f"{self.removed:,} that the files lack" if self.removed else "",
        }
        return {label: text for label, text in lines.items() if text}


def in_words(counts: dict[str, int]) -> str:
    return ", ".join(counted(n, _NOUNS[name]) for name, n in counts.items() if n > 0)
