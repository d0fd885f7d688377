"""Terms as text."""

from kernel.dsl.piece import CLEAR
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import INPUT, IT, Term
from kernel.grid import COLOURS


def program_text(term: Term) -> str:
    """Named values first, each ending in a semicolon; then the result, as a pipeline if it has several stages."""
    if term.op == "let":
        return f"{term.data} = {_pipeline(term.args[0], None)}; {program_text(term.args[1])}"
    return _pipeline(term, INPUT)


def _is_stage(term: Term) -> bool:
    return term.op in PRIMITIVES or (term.op == "for_each" and term.data == IT.data)


def _pipeline(term: Term, implied: Term | None) -> str:
    """The chain of first arguments. Its start is left out if it is `implied`."""
    stages, start = [], term
    while _is_stage(start):
        stages.append(start)
        start = start.args[0]
    if len(stages) < (1 if start == implied == IT else 2):
        return text(term)
    parts = [_stage(stage) for stage in reversed(stages)]
    return " | ".join(parts if start == implied else [text(start), *parts])


def _stage(term: Term) -> str:
    if term.op == "for_each":
        return f"map({_pipeline(term.args[1], IT)})"
    return f"{term.op}({', '.join(map(text, term.args[1:]))})" if len(term.args) > 1 else term.op


def _cell(value: int) -> str:
    return "_" if value == CLEAR else str(value)


def _entry(row: tuple[int, ...]) -> str:
    keys = ", ".join(map(_cell, row[:-1]))
    return f"{keys if len(row) == 2 else f'({keys})'}: {COLOURS[row[-1]]}"


def text(term: Term) -> str:
    """A term as nested calls."""
    op, args, data = term
    match op:
        case "name" | "literal" | "number" | "vector":
            return str(data)
        case "grid":
            return "[" + ", ".join("[" + ", ".join(map(_cell, row)) + "]" for row in data) + "]"
        case "table":
            return "{" + ", ".join(map(_entry, data)) + "}"
        case "not":
            return "~" + text(args[0])
        case "rule":
            return f"{' & '.join(map(text, args[1:])) or 'always'}: {text(args[0])}"
        case "paint":
            return f"paint({text(args[0])}, {{{', '.join(map(text, args[1:]))}}})"
        case "for_each" if data == IT.data:
            return f"map({text(args[0])}, {_pipeline(args[1], IT)})"
        case "let" | "for_each":
            return f"{op}({data}, {text(args[0])}, {text(args[1])})"
    return f"{op}({', '.join(map(text, args))})"
