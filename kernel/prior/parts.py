"""A program as the parts that banks supply, without the rules and loops that fitters put around them."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, IT, Term, call, literal
from kernel.dsl.types import COLOUR, LITERALS


class Role(StrEnum):
    """What a part is for."""

    OUTPUT = "output"
    """A whole output, or a canvas."""
    FEATURE = "feature"
    """A cell rule's condition or source."""
    VIEW = "view"
    SEGMENTATION = "segmentation"
    ACTION = "action"
    INK = "ink"
    TRAIT = "trait"
    """A number that an object rule's condition tests."""
    OFFSET = "offset"
    """The vector that a whole image is moved by."""

    @property
    def in_loop(self) -> bool:
        return self in (Role.ACTION, Role.INK, Role.TRAIT)


class Part(NamedTuple):
    role: Role
    term: Term


_TESTS = ("keep", "exactly", "above", "equals", "exceeds")
USUAL_BACKGROUNDS = (BACKGROUND, literal("black"), call("colour_of", GRID, literal("main")))


def parts(program: Term) -> Iterator[Part]:
    """The parts, written as recipes are: over `grid`, `figure`, `background` and `it`, with no other names."""
    return _parts(inlined(program, {INPUT.data: GRID}), Role.OUTPUT)


def inlined(term: Term, names: Mapping[str, Term]) -> Term:
    """Named values written out. A `let` remains only where `grid` becomes another canvas."""
    op, args, data = term
    if op == "name":
        return names.get(data, term)
    if op == "let":
        value = inlined(args[0], names)
        if data in (GRID.data, INPUT.data) and value != GRID:
            canvas = {INPUT.data: INPUT if data == GRID.data else GRID, GRID.data: GRID}
            return Term(op, (value, inlined(args[1], {**names, **canvas})), GRID.data)
        return inlined(args[1], {**names, data: term_of if (term_of := _STANDARD.get(data)) else value})
    if op in ("for_each", "within"):
        bound = {data: IT} if op == "for_each" else {INPUT.data: GRID}
        return Term(op, (inlined(args[0], names), inlined(args[1], {**names, **bound})), data and IT.data)
    term = Term(op, tuple(inlined(arg, names) for arg in args), data)
    return FIGURE if op == "strip" and term.args[0] == GRID and term.args[1] in USUAL_BACKGROUNDS else term


_STANDARD = {term.data: term for term in (BACKGROUND, FIGURE)}


def _is_constant(term: Term) -> bool:
    return term.op == "number" or (term.op == "literal" and LITERALS[term.data][0] is COLOUR)


def tested(condition: Term) -> Term:
    """What a condition compares with a constant, or with the canvas."""
    op, args, _ = condition
    if op == "not":
        return tested(args[0])
    return args[0] if (op in _TESTS and _is_constant(args[1])) or (op == "same" and args[1] == GRID) else condition


def _parts(term: Term, role: Role) -> Iterator[Part]:
    op, args, _ = term
    if op in ("let", "repeat"):
        yield from _parts(args[0], Role.OUTPUT)
        yield from _parts(args[1], role)
    elif op == "within":
        yield Part(Role.VIEW, args[0])
        yield from _parts(args[1], role)
    elif op == "paint":
        yield from _parts(args[0], role) if args[0].op not in ("wash", "clear") else ()
        for source, *conditions in (rule.args for rule in args[1:]):
            for feature in (source, *map(tested, conditions)):
                yield from _parts(feature, Role.FEATURE)
    elif op == "overlay" and role is Role.OUTPUT:
        yield from _parts(args[0], role) if args[0].op != "wash" else ()
        yield from _parts(args[1], Role.FEATURE)
    elif op in ("at_origin", "fill") and role is Role.OUTPUT:
        yield from _parts(args[0], role)
    elif op.startswith("lookup"):
        for key in args[:-1]:
            yield from _parts(key, Role.FEATURE)
    elif op in ("place", "top") and args[-1].op == "for_each":
        yield from _loop_parts(term, role)
    elif term not in (GRID, INPUT, BACKGROUND) and not _is_constant(term):
        yield Part(role, term)


def _loop_parts(term: Term, role: Role) -> Iterator[Part]:
    layers, body = term.args[-1].args
    if layers.op in ("turns", "palette") or (body.op == "move" and body.args[0].op == "let"):
        yield from _parts(body.args[0] if body.op == "move" else body, role)
        return
    yield Part(Role.SEGMENTATION, layers)
    action = body
    while action.op in ("when", "unless", "recolour"):
        action, argument = action.args[0], action
        if not _is_constant(argument.args[1]):
            yield Part(Role.INK if argument.op == "recolour" else Role.TRAIT, tested(argument.args[1]))
    yield Part(Role.ACTION, action)
    if action == body:  # With nothing learned, it may as well have come whole.
        yield Part(role, term)
