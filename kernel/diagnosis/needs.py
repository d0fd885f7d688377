"""What the search must hold and pose to arrive at a program. Values go by digest, so any spelling of them counts."""

from collections.abc import Container, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from kernel.dsl.arena import Value
from kernel.dsl.scope import Scope, Typed
from kernel.dsl.store import DIGEST
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, IT, Term, uses, walk
from kernel.dsl.types import COLOUR, LAYERS, NUMBER
from kernel.prior.parts import Part, Role, inlined, tested

_FITTED = ("paint", "repeat", "within", "when", "unless", "lookup")
"""Only fitters and reductions write these."""
_BLANKS = ("wash", "clear", "strip")
"""Cell rules can start from these without another canvas."""
_ROLES = {LAYERS: Role.SEGMENTATION}
_LOOP_ROLES = {COLOUR: Role.INK, NUMBER: Role.TRAIT}


class NeededGoal(NamedTuple):
    kind: str
    term: Term
    name: str
    """What stands for the term in such a goal."""
    digests: frozenset[int]


@dataclass(frozen=True, eq=False)
class Need:
    """A subterm. With no `part`, `goal` or `is_loop`, it is what fitters put together, which no bank holds."""

    term: Term
    digests: frozenset[int] = frozenset()
    """Inside a loop that it does not depend on, it has one there and one outside."""
    needs: tuple["Need", ...] = ()
    part: Part | None = None
    """As a bank would list it."""
    goal: NeededGoal | None = None
    """If it is the name that this goal defines."""
    is_loop: bool = False
    """Whether it stands for the members of `term`, one by one."""

    def missing(self, held: Set[int], posed: Container[NeededGoal]) -> list["Need"]:
        """The smallest that the search lacked, unless it held something larger. What rests on them is left out."""
        if self.digests & held or self.goal in posed:
            return []
        inner = {need.digests: need for each in self.needs for need in each.missing(held, posed)}
        return list(inner.values()) or [self] * bool(self.part or self.goal or self.is_loop)


@dataclass(frozen=True)
class _Context:
    scope: Scope
    needs: Mapping[str, Need] = field(default_factory=dict)
    terms: Mapping[str, Term] = field(default_factory=lambda: {INPUT.data: GRID})
    """What the names stand for, as recipes would write it."""
    outside: Scope | None = None
    """The scope around the innermost loop."""
    inner_names: tuple[str, ...] = ()
    """Those bound since then."""

    def bound(self, name: str, typed: Typed, need: Need, term: Term) -> "_Context":
        needs, terms = {**self.needs, name: need}, {**self.terms, name: term}
        return _Context(self.scope.bind(name, typed), needs, terms, self.outside, (*self.inner_names, name))


class Needs:
    def __init__(self, program: Term, scope: Scope) -> None:
        self._scope, self.digests = scope, set[int]()
        self._goals: dict[tuple[str, frozenset[int]], NeededGoal] = {}
        self.root = self._need(program, _Context(scope), True)

    @property
    def goals(self) -> list[NeededGoal]:
        """Outermost first."""
        return list(self._goals.values())

    def _need(self, term: Term, context: _Context, is_result: bool = False) -> Need:
        """With `is_result`, the term gives the outputs of some goal."""
        op, args, data = term
        scope = context.scope
        if not args:
            return context.needs.get(data, Need(term)) if op == "name" else Need(term)
        if op == "let":
            return self._need(args[1], self._after_let(term, context), is_result)
        if op == "for_each":
            inner = scope.each(data, scope.run(args[0]))
            each = Need(args[0], self._watched([inner.names[data][0]]), (self._need(args[0], context),), is_loop=True)
            body = _Context(inner, {**context.needs, data: each}, {**context.terms, data: IT}, scope, (data,))
            needs = [each, self._need(args[1], body)]
        elif op in ("within", "repeat"):
            first, name = self._need(args[0], context), (INPUT if op == "within" else GRID).data
            if op == "within" and not scope.loop:  # A view in a loop is a tie, which poses no goal.
                first = self._pose("view", first, args[0], INPUT, scope)
            body = context.bound(name, scope.run(args[0]), first, GRID)
            needs = [first, self._need(args[1], body, is_result)]
        elif op == "paint":
            features = [each for rule in args[1:] for each in (rule.args[0], *map(tested, rule.args[1:]))]
            needs = [self._need(each, context) for each in (args[0], *features)]
            if is_result and inlined(args[0], context.terms).op not in (*_BLANKS, "name"):
                self._pose("canvas", needs[0], args[0], GRID, scope)
        else:
            needs = [self._need(tested(arg) if at and op in _FITTED else arg, context) for at, arg in enumerate(args)]
        value, kind = scope.run(term)
        digests = self._watched([value, *self._outside(term, context)])
        role = _ROLES.get(kind) or (_LOOP_ROLES.get(kind, Role.ACTION) if scope.loop else Role.FEATURE)
        part = Part(Role.OUTPUT if is_result else role, inlined(term, context.terms))
        is_fitted = any(each.op.startswith(_FITTED) for each in walk(part.term))
        return Need(term, digests, tuple(needs), None if is_fitted else part)

    def _after_let(self, term: Term, context: _Context) -> _Context:
        value, name = term.args[0], term.data
        written, need = inlined(value, context.terms), self._need(value, context)
        if name in (GRID.data, INPUT.data, FIGURE.data) and written not in (GRID, FIGURE):
            kind = {GRID.data: "canvas", INPUT.data: "input", FIGURE.data: "figure"}[name]
            need = self._pose(kind, need, value, Term("name", (), name), context.scope)
        standard = {GRID.data: GRID, INPUT.data: GRID, FIGURE.data: FIGURE, BACKGROUND.data: BACKGROUND}
        return context.bound(name, context.scope.run(value), need, standard.get(name, written))

    def _pose(self, kind: str, need: Need, term: Term, name: Term, scope: Scope) -> Need:
        """A goal has its input and canvas at the origin, and may have filled the latter."""
        placed = scope.apply("at_origin", value := scope.value(term))
        filled = [scope.apply("fill", placed, scope.arena.number(index)) for index in range(10) if name == GRID]
        digests = self._digests([value, placed, *filled])
        goal = self._goals.setdefault((name.data, digests), NeededGoal(kind, term, name.data, digests))
        return Need(term, needs=(need,), goal=goal)

    def _outside(self, term: Term, context: _Context) -> Iterator[Value]:
        varies = any(uses(term, name) for name in context.inner_names) or any(x.op == "peers" for x in walk(term))
        if context.outside and not varies:
            yield context.outside.value(term)

    def _watched(self, values: list[Value]) -> frozenset[int]:
        self.digests |= (digests := self._digests(values))
        return digests

    def _digests(self, values: list[Value]) -> frozenset[int]:
        return frozenset(int(self._scope.arena.words[value + DIGEST]) for value in values)
