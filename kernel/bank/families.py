"""Recipe lines that stand for many primitives, such as `*(HUE)` or `<box grow>(HUE)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kernel.dsl.registry import PRIMITIVES, UNDO, Primitive
from kernel.dsl.types import COLOUR, FIELD, NUMBER, VECTOR, Type, literals

_USUAL = {COLOUR: None, NUMBER: "<1 2 3>", VECTOR: "DIRECTION"}
"""What an argument of each type ranges over, unless that is all its constants. Rules choose colours better."""
SEARCHING = (
    "complete",
    "denoise",
    "find",
    "hub",
    "nestle",
    "register",
    "repair",
    "star",
    "symmetrise",
    "twin",
)
"""These take ten to a hundred times as long as most, so a family has them only by name."""


class Family(NamedTuple):
    primitives: list[str]
    """Empty for all."""
    arguments: list[str]


def split_family(text: str) -> Family | None:
    if not (found := re.fullmatch(r"(?:\*|<([\w ]+)>)\((.+)\)", text)):
        return None
    arguments = [""]
    for piece in found[2].split(", "):
        is_open = arguments[-1].count("(") > arguments[-1].count(")")
        arguments += [f"{arguments.pop()}, {piece}" if is_open else piece]
    return Family((found[1] or "").split(), arguments[1:])


def _usual_hole(kind: Type) -> str | None:
    """What a family puts in an argument that it does not name."""
    return _USUAL.get(kind, kind.name.upper() if literals(kind) else None)


def _suits(wanted: Type, given: Type) -> bool:
    """A program may mix up numbers and colours, and fields and images, but it seldom pays."""
    return wanted.accepts(given) and all((wanted is kind) == (given is kind) for kind in (FIELD, COLOUR))


def members(family: Family, kinds: Sequence[Type], result: Type) -> dict[str, str]:
    """By primitive, the calls that give a `result`, if the family's arguments are of these `kinds`."""
    left_out = {*SEARCHING, *UNDO, *(each.name for each in UNDO.values())}
    names = family.primitives or [name for name, each in PRIMITIVES.items() if not each.custom and name not in left_out]
    found = {name: _call(PRIMITIVES[name], family, kinds, result) for name in names if name in PRIMITIVES}
    return {name: call for name, call in found.items() if call}


def _call(primitive: Primitive, family: Family, kinds: Sequence[Type], result: Type) -> str | None:
    parameters = primitive.parameters
    if len(parameters) < len(kinds) or not _suits(result, primitive.result) or not all(map(_suits, parameters, kinds)):
        return None
    further = [_usual_hole(kind) for kind in parameters[len(kinds) :]]
    if not all(further):
        return None
    # A digit keeps two holes over one pool apart.
    holes = [f"{hole}{90 + at}" if hole[0] != "<" else hole for at, hole in enumerate(filter(None, further))]
    return f"{primitive.name}({', '.join([*family.arguments, *holes])})"
