"""A program taken apart: the value of each name, call and paint rule on one grid."""

from typing import Any, NamedTuple

from kernel.dsl.arena import Arena
from kernel.dsl.custom import read_value
from kernel.dsl.piece import Piece
from kernel.dsl.printer import text
from kernel.dsl.program import Program, limited_scope
from kernel.dsl.registry import UNDO
from kernel.dsl.scope import Scope, Typed
from kernel.dsl.store import SPAN_COUNT
from kernel.dsl.terms import Term, name
from kernel.dsl.types import LAYERS, LITERALS, TRUTH, Type
from kernel.dsl.undefined import why_undefined
from kernel.grid import Grid
from kernel.report.pictures import Picture, Row, picture
from kernel.report.sentences import sentence

MAX_DRAWN = 12
"""Of a longer list, or a loop with more members, only so many are drawn."""

type Seen = dict[Term, Term]
"""What stands for each of a scope's steps so far."""


class Trace(NamedTuple):
    steps: list[Row]
    """Each title reads `name = expression`. Values that the program does not name are #1, #2 and so on."""
    result: Grid | None
    fault: str
    """Why there is no result, if there is none."""


def trace(program: Program, grid: Grid, arena: Arena) -> Trace:
    with limited_scope(arena, grid) as scope:
        tracer = _Tracer()
        tracer.visit(program.term, scope, {})
        result = scope.grid(scope.value(program.term), 0)
        return Trace(tracer.steps, result, why_undefined(program.term, scope) if result is None else "")


class _Tracer:
    def __init__(self) -> None:
        self.steps: list[Row] = []
        self._numbered = self._depth = 0

    def visit(self, term: Term, scope: Scope, seen: Seen, label: str | None = None) -> Term:
        """Add the steps of `term`, and return what stands for it later."""
        op, args, data = term
        if label is None and (term in seen or not args):
            return seen.get(term, term)
        if op == "let":
            self.visit(args[0], scope, seen, data)
            return self.visit(args[1], scope.bind(data, scope.run(args[0])), {}, label)
        if op == "not":
            return Term(op, (self.visit(args[0], scope, seen),))
        if op == "paint":
            shown = self._paint(term, scope, seen)
        elif op == "within":
            self.visit(args[0], scope, dict(seen), "input")
            body = self.visit(args[1], scope.bind("input", scope.run(args[0])), {})
            shown = Term(UNDO[args[0].op].name, (body, *args[0].args[1:]))
        elif op in ("for_each", "repeat"):
            shown = self._loop(term, scope, seen)
        else:
            shown = Term(op, tuple(self.visit(arg, scope, seen) for arg in args), data)
        seen[term] = self._add(shown, scope.run(term), scope, label)
        return seen[term]

    def _paint(self, term: Term, scope: Scope, seen: Seen) -> Term:
        """A step for each rule but the last, which is the term's own. An earlier rule wins, so each adds cells."""
        canvas, *rules = term.args
        start = self.visit(canvas, scope, seen)
        for count, rule in enumerate(rules, 1):
            conditions = [self.visit(condition, scope, seen) for condition in rule.args[1:]]
            earlier = [name("...")] * (count > 1)
            shown = Term("paint", (start, *earlier, Term("rule", (self.visit(rule.args[0], scope, seen), *conditions))))
            if count == len(rules):
                return shown
            self._add(shown, scope.run(Term("paint", (canvas, *rules[:count]))), scope, None)
        return Term("paint", (start,))

    def _loop(self, term: Term, scope: Scope, seen: Seen) -> Term:
        """The steps of the body: on every member, or in the first round of a repeat."""
        op, (first, body), variable = term
        start, value = self.visit(first, scope, seen), scope.run(first)
        inner = scope.bind("grid", value) if op == "repeat" else scope.each(variable, value)
        if inner.size:
            self._depth += 1
            if op == "repeat":
                self._row(f"grid = {text(start)}", "The first round; each later one starts from a result.", [])
            else:
                self._row(f"{variable} = each of {text(start)}", "These steps run on every member in turn.", [])
            body = self.visit(body, inner, {})
            self._depth -= 1
        return Term(op, (start, body), variable)

    def _add(self, shown: Term, typed: Typed, scope: Scope, label: str | None) -> Term:
        self._numbered += label is None
        label = label or f"#{self._numbered}"
        self._row(f"{label} = {text(shown)}", sentence(shown), _drawn(typed, scope))
        return name(label)

    def _row(self, title: str, about: str, pictures: list[Picture]) -> None:
        self.steps.append(Row(title, pictures, about, self._depth))


def _drawn(typed: Typed, scope: Scope) -> list[Picture]:
    """Inside a loop a value has one example for each member, unless they are all the same."""
    (value, kind), words = typed, scope.arena.words
    members = int(words[value + SPAN_COUNT])
    if kind.member:
        first = read_value(words, value, kind, 0) or []
        which = [Picture("for the first member:")] * (members > 1)
        return which + _pictures(first[:MAX_DRAWN] if kind is LAYERS else first, kind.member, len(first))
    values = [read_value(words, value, kind, member) for member in range(min(members, MAX_DRAWN))]
    return _pictures([each[0] if isinstance(each, list) else each for each in values], kind, members)


def _pictures(values: list[Any], kind: Type, total: int) -> list[Picture]:
    more = [Picture(f"and {total - len(values)} more")] * (total > len(values))
    if any(isinstance(each, Piece) for each in values):
        return [*(Picture("undefined") if each is None else _placed(each) for each in values), *more]
    return [Picture(", ".join(_word(each, kind) for each in values or [None])), *more]


def _placed(piece: Piece) -> Picture:
    plain = picture("", piece.cells)
    return plain._replace(caption=f"{plain.caption} at {piece.y},{piece.x}") if piece.y or piece.x else plain


def _word(value: Any, kind: Type) -> str:
    if value is None:
        return "undefined"
    names = [name for name, constant in LITERALS.items() if constant == (kind, value)]
    return names[0] if names else str(bool(value) if kind is TRUTH else value)
