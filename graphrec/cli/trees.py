"""Draws a report as a tree, in which paths that start alike share a branch."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from graphrec.core.ids import Id
from graphrec.core.text import counted, for_terminal
from graphrec.explanation.parts import Explanation, Part, Step
from graphrec.explanation.reports import NAMED_OPENINGS, ItemReport, Report, SpreadReport
from graphrec.explanation.wording import clauses, first_clause, percent

_PEOPLE = 5
_ONWARD = "and on by smaller paths"
_SMALLER = "in smaller parts"
_END = "directly"
"""Shown only where one path ends and others go on."""


@dataclass
class _Branch:
    text: str
    amount: float = 0.0
    twigs: "dict[object, _Branch]" = field(default_factory=dict)


def explanation_tree(report: Report) -> str:
    """The heading, the notes, the parts with their shares, and who gave most."""
    if isinstance(report, SpreadReport):
        branches = [
            _Branch(
                f"{counted(ring.hops, 'hop')}: {counted(ring.reached, 'person', 'people')}"
                + (f", {ring.new:,} of them new" if ring.new < ring.reached else ""),
                ring.paths.score,
                dict(enumerate(_branches(report, ring.paths, openings=0))),
            )
            for ring in report.rings
        ]
        branches += _settled(_merged(report, (part for part in report.parts if part.kind == "long_walks")))
    else:
        branches = _branches(report, report, min(NAMED_OPENINGS, len(report.parts)))
    lines, measure = report.opening, measure_of(report, [branch.amount for branch in branches])
    if branches:
        lines += ["", *_lines(branches, measure)]
    if len(report.people) > 1:
        most = [f"{report.names.user(user)} {measure(sum_).strip()}" for user, sum_ in report.people]
        lines += ["", f"Over all paths, most comes from {', '.join(most[:_PEOPLE])}."]
    if report.remainder:
        lines.append("`--top 0` lists every path.")
    return "\n".join(map(for_terminal, lines))


def _branches(report: Report, explanation: Explanation, openings: int) -> list[_Branch]:
    """The parts, with the remainder spread over the largest first steps, where it says more."""
    root = _merged(report, explanation.parts)
    for step, amount in explanation.unlisted[:openings]:
        _grow(
            root, [first_clause(step, report.names), _SMALLER if step.is_item else _ONWARD], (step,), amount
        )
    branches = _settled(root)
    if others := [amount for _, amount in explanation.unlisted[openings:]]:
        branches.append(_Branch("other small paths", sum(others)))
    if tags := explanation.remainder - math.fsum(amount for _, amount in explanation.unlisted):
        branches.append(_Branch("other tags", tags))
    return branches


def _merged(report: Report, parts: Iterable[Part]) -> _Branch:
    root = _Branch("")
    for part in parts:
        steps = _straight(part.steps, report.user) if isinstance(report, ItemReport) else part.steps
        words = clauses(replace(part, steps=steps), report.names, report.user)
        if len(steps) < len(part.steps):
            direct = _people(steps)
            others = [key for key in dict.fromkeys(_people(part.steps)) if key not in direct]
            by = " and ".join("you" if key == report.user else report.names.user(key) for key in others)
            words.append(f"with a detour by {by}" if by else "walking back and forth")
        _grow(root, words, steps, part.contribution)
    return root


def _straight(steps: tuple[Step, ...], user: Id) -> tuple[Step, ...]:
    """A walk without the loops in which it comes back to someone."""
    kept: list[Step] = []
    for step in steps:
        passed = [user, *(None if each.is_item else each.id for each in kept)]
        if not step.is_item and step.id in passed:
            del kept[passed.index(step.id) :]
        else:
            kept.append(step)
    return tuple(kept)


def _people(steps: tuple[Step, ...]) -> list[Id]:
    return [step.id for step in steps if not step.is_item]


def _grow(branch: _Branch, words: list[str], steps: tuple[Step, ...], amount: float) -> None:
    for place, text in enumerate([*words, _END]):
        key = (text, steps[place : place + 1])  # Two people may have the same name.
        branch = branch.twigs.setdefault(key, _Branch(text))
        branch.amount += amount


def _settled(branch: _Branch) -> list[_Branch]:
    """The twigs, largest first, each joined with what follows it as long as the path does not fork."""
    settled = []
    for twig in sorted(
        branch.twigs.values(), key=lambda twig: (twig.text in (_ONWARD, _SMALLER), -abs(twig.amount))
    ):
        text, amount = twig.text, twig.amount
        while len(twig.twigs) == 1:
            [twig] = twig.twigs.values()
            text += "" if twig.text == _END else f", {twig.text}"
        settled.append(_Branch(text, amount, dict(enumerate(_settled(twig)))))
    return settled


def measure_of(report: Report, amounts: list[float]) -> Callable[[float], str]:
    """Shares, unless parts cancel each other so far that shares of what is left would mislead."""
    if sum(map(abs, amounts)) > 2 * abs(report.score):
        return lambda amount: f"{amount:+9.3g}"
    return lambda amount: f"{percent(report.share(amount)):>6}"


def _lines(branches: list[_Branch], measure: Callable[[float], str], indent: str = "") -> Iterator[str]:
    for branch in branches:
        fork, stem = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
        yield f"{measure(branch.amount)} {indent}{fork}{branch.text}"
        yield from _lines(list(branch.twigs.values()), measure, indent + stem)
