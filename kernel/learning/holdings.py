"""Which pools hold the value of each subterm of a program, however the program spells it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from statistics import fmean
from typing import NamedTuple

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.dsl.arena import Arena, Value
from kernel.dsl.scope import Scope, Typed
from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, IT, VARIABLES, Term
from kernel.dsl.types import LAYERS, Type
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.fit.sizes import sizes
from kernel.prior.parts import inlined
from kernel.task import Task

LARGEST_IN_LOOP = 60


@dataclass(eq=False)
class Setting:
    """Where a search would look for a subterm: a goal, or the objects of one segmentation in it."""

    problem: Problem
    layers: Typed | None = None

    @cached_property
    def bank(self) -> Bank:
        if self.layers:
            colours = self.problem.colours(self.problem.figure)
            return Bank(self.problem.scope.each(IT.data, self.layers), {"COLOUR": colours}, self.problem.charge)
        bank = self.problem.bank()
        bank.pools["SIZE"] = sizes(self.problem, bank["AMOUNT"], bank["SMALL"])[:2]
        return bank

    def rebound(self, name: str, typed: Typed) -> "Setting":
        """The names that are defined by `name` follow it."""
        scope = self.problem.scope.bind(name, typed)
        if name == INPUT.data:
            scope = scope.bind(GRID.data, typed)
        if name != FIGURE.data:
            scope = scope.bind(FIGURE.data, scope.run(Definitions(BACKGROUND).figure))
        return self if scope.names == self.problem.scope.names else Setting(replace(self.problem, scope=scope))


class Occurrence(NamedTuple):
    term: Term
    """As `parts` writes it."""
    value: Value
    kind: Type
    setting: Setting


@dataclass(frozen=True)
class _Context:
    scope: Scope
    setting: Setting
    written: Mapping[str, Term] = field(default_factory=lambda: {INPUT.data: GRID})
    """What the names stand for, as `parts` writes it."""
    defined: Mapping[str, Term] = field(default_factory=dict)
    """The program's own names, as it writes them."""


def occurrences(program: Term, task: Task, arena: Arena) -> Iterator[Occurrence]:
    """The subterms, but for those in loops that no object rule could stand for."""
    examples = Examples.of(task)
    problem = Problem.of(arena, examples, Definitions(backgrounds(examples.inputs)[0]), lambda _: None)
    return _occurrences(program, _Context(Scope.of(arena, examples.inputs), Setting(problem)))


def _occurrences(term: Term, context: _Context) -> Iterator[Occurrence]:
    op, args, data = term
    scope, setting = context.scope, context.setting
    if op == "name" and data in context.defined and setting.layers:
        # A value from outside a loop may be in a pool of the loop's own, as its list is.
        others = {name: each for name, each in context.defined.items() if name != data}
        if scope.value(context.defined[data]) == scope.value(term):
            yield from _occurrences(context.defined[data], replace(context, defined=others))
    if op not in ("rule", "not", "let", "within", "repeat"):
        yield Occurrence(inlined(term, context.written), *scope.run(term), setting)
    inner = _inside(term, context) if op in ("let", "for_each", "within", "repeat") else context
    for at, arg in enumerate(args):
        if at and inner is None:
            break
        yield from _occurrences(arg, inner if at and inner else context)


def _inside(term: Term, context: _Context) -> _Context | None:
    """The context of a form's body."""
    op, (first, _), data = term
    typed, setting, written = context.scope.run(first), context.setting, context.written
    name = {"within": INPUT.data, "repeat": GRID.data}.get(op, data)
    if op == "for_each":
        if setting.layers or typed[1] is not LAYERS:
            return None
        inner = context.scope.each(name, typed)
        return _Context(inner, Setting(setting.problem, typed), {**written, name: IT}, context.defined)
    scope = context.scope.bind(name, typed)
    if name not in VARIABLES:
        return _Context(scope, setting, {**written, name: inlined(first, written)}, {**context.defined, name: first})
    if setting.layers:
        return None
    moved = name == GRID.data and inlined(first, written) != GRID
    renamed = {INPUT.data: INPUT if moved else GRID} if name in (GRID.data, INPUT.data) else {}
    return _Context(scope, setting.rebound(name, typed), {**written, **renamed}, context.defined)


class Survey:
    """Looks for the subterms of programs in some pools, and notes how large those come out."""

    def __init__(self, pools: Iterable[str]) -> None:
        self._pools, self._arena = list(pools), Arena()
        self._lengths: dict[str, list[int]] = defaultdict(list)

    @property
    def sizes(self) -> dict[str, float]:
        """The mean size of each pool, where it is not empty."""
        return {name: fmean(lengths) for name, lengths in self._lengths.items()}

    def holdings(self, program: Term, task: Task) -> dict[Term, frozenset[str]]:
        """For each subterm, the pools that hold it, and the variables that it equals."""
        found: dict[Term, set[str]] = defaultdict(set)
        values_in = cache(self._values)
        with self._arena.temporary(), suppress(ArenaFullError):
            for term, value, kind, setting in occurrences(program, task, self._arena):
                names = setting.bank.scope.names
                found[term] |= {name for name, (own, other) in names.items() if own == value and kind.accepts(other)}
                alike = (name for name in self._pools if cookbook()[name].kind.accepts(kind))
                found[term] |= {name for name in alike if value in values_in(setting.bank, name)}
        return {term: frozenset(held) for term, held in found.items()}

    def _values(self, bank: Bank, name: str) -> set[Value]:
        """Empty if the pool is not for this bank. A loop's bank does not repeat the large pools of its goal."""
        pool = cookbook()[name]
        is_outer = bank.scope.loop and IT.data not in pool.free and pool.limit > LARGEST_IN_LOOP
        if is_outer or not pool.free <= {*bank.scope.names, *bank.pools}:
            return set()
        if values := set(bank.pool(name).values.tolist()):
            self._lengths[name].append(len(values))
        return values
