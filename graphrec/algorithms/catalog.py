"""Turns a method's name and `--set` values into a checked method."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from graphrec.algorithms import parameters as family
from graphrec.algorithms.parameters import Parameters
from graphrec.core.scorer import Learned, Reach, Rules, Scorer
from graphrec.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    from graphrec.core.snapshot import Snapshot

_FAMILIES: list[Parameters] = [
    family.Auto(),
    family.Katz(),
    family.Diffusion(),
    family.TrustDiffusion(),
    family.Popular(),
    family.DirectTrust(),
    family.Jaccard(),
    family.RP3Beta(),
    family.Ease(),
]
_DIFFUSION_PRESETS = {
    "md": (1.0, 1.0),
    "hc": (0.0, 1.0),
    "hy": (0.16, 1.0),
    "spmd": (1.0, 2.6),
    "sphc": (0.0, 3.0),
    "sphy": (0.32, 2.0),
}
_FIXED_BY_PRESET = {
    "md": "lambda theta",
    "hc": "lambda theta",
    "hy": "theta",
    "spmd": "lambda",
    "sphc": "lambda",
}
_KATZ_LETTERS: dict[str, dict[str, Any]] = {
    "depth": {"n": 1, "p": 2},
    "degree_norm": {"n": "none", "i": "in", "c": "combined"},
    "row_norm": {"n": "none", "l1": "l1", "l2": "l2", "m": "max"},
    "boost": {"n": False, "b": True},
}
KATZ_PRESETS = {
    "ks_" + "".join(letters): family.Katz(
        **{key: _KATZ_LETTERS[key][letter] for key, letter in zip(_KATZ_LETTERS, letters, strict=True)}
    )
    for letters in itertools.product(*_KATZ_LETTERS.values())
    if (letters[0], letters[-1]) != ("n", "b")
}
_METHODS: dict[str, Parameters] = {
    **{parameters.kind: parameters for parameters in _FAMILIES},
    **{name: family.Diffusion(*values) for name, values in _DIFFUSION_PRESETS.items()},
    **KATZ_PRESETS,
}
METHOD_NAMES = tuple(_METHODS)

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


@dataclass(frozen=True)
class Method:
    """A method under the lower-case name that it was asked for by, with all its parameters."""

    name: str
    parameters: Parameters

    @property
    def kind(self) -> str:
        return self.parameters.kind

    @property
    def reach(self) -> Reach:
        return self.parameters.reach

    @property
    def has_neighbours(self) -> bool:
        return self.parameters.has_neighbours

    @property
    def goes_by_trust(self) -> bool:
        """Whether trust is all that it has to go on."""
        return isinstance(self.parameters, family.Neighbourhood)

    def values(self) -> dict[str, Any]:
        """All parameters, as JSON can hold them."""
        values = {key: getattr(self.parameters, each.name) for key, each in _keys(self.parameters).items()}
        return {key: "inf" if value == math.inf else value for key, value in values.items()}

    def search_space(self) -> dict[str, list[object]]:
        """The values worth trying for each parameter that the name does not fix."""
        fixed = _KATZ_LETTERS if self.name in KATZ_PRESETS else _FIXED_BY_PRESET.get(self.name, "").split()
        if getattr(self.parameters, "depth", None) == math.inf:
            fixed = [*fixed, "alpha"]  # Its limit depends on the graph.
        return {key: list(values) for key, values in self.parameters.search_space.items() if key not in fixed}

    def learn(self, snapshot: "Snapshot", previous: Learned | None = None) -> Learned:
        """What the method takes from the whole graph: `previous`, unless the graph has changed much since."""
        return self.parameters.learn(snapshot, previous)

    def build(self, snapshot: "Snapshot", learned: Learned, rules: Rules | None = None) -> Scorer:
        return self.parameters.build(snapshot, learned, rules or Rules())


def resolve(name: str, parameters: Mapping[str, object] | None = None) -> Method:
    """The named method, with these parameters in place of its own. Values may be text."""
    lower = name.strip().lower()
    if lower not in _METHODS:
        known = ", ".join(each.kind for each in _FAMILIES)
        raise UsageError(
            f"There is no method {name!r}.{did_you_mean(lower, _METHODS)} "
            f"The methods are {known}, and presets such as KS_PCMB and SPHY."
        )
    defaults, changes = _METHODS[lower], {}
    keys = _keys(defaults)
    for given, value in (parameters or {}).items():
        key = plain_key(given)
        if key not in keys:
            known = f"Its keys are {', '.join(keys)}." if keys else "It has none."
            raise UsageError(
                f"The method {lower} has no parameter {given!r}.{did_you_mean(key, keys)} {known}"
            )
        changes[keys[key].name] = _checked(key, keys[key], value)
    return Method(lower, replace(defaults, **changes))


def plain_key(key: str) -> str:
    """A parameter's name as methods spell it."""
    return key.lower().replace("-", "_")


def _keys(parameters: Parameters) -> dict[str, Field[Any]]:
    return {each.name.rstrip("_"): each for each in fields(parameters)}


def _checked(key: str, parameter: Field[Any], value: object) -> object:
    text = str(value).strip().lower()
    if parameter.type is bool:
        if text in _BOOLEANS:
            return _BOOLEANS[text]
        expected = "true or false"
    elif get_origin(parameter.type) is Literal:
        if text in get_args(parameter.type):
            return text
        expected = "one of " + ", ".join(get_args(parameter.type))
    else:
        if parameter.default is None and text == "none":
            return None
        low, high, whole, also = (parameter.metadata[name] for name in ("low", "high", "whole", "also"))
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if low <= number <= high and (number.is_integer() or not whole):
            return int(number) if whole else number
        if also and number == math.inf:
            return number
        expected = f"a {'whole ' if whole else ''}number from {low:g} to {high:,}" + (also and f", or {also}")
    raise UsageError(f"{key} must be {expected}, not {str(value)!r}.")
