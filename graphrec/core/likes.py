"""The rules by which interactions are likes, and what each like is worth."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import ArrayLike

from graphrec.core.arrays import Floats, Ints
from graphrec.core.meaning import settle
from graphrec.errors import GraphrecError, option
from graphrec.schema import Meaning, Relation, Rule

ANY_POSITIVE = 1e-9
"""The threshold for counts, such as plays or purchases."""

VIEW_WORTH = 0.2
"""What one view is worth beside a like."""
_LARGEST_EXCESS = 10_000
"""A larger count adds nothing, so nobody can make themselves heard by claiming one."""


def rule_of(relation: Relation, values: Floats | None, like_threshold: float | None = None) -> Rule:
    """The relation, with what it leaves undeclared settled. Values in doubt are stars, given a threshold."""
    fields = asdict(relation)
    fields.setdefault("inferred", relation.threshold is None and relation.kind in (None, "stars"))
    rule = Rule(**fields)
    advice = (
        f'Set kind = "count", or kind = "stars" and a threshold, for {rule.type} under [[ratings]] in '
        f"graphrec.toml, or give {option('like_threshold')}."
    )
    try:
        return settle(rule, values, event=rule.type, value=rule.value or "", advice=advice)
    except GraphrecError:
        if like_threshold is None:
            raise
    return replace(rule, kind="stars", threshold=like_threshold, inferred=False)


def main_rule(rules: Sequence[Rule]) -> Rule | None:
    """The type that a like threshold speaks of: stars before counts, and first one that declares none."""
    order = ("stars", "count", "like")
    fitting = (rule for rule in rules if rule.kind in order)
    return min(fitting, key=lambda rule: (order.index(rule.kind or ""), not rule.inferred), default=None)


def with_threshold(rules: Sequence[Rule], threshold: float | None) -> tuple[Rule, ...]:
    """The rules with another threshold for the main type and its like. One on another scale keeps its own."""
    main = main_rule(rules)
    if main is None or threshold in (None, ANY_POSITIVE):
        return tuple(rules)
    scale = (main.kind, main.threshold)
    return tuple(replace(r, threshold=threshold) if (r.kind, r.threshold) == scale else r for r in rules)


def amounts(rules: Sequence[Rule], types: Ints, values: Floats) -> Floats:
    """How large each like is: 1 for the least that is one, and rising ever more slowly with its value."""
    least = np.array([1 if r.adds_up else r.threshold if r.kind == "stars" else None for r in rules], float)
    excess = values - least[types]
    np.minimum(np.fmax(excess, 0, out=excess), _LARGEST_EXCESS, out=excess)  # `fmax` takes 0 for NaN.
    sizes: Floats = 1 + np.log1p(excess)
    return sizes


def usual_worth(rule: Rule) -> tuple[float, float]:
    """What the least like of this type counts for beside its weight, and the power of its amount.

    So stars above the threshold are all worth the same, and counts have falling returns.
    """
    return VIEW_WORTH if rule.kind == "view" else 1.0, 0.5 if rule.adds_up else 0.0


def worths(rules: Sequence[Rule], types: Ints, sizes: Floats, worth: ArrayLike | None = None) -> Floats:
    """What likes of these types and amounts count for. `worth` stands in for each rule's usual one."""
    scales, growths = np.reshape([usual_worth(rule) for rule in rules] if worth is None else worth, (-1, 2)).T
    values: Floats = (scales * [rule.weight for rule in rules])[types]
    return (values * sizes ** growths[types] if growths.any() else values).astype(np.float32)


def describe_rule(rule: Meaning) -> str:
    """The rule as the end of a sentence."""
    if rule.kind == "stars" and rule.threshold is not None:
        return describe_threshold(rule.threshold)
    if rule.kind == "count":
        least = "any positive count" if rule.threshold is None else f"a count of {rule.threshold:g} or more"
        return f"{least} is a like, and more means more"
    if rule.kind == "like" and rule.verb not in (None, "liked"):
        return f"everything {rule.verb} is a like"
    others = {"view": "a view is weak interest", "dislike": "a dislike never counts in favour"}
    return others.get(rule.kind or "", "every rating is a like")


def describe_rules(rules: Sequence[Relation]) -> str:
    """The rules of all types as the end of a sentence."""
    if len(rules) > 1:
        return "; ".join(f"for {rule.type}, {describe_rule(rule)}" for rule in rules)
    return describe_rule(rules[0]) if rules else "there are no ratings"


def describe_threshold(threshold: float) -> str:
    """The rule as the end of a sentence."""
    if threshold == ANY_POSITIVE:
        return "any positive value is a like"
    return f"a rating of {threshold:g} or more is a like"
