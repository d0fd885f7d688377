"""A program taken apart: the value of each name, pipeline stage and paint rule on one grid."""

from typing import Any, NamedTuple

from kernel.dsl.arena import Arena
from kernel.dsl.custom import read_value
from kernel.dsl.piece import Piece
from kernel.dsl.printer import text
from kernel.dsl.program import Program, limited_scope
from kernel.dsl.registry import PRIMITIVES, UNDO
from kernel.dsl.scope import Scope, Typed
from kernel.dsl.terms import Term, name
from kernel.dsl.types import IMAGE, LAYERS, LITERALS, TRUTH, Type
from kernel.grid import Grid
from kernel.report.pictures import Picture, Row, picture

MAX_LAYERS = 12
"""Of a longer list, only so many are drawn."""


class Trace(NamedTuple):
    steps: list[Row]
    """Each title reads `name = expression`. Values that the program does not name are #1, #2 and so on."""
    result: Grid | None


def trace(program: Program, grid: Grid, arena: Arena) -> Trace:
    with limited_scope(arena, grid) as scope:
        tracer = _Tracer()
        tracer.visit(program.term, scope, {})
        return Trace(tracer.steps, scope.grid(scope.value(program.term), 0))


class _Tracer:
    def __init__(self) -> None:
        self.steps: list[Row] = []
        self._numbered = 0

    def visit(self, term: Term, scope: Scope, seen: dict[Term, Term], label: str | None = None) -> Term:
        """Add the steps of `term`, and return what stands for it later. `seen` holds the steps of this scope."""
        op, args, data = term
        if label is None and (term in seen or not args):
            return seen.get(term, term)
        if op == "let":
            self.visit(args[0], scope, seen, data)
            return self.visit(args[1], scope.bind(data, scope.run(args[0])), {}, label)
        if op == "paint":
            shown = self._paint(term, scope, seen)
        elif op == "within":
            self.visit(args[0], scope, dict(seen), "input")
            body = self.visit(args[1], scope.bind("input", scope.run(args[0])), {})
            shown = Term(UNDO[args[0].op].name, (body, *args[0].args[1:]))
        elif op in PRIMITIVES:
            kinds = PRIMITIVES[op].parameters
            parts = (
                self.visit(arg, scope, seen) if place == 0 or kind is LAYERS or IMAGE.accepts(kind) else arg
                for place, (arg, kind) in enumerate(zip(args, kinds, strict=True))
            )
            shown = Term(op, tuple(parts))
        else:  # The body of a loop has no one value.
            shown = Term(op, (self.visit(args[0], scope, seen), *args[1:]), data) if args else term
        seen[term] = self._add(shown, scope.run(term), scope, label)
        return seen[term]

    def _paint(self, term: Term, scope: Scope, seen: dict[Term, Term]) -> Term:
        """A step for each rule but the last, which is the term's own. An earlier rule wins, so each adds cells."""
        canvas, *rules = term.args
        start = self.visit(canvas, scope, seen)
        for count, rule in enumerate(rules, 1):
            source, *conditions = rule.args
            earlier = [name("...")] * (count > 1)
            shown = Term("paint", (start, *earlier, Term("rule", (self.visit(source, scope, seen), *conditions))))
            if count == len(rules):
                return shown
            self._add(shown, scope.run(Term("paint", (canvas, *rules[:count]))), scope, None)
        return Term("paint", (start,))

    def _add(self, shown: Term, typed: Typed, scope: Scope, label: str | None) -> Term:
        self._numbered += label is None
        label = label or f"#{self._numbered}"
        value, kind = typed
        self.steps.append(
            Row(f"{label} = {text(shown)}", _pictures(read_value(scope.arena.words, value, kind, 0), kind))
        )
        return name(label)


def _pictures(value: Any, kind: Type) -> list[Picture]:
    if value is None:
        return [Picture("undefined")]
    if not isinstance(value, list):
        return [Picture(_word(value, kind))]
    if not isinstance(value[0], Piece):
        return [Picture(", ".join(_word(each, kind.member or kind) for each in value))]
    more = [Picture(f"and {len(value) - MAX_LAYERS} more")] * (len(value) > MAX_LAYERS)
    return [*map(_placed, value[:MAX_LAYERS]), *more]


def _placed(piece: Piece) -> Picture:
    plain = picture("", piece.cells)
    return plain._replace(caption=f"{plain.caption} at {piece.y},{piece.x}") if piece.y or piece.x else plain


def _word(value: Any, kind: Type) -> str:
    names = [name for name, constant in LITERALS.items() if constant == (kind, value)]
    return names[0] if names else str(bool(value) if kind is TRUTH else value)
