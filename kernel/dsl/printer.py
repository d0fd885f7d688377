"""Terms as text."""

from collections.abc import Iterable

from kernel.dsl.layout import laid_out
from kernel.dsl.piece import CLEAR
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import INPUT, IT, Term
from kernel.grid import COLOURS

_CONSTANTS = ("literal", "number", "vector")


def program_text(term: Term) -> str:
    """Named values first, each ending in a semicolon; then the result. A long program takes several lines."""
    statements = []
    while term.op == "let":
        statements.append(f"{term.data} = {_pipeline(term.args[0], INPUT)}")
        term = term.args[1]
    return laid_out("; ".join([*statements, _pipeline(term, INPUT)]))


def _is_stage(term: Term) -> bool:
    return term.op in PRIMITIVES or term.op == "paint" or (term.op == "for_each" and term.data == IT.data)


def _pipeline(term: Term, implied: Term) -> str:
    """The chain of first arguments. Its start is left out if it is `implied`."""
    stages, start, brief = [], term, implied == INPUT
    while _is_stage(start):
        stages.append(start)
        start = start.args[0]
    if len(stages) < (1 if start == implied == IT else 2):
        return text(term, brief)
    parts = [_stage(stage, brief) for stage in reversed(stages)]
    return " | ".join(parts if start == implied else [text(start, brief), *parts])


def _stage(term: Term, brief: bool) -> str:
    """A call without its first argument."""
    if term.op == "for_each":
        return f"map({_pipeline(term.args[1], IT)})"
    if term.op == "paint":
        return f"paint({{{_listed(term.args[1:], brief)}}})"
    return f"{term.op}({_listed(term.args[1:], brief)})" if len(term.args) > 1 else term.op


def _listed(terms: Iterable[Term], brief: bool, separator: str = ", ") -> str:
    return separator.join([text(term, brief) for term in terms])


def _cell(value: int) -> str:
    return "_" if value == CLEAR else str(value)


def _entry(row: tuple[int, ...]) -> str:
    keys = ", ".join(map(_cell, row[:-1]))
    return f"{keys if len(row) == 2 else f'({keys})'}: {COLOURS[row[-1]]}"


def text(term: Term, brief: bool = False) -> str:
    """A term as nested calls. If `brief`, `input` is left out before constants and rules, as in `strip(black)`."""
    op, args, data = term
    match op:
        case "name" | "literal" | "number" | "vector":
            return str(data)
        case "grid":
            return "[" + ", ".join("[" + ", ".join(map(_cell, row)) + "]" for row in data) + "]"
        case "table":
            return "{" + ", ".join(map(_entry, data)) + "}"
        case "not":
            return "~" + text(args[0], brief)
        case "rule":
            return f"{_listed(args[1:], brief, ' & ') or 'always'}: {text(args[0], brief)}"
        case "paint" if brief and args[0] == INPUT:
            return _stage(term, brief)
        case "paint":
            return f"paint({text(args[0], brief)}, {{{_listed(args[1:], brief)}}})"
        case "for_each" if data == IT.data:
            return f"map({text(args[0], brief)}, {_pipeline(args[1], IT)})"
        case "let" if args[1].op == "let":
            return f"let({data}, {text(args[0], brief)}, {text(args[1], brief).removeprefix('let(')}"
        case "let" | "for_each":
            return f"{op}({data}, {_listed(args, brief)})"
    if brief and len(args) > 1 and args[0] == INPUT and all(arg.op in _CONSTANTS for arg in args[1:]):
        return _stage(term, brief)
    return f"{op}({_listed(args, brief)})"
