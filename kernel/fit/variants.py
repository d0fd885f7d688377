"""Running the variants of one program: with another expression at one site, the rest is worked out only once."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from kernel.bank.entries import Charge
from kernel.dsl.arena import Value
from kernel.dsl.limit import WorkLimit
from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES, UNDO, Primitive
from kernel.dsl.scope import Scope, Typed
from kernel.dsl.sites import Path, replaced
from kernel.dsl.store import DIGEST, SPAN_COUNT
from kernel.dsl.terms import Term, name
from kernel.dsl.types import IMAGE
from kernel.fit.distances import distances
from kernel.fit.problem import Problem

MAX_MEMBERS, MAX_WORK = 8000, 30_000
"""Of one run of a program: the members of nested loops, and its evaluations."""
CALL_WORK, MEMBERS_FOR_WORK = 3, 4
"""A call costs so many evaluations, and one more for so many examples or members."""
CHUNK = 24
"""The values of so many variants are in the arena at once."""

type Finish = Callable[[Typed], Typed]
"""From the value at a site to that of the program."""


class TooMuchWorkError(Exception):
    """One run of a program would hold up the search."""


class Meter(WorkLimit):
    """Counts the work of programs that no recipe vouches for. Unlike a clock, it gives the same on every run."""

    def __init__(self) -> None:
        self.work = 0

    def check_time(self, ahead: float = 0.0) -> None:
        pass

    def check_members(self, members: int) -> None:
        self.work += 4 * CALL_WORK + members // MEMBERS_FOR_WORK
        if members > MAX_MEMBERS:
            raise TooMuchWorkError

    def check_call(self, primitive: Primitive, words: Ints, arguments: tuple[Value, ...]) -> None:
        self.work += CALL_WORK + int(words[arguments[0] + SPAN_COUNT]) // MEMBERS_FOR_WORK
        if self.work > MAX_WORK:
            raise TooMuchWorkError

    def settle(self, charge: Charge) -> int:
        """End a run. Returns its work."""
        work, self.work = self.work, 0
        charge(work + 1)
        return work + 1


def opened(term: Term, path: Path, scope: Scope) -> tuple[Scope, Finish | None]:
    """The scope at `path`, and the way from there. There is none in `repeat`, where a site has many values."""
    if not path:
        return scope, lambda value: value
    (op, args, data), slot, rest = term, path[0], path[1:]
    step: Finish
    if op in PRIMITIVES:
        values = [0 if at == slot else scope.value(arg) for at, arg in enumerate(args)]
        before, after, kind = values[:slot], values[slot + 1 :], PRIMITIVES[op].result
        inner, step = scope, lambda value: (scope.apply(op, *before, value[0], *after), kind)
    elif (op, slot) == ("let", 1):
        return opened(args[1], rest, scope.bind(data, scope.run(args[0])))
    elif (op, slot) == ("for_each", 1):
        inner = scope.each(data, scope.run(args[0]))
        step = inner.collect
    elif (op, slot) == ("within", 1):
        subject, *keys = map(scope.value, args[0].args)
        inner = scope.bind("input", (scope.apply(args[0].op, subject, *keys), IMAGE))
        step = lambda value: (scope.apply(UNDO[args[0].op].name, value[0], *keys), IMAGE)  # noqa: E731
    elif (op, slot) == ("repeat", 1):
        return opened(args[1], rest, scope.bind("grid", scope.run(args[0])))[0], None
    elif (op, path) == ("within", (0,)):
        return scope, None
    else:
        slot_path = next(each for each in _operands(term) if each == path[: len(each)])
        inner, step, rest = scope, _by_names(term, slot_path, scope), path[len(slot_path) :]
        return _joined(opened(_at(term, slot_path), rest, inner), step)
    return _joined(opened(args[slot], rest, inner), step)


def _joined(below: tuple[Scope, Finish | None], step: Finish) -> tuple[Scope, Finish | None]:
    scope, first = below
    return scope, first and (lambda value: step(first(value)))


def _at(term: Term, path: Path) -> Term:
    return _at(term.args[path[0]], path[1:]) if path else term


def _operands(term: Term) -> Iterator[Path]:
    """The paths of the values that a form takes from the scope around it."""
    if term.op == "within":
        yield from ((0, slot) for slot in range(len(term.args[0].args)))
    for slot, arg in enumerate(term.args[: {"paint": None, "rule": None, "within": 0}.get(term.op, 1)]):
        yield from ((slot, *path) for path in _operands(arg)) if arg.op in ("rule", "not") else [(slot,)]


def _by_names(term: Term, path: Path, scope: Scope) -> Finish:
    """Run a form with its operands under names that no program can have."""
    form, bound = term, scope
    for each in _operands(term):
        form = replaced(form, each, name(str(each)))
        bound = bound if each == path else bound.bind(str(each), scope.run(_at(term, each)))
    return lambda value: bound.bind(str(path), value).run(form)


class Trials:
    """Holds programs against a problem's outputs, and charges for the work. It lasts no longer than a step."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._meter = problem, Meter()
        self.scope = replace(problem.scope, limit=self._meter)
        self.work = 0
        self.digests: list[int] = []
        """Of each variant so far, on all examples."""

    def settle(self) -> None:
        self.work += self._meter.settle(self._problem.charge)

    def value(self, run: Callable[[], Typed]) -> Value:
        """Undefined if it is too much work."""
        value = self.scope.arena.undefined
        with suppress(TooMuchWorkError):
            value = run()[0]
        self.settle()
        return value

    def errors(self, run: Callable[[int], Typed], count: int, most_work: float = np.inf) -> Ints:
        """The wrong cells of the first of `count` variants, as far as the work allows.

        Those of a variant that is undefined on a test input are all wrong, and a wrong size is wrong twice over.
        """
        problem, found, end = self._problem, [np.zeros(0, np.int64)], self.work + most_work
        cells = problem.output_shapes.prod(axis=1)
        for start in range(0, count, CHUNK):
            with self.scope.arena.temporary():
                chunk = (at for at in range(start, min(start + CHUNK, count)) if self.work < end)
                values = np.array([self.value(lambda: run(at)) for at in chunk], np.int64)  # noqa: B023
                gaps = distances(problem.words, values, problem.outputs, problem.pairs, self.scope.size)
                self.digests += problem.words[values + DIGEST].tolist()
            found.append((np.where(gaps > 1, 2, gaps) @ cells).round().astype(np.int64))
            if self.work >= end:
                break
        return np.concatenate(found)
