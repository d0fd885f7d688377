"""The places in a program where another expression could stand, and the parts that have a value of their own."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from kernel.dsl.graph import Graph, Node
from kernel.dsl.holes import HOLE
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import Term, bound_in_body, name
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, LITERALS, MASK, NUMBER, NUMBERS, TABLE, VECTOR, Type

type Path = tuple[int, ...]
"""The argument to take at each level, from the root."""
type Names = Mapping[str, Type]

MAX_PART = 400
"""A part with more terms than this, once its names are written out, is passed over."""
_KINDS = {"number": NUMBER, "vector": VECTOR, "table": TABLE}


class Site(NamedTuple):
    path: Path
    term: Term
    """What stands there now."""
    kinds: tuple[Type, ...]
    """What may."""
    parent: str
    names: Names
    in_loop: bool


def kind_of(term: Term, names: Names) -> Type:
    op, args, data = term
    if op in PRIMITIVES:
        return PRIMITIVES[op].result
    match op:
        case "name":
            return names[data]
        case "literal":
            return LITERALS[data][0]
        case "let":
            return kind_of(args[1], _in_body(term, names))
        case "for_each" | "peers":
            return LAYERS if IMAGE.accepts(kind_of(args[-1], _in_body(term, names))) else NUMBERS
    return data[-1] if op == HOLE else _KINDS.get(op, IMAGE)


def _in_body(term: Term, names: Names) -> Names:
    if (variable := bound_in_body(term)) is None:
        return names
    kind = kind_of(term.args[0], names)
    return {**names, variable: (kind.member or kind) if term.op == "for_each" else kind}


def sites(term: Term, names: Names) -> list[Site]:
    """In the order in which the program runs, but each before its own arguments."""
    return list(_sites(Site((), term, (IMAGE,), "", names, False)))


def _sites(site: Site) -> Iterator[Site]:
    path, term, _, parent, names, in_loop = site
    is_view = parent == "within" and not path[-1]
    if term.op == HOLE:
        yield site._replace(kinds=term.data)
    elif term.op not in ("rule", "not") and not is_view:
        yield site
    for slot, arg in enumerate(term.args):
        inner = _in_body(term, names) if slot else names
        if term.op in PRIMITIVES:
            kinds: tuple[Type, ...] = (PRIMITIVES[term.op].parameters[slot],)
        elif term.op in ("rule", "not"):
            kinds = (COLOUR, IMAGE) if (term.op, slot) == ("rule", 0) else (MASK,)
        else:
            kinds = (kind_of(arg, inner),)
        yield from _sites(
            Site((*path, slot), arg, kinds, term.op, inner, in_loop or (term.op, slot) == ("for_each", 1))
        )


def replaced(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    slot, args = path[0], term.args
    return Term(term.op, (*args[:slot], replaced(args[slot], path[1:], new), *args[slot + 1 :]), term.data)


def closed_parts(term: Term) -> list[Term]:
    """The calls that depend on no hole and no loop, with names written out. Each comes after its own parts."""
    found: list[Term] = []

    @cache
    def size(node: Node) -> int:
        return MAX_PART + 1 if node.op == HOLE else 1 + sum(map(size, node.args))

    @cache
    def written(node: Node) -> Term:
        data = node.data
        if node.op in ("name", "for_each"):  # An inner loop must not hide the member of an outer one.
            data = f"{data.name}_{data.depth}" if data.depth > 1 and data.name != "grid" else data.name
        if node.op == "name":
            return name(data)
        return Term(node.op, tuple(map(written, node.args)), None if node.op in ("repeat", "peers") else data)

    @cache
    def visit(node: Node) -> None:
        for arg in node.args:
            visit(arg)
        if node.args and not node.depth and node.op not in ("rule", "not") and size(node) <= MAX_PART:
            found.append(written(node))

    visit(Graph(lambda *_: None).add(_without_open_views(term), {}))
    return found


def _without_open_views(term: Term) -> Term:
    """Under a view that is not known, nothing is."""
    if term.op == "within" and term.args[0].op == HOLE:
        return term.args[0]
    return Term(term.op, tuple(map(_without_open_views, term.args)), term.data)
