"""The syntax tree.

A term's `op` is a primitive's name or one of these forms:

    name, literal          `data` is the name of a variable or of a constant
    number, vector         `data` is an int, or a pair of them
    grid, table            `data` is a tuple of rows; a table's rows are keys, then a colour
    let, for_each          `args` are a value or list, and a body; `data` is the name bound
    within                 a view applied to an image, and a body in which `input` is what the view shows
    repeat                 a start, and a body that makes the next `grid` until nothing changes
    peers                  inside `for_each`: the list of its argument's values for all the members
    paint                  a canvas, then rules; the first rule that holds at a cell paints it
    rule, not              a colour or image, then masks that must all be solid, or under `not`, transparent
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from kernel.dsl.types import COLOUR, IMAGE
from kernel.grid import COLOURS


class Term(NamedTuple):
    op: str
    args: tuple["Term", ...] = ()
    data: Any = None


def call(op: str, *args: Term) -> Term:
    return Term(op, args)


def name(text: str) -> Term:
    return Term("name", (), text)


def literal(text: str) -> Term:
    return Term("literal", (), text)


def number(value: int) -> Term:
    return Term("number", (), value)


def vector(y: int, x: int) -> Term:
    return Term("vector", (), (y, x))


def colour(index: int) -> Term:
    return literal(COLOURS[index])


def for_each(variable: str, members: Term, body: Term) -> Term:
    return Term("for_each", (members, body), variable)


def let(variable: str, value: Term, body: Term) -> Term:
    """`body` with `variable` bound, if it is used."""
    return Term("let", (value, body), variable) if uses(body, variable) else body


def bound_in_body(term: Term) -> str | None:
    """The name that `term` binds in its last argument."""
    return term.data if term.op in ("let", "for_each") else {"within": "input", "repeat": "grid"}.get(term.op)


def uses(term: Term, variable: str) -> bool:
    """Whether `variable` is free in `term`."""
    if not term.args:
        return term.op == "name" and term.data == variable
    return any(uses(arg, variable) for arg in (term.args[:-1] if bound_in_body(term) == variable else term.args))


def walk(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args:
        yield from walk(arg)


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """`term` with each subterm that `values` lists replaced. It must not bind a name that they use."""
    if term in values:
        return values[term]
    return Term(term.op, tuple([substituted(arg, values) for arg in term.args]), term.data) if term.args else term


INPUT, GRID, FIGURE, BACKGROUND, IT = map(name, ("input", "grid", "figure", "background", "it"))
VARIABLES = {"input": IMAGE, "grid": IMAGE, "figure": IMAGE, "background": COLOUR}
"""What the search binds around the expressions that it tries: the canvas is `grid`, and its objects `figure`."""
