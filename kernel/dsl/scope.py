"""Running terms on many examples at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kernel.dsl.arena import Arena, Value, gather, scatter, take
from kernel.dsl.limit import WorkLimit
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.registry import PRIMITIVES, UNDO
from kernel.dsl.store import pack_step
from kernel.dsl.terms import Term
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, LITERALS, NUMBER, NUMBERS, TABLE, VECTOR, Type
from kernel.grid import MAX_SIDE, Grid

type Typed = tuple[Value, Type]

MAX_ROUNDS = 2 * MAX_SIDE
"""`repeat` stops after this many rounds."""


class Loop(NamedTuple):
    """A `for_each`, which runs its body once, with every member of every example's list as an example."""

    lists: Value
    outer_size: int
    owners: Ints
    """For each member, the outer example that it belongs to."""


@dataclass(frozen=True)
class Scope:
    arena: Arena
    size: int
    """The number of examples."""
    names: Mapping[str, Typed] = field(default_factory=dict)
    loop: Loop | None = None
    limit: WorkLimit | None = None

    @classmethod
    def of(cls, arena: Arena, inputs: Sequence[Grid], limit: WorkLimit | None = None) -> "Scope":
        return cls(arena, len(inputs), {"input": (arena.grids(inputs), IMAGE)}, limit=limit)

    def bind(self, name: str, typed: Typed) -> "Scope":
        return Scope(self.arena, self.size, {**self.names, name: typed}, self.loop, self.limit)

    def each(self, name: str, lists: Typed) -> "Scope":
        """The scope inside `for_each(name, lists, ...)`."""
        words, (value, kind) = self.arena.words, lists
        assert kind.member is not None
        lengths = self.arena.spans(value, self.size)[:, 1]
        if self.limit:
            self.limit.check_members(int(lengths.sum()))
        owners = np.arange(self.size).repeat(lengths)
        names = {key: (take(words, outer, owners), outer_kind) for key, (outer, outer_kind) in self.names.items()}
        names[name] = scatter(words, value, self.size, kind is LAYERS), kind.member
        return Scope(self.arena, len(owners), names, Loop(value, self.size, owners), self.limit)

    def collect(self, members: Typed) -> Typed:
        """The result of this scope's `for_each`, if its body gave `members`."""
        assert self.loop is not None
        pieces = IMAGE.accepts(members[1])
        lists = gather(self.arena.words, members[0], self.loop.lists, self.loop.outer_size, pieces)
        return lists, LAYERS if pieces else NUMBERS

    def peers(self, members: Typed) -> Typed:
        assert self.loop is not None
        lists, kind = self.collect(members)
        return take(self.arena.words, lists, self.loop.owners), kind

    def apply(self, primitive: str, *arguments: Value) -> Value:
        if self.limit:
            self.limit.check_call(PRIMITIVES[primitive], self.arena.words, arguments)
        return PRIMITIVES[primitive](self.arena.words, *arguments)

    def value(self, term: Term) -> Value:
        return self.run(term)[0]

    def run(self, term: Term) -> Typed:
        op, args, data = term
        if self.limit:
            self.limit.check_time()
        if primitive := PRIMITIVES.get(op):
            return self.apply(op, *[self.run(arg)[0] for arg in args]), primitive.result
        match op:
            case "name":
                return self.names[data]
            case "literal":
                return self.arena.number(LITERALS[data][1]), LITERALS[data][0]
            case "number":
                return self.arena.number(data), NUMBER
            case "vector":
                return self.arena.number(pack_step(*data)), VECTOR
            case "grid" | "table":
                return self.arena.grids([np.array(data, np.uint8)]), IMAGE if op == "grid" else TABLE
            case "let":
                return self.bind(data, self.run(args[0])).run(args[1])
            case "for_each":
                inner = self.each(data, self.run(args[0]))
                return inner.collect(inner.run(args[1]))
            case "peers":
                return self.peers(self.run(args[0]))
            case "within":
                subject, *keys = map(self.value, args[0].args)
                result = self.bind("input", (self.apply(args[0].op, subject, *keys), IMAGE)).value(args[1])
                return self.apply(UNDO[args[0].op].name, result, *keys), IMAGE
            case "repeat":
                return self._repeat(self.value(args[0]), args[1]), IMAGE
        return self._paint(self.value(args[0]), args[1:]), IMAGE

    def _repeat(self, grid: Value, body: Term) -> Value:
        for _ in range(MAX_ROUNDS):
            before, grid = grid, self.bind("grid", (grid, IMAGE)).value(body)
            if grid == before:
                break
        return grid

    def _paint(self, canvas: Value, rules: Sequence[Term]) -> Value:
        painted = canvas
        for rule in reversed(rules):
            coat, kind = self.run(rule.args[0])
            if kind is COLOUR:
                coat = self.apply("wash", canvas, coat)
            for condition in rule.args[1:]:
                negated = condition.op == "not"
                mask = self.value(condition.args[0] if negated else condition)
                coat = self.apply("without" if negated else "only", coat, mask)
            painted = self.apply("overlay", painted, coat)
        return painted

    def grid(self, image: Value, example: int) -> Grid | None:
        """An image as an answer: transparent cells are black. None if it is undefined or holds no colours."""
        for piece in self.arena.pieces(image, example):
            piece.cells[piece.cells == CLEAR] = 0
            return piece.cells if piece.cells.max() < 10 else None
        return None
