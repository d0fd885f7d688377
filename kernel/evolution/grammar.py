"""The grammar, derived from the primitives' signatures."""

from functools import cache
from typing import NamedTuple

import kernel.dsl.primitives  # noqa: F401
from kernel.dsl.registry import PRIMITIVES, UNDO, Primitive
from kernel.dsl.terms import INPUT, Term, literal, number
from kernel.dsl.types import IMAGE, LAYERS, NUMBER, Type, literals
from kernel.prior.costs import symbol_bits


class Production(NamedTuple):
    """One alternative of a non-terminal: a leaf, a primitive over non-terminals, or just another non-terminal."""

    children: tuple[str, ...] = ()
    leaf: Term | None = None
    primitive: Primitive | None = None
    mapped: bool = False
    """The primitive applies to each layer of its first child."""
    weight: int = 1
    """How many codon values choose it."""

    def __str__(self) -> str:
        parts = [f"<{child}>" for child in self.children]
        if self.primitive is None:
            return str(self.leaf.data) if self.leaf else parts[0]
        if self.mapped:
            return f"map({parts[0]}, {self.primitive.name}({', '.join(['it', *parts[1:]])}))"
        return f"{self.primitive.name}({', '.join(parts)})"


type Grammar = dict[str, list[Production]]

START = "Image"


def _family(primitive: Primitive) -> str:
    """The paper's T, S, L or J for a function of images and layers; else the type of the result."""
    subject, result = (IMAGE if IMAGE.accepts(kind) else kind for kind in (primitive.parameters[0], primitive.result))
    families = {(IMAGE, IMAGE): "T", (IMAGE, LAYERS): "S", (LAYERS, LAYERS): "L", (LAYERS, IMAGE): "J"}
    if primitive.result.name == "Field":
        return "Field"
    return families.get((subject, result), "T" if result is IMAGE else f"Derived{result}")


def _symbol(kind: Type) -> str:
    return {"Mask": "Image", "Truth": "Number"}.get(kind.name, kind.name)


def _constants(kind: Type) -> list[Term]:
    return list(map(number, (1, 2, 3, 4))) if kind is NUMBER else list(map(literal, literals(kind)))


def _weight(symbol: str) -> int:
    """Short symbols are the common ones."""
    return 1 << max(9 - symbol_bits(symbol), 0) // 2


def _unit(symbol: str, weight: int) -> Production:
    return Production((symbol,), weight=weight)


def derive() -> Grammar:
    """The rules for all the primitives but the views. Productions stand in the order of their names."""
    views = {*UNDO, *(undo.name for undo in UNDO.values())}
    return dict(_derive(tuple(primitive for primitive in PRIMITIVES.values() if primitive.name not in views)))


@cache
def _derive(primitives: tuple[Primitive, ...]) -> Grammar:
    rules: Grammar = {
        "Image": [Production(leaf=INPUT, weight=3), _unit("T", 4), _unit("J", 1)],
        "Layers": [_unit("S", 6), _unit("L", 2), _unit("Map", 1)],
        "Vector": [_unit("Direction", 1)],
    }
    kinds: dict[str, Type] = {}
    for primitive in sorted(primitives, key=lambda primitive: primitive.name):
        kinds |= {_symbol(kind): kind for kind in primitive.parameters if _symbol(kind) == kind.name}
        children, family = tuple(map(_symbol, primitive.parameters)), _family(primitive)
        production = Production(children, primitive=primitive, weight=_weight(primitive.name))
        rules.setdefault(family.replace("Truth", "Number"), []).append(production)
        if family == "T" and children[0] == START and all(map(_constants, primitive.parameters[1:])):
            constants = (f"Constant{child}" for child in children[1:])
            rules.setdefault("Map", []).append(production._replace(children=("Layers", *constants), mapped=True))
    for symbol, kind in sorted(kinds.items()):
        constants_ = [Production(leaf=term, weight=_weight(str(term.data))) for term in _constants(kind)]
        if constants_:
            rules[f"Constant{symbol}"] = constants_
        if symbol not in ("Image", "Layers", "Field"):
            rules.setdefault(symbol, []).extend((_unit(f"Constant{symbol}", 3), _unit(f"Derived{symbol}", 1)))
    return pruned(rules)


def heights(rules: Grammar) -> dict[str, int]:
    """The least depth of calls in which each non-terminal can finish, for those that can."""
    least: dict[str, int] = {}
    before = None
    while least != before:
        before = dict(least)
        for symbol, productions in rules.items():
            finished = [height(one, least) for one in productions if all(child in least for child in one.children)]
            if finished:
                least[symbol] = min(finished)
    return least


def height(production: Production, least: dict[str, int]) -> int:
    return max((least[child] for child in production.children), default=0) + (production.primitive is not None)


def pruned(rules: Grammar) -> Grammar:
    """Only what `START` reaches and what can finish."""
    least, kept, waiting = heights(rules), {}, [START]
    for symbol in waiting:
        if symbol not in kept:
            kept[symbol] = [one for one in rules[symbol] if all(child in least for child in one.children)]
            waiting.extend(child for production in kept[symbol] for child in production.children)
    return kept


def bnf() -> str:
    """The grammar in Backus-Naur form."""
    return "\n".join(
        f"<{symbol}> ::= " + f"\n{' ' * (len(symbol) + 5)}| ".join(map(str, productions))
        for symbol, productions in derive().items()
    )
