"""A program without its names: a graph in which equal parts are one node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from kernel.dsl.registry import UNDO
from kernel.dsl.terms import Term, bound_in_body

LOOPS = ("for_each", "repeat")
ANY_LOOP, PEERS = "<loop>", "<peers>"


class Variable(NamedTuple):
    """The input, or what a loop binds."""

    name: str
    depth: int
    """How many loops are around its uses, counting its own."""


@dataclass(eq=False, slots=True)
class Node:
    """As a term, but never a `let` or a `within`. The `data` of a name or a loop is a `Variable`."""

    op: str
    args: tuple["Node", ...]
    data: Any
    depths: int
    """Bit k is set if it depends on the loop at depth k."""
    needs: frozenset[str]
    """What it takes from its surroundings. It cannot be written inside a loop that `hides` any of that."""
    height: int

    @property
    def depth(self) -> int:
        """That of the innermost loop that it depends on, or 0."""
        return max(self.depths.bit_length() - 1, 0)


def hides(op: str, variable: Variable) -> frozenset[str]:
    """A loop hides `ANY_LOOP` too, because a loop that is moved into another runs once for each member."""
    return frozenset((variable.name, ANY_LOOP, PEERS) if op == "for_each" else (variable.name, ANY_LOOP))


type Rewrite = Callable[[Graph, str, tuple[Node, ...]], Node | None]
"""Something simpler that equals a call, if there is any."""


class Graph:
    def __init__(self, rewrite: Rewrite) -> None:
        self._rewrite = rewrite
        self._nodes: dict[tuple[str, tuple[Node, ...], Any], Node] = {}
        self.names: dict[Node, str] = {}
        """What the program called its values."""
        self.variables = {"input"}

    def call(self, op: str, *args: Node) -> Node:
        return self._rewrite(self, op, args) or self.node(op, args)

    def node(self, op: str, args: tuple[Node, ...], data: Any = None) -> Node:
        if known := self._nodes.get((op, args, data)):
            return known
        depths, needs, height = 0, frozenset[str](), 0
        for arg in args:
            depths, needs, height = depths | arg.depths, needs | arg.needs, max(height, arg.height)
        if op == "name":
            depths, needs = 1 << data.depth, frozenset([data.name])
        elif op == "peers":
            depths, needs = depths | 1 << data, needs | {PEERS}
        elif op in LOOPS:
            start, body = args
            depths = start.depths | body.depths & ~(1 << data.depth)
            needs = start.needs | (body.needs - hides(op, data)) | {ANY_LOOP}
        made = self._nodes[op, args, data] = Node(op, args, data, depths, needs, height + 1)
        return made

    def add(self, term: Term, bound: Mapping[str, Node], depth: int = 0, peers_depth: int = 0) -> Node:
        """`term`, standing in `depth` loops, of which the innermost `for_each` is at `peers_depth`."""
        op, args, data = term
        if op == "name":
            return bound.get(data) or self.node(op, (), Variable(data, 0))
        if not args:
            return self.node(op, (), data)
        name = bound_in_body(term)
        if name is None:
            parts = tuple([self.add(arg, bound, depth, peers_depth) for arg in args])
            return self.node(op, parts, peers_depth) if op == "peers" else self.call(op, *parts)
        if op == "within":
            subject, *keys = (self.add(arg, bound, depth, peers_depth) for arg in args[0].args)
            result = self.add(args[1], {**bound, name: self.call(args[0].op, subject, *keys)}, depth, peers_depth)
            return self.call(UNDO[args[0].op].name, result, *keys)
        value = self.add(args[0], bound, depth, peers_depth)
        if op == "let":
            self.names.setdefault(value, name)
            return self.add(args[1], {**bound, name: value}, depth, peers_depth)
        variable = Variable(name, depth + 1)
        self.variables.add(name)
        inside = {**bound, name: self.node("name", (), variable)}
        body = self.add(args[1], inside, depth + 1, depth + 1 if op == "for_each" else peers_depth)
        return self.node(op, (value, body), variable)
