"""Why a program has no result."""

from kernel.dsl.printer import text
from kernel.dsl.registry import PRIMITIVES, UNDO
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term, call

MAX_SHOWN = 200
"""Characters of a step's text."""

type Causes = dict[str, Term | None]
"""For each name, the step that left it undefined, if one did."""


def why_undefined(term: Term, scope: Scope) -> str:
    """For a scope of one example, on which `term` gives no grid."""
    step = _cause(term, scope, {})
    if step is None:
        return "its result holds numbers above 9, which are not colours"
    shown = text(step)
    return f"the step {shown if len(shown) <= MAX_SHOWN else shown[:MAX_SHOWN] + '...'} has no result"


def _cause(term: Term, scope: Scope, causes: Causes) -> Term | None:
    """The earliest step that `term` is undefined for; None if it is defined."""
    op, args, data = term
    if op == "name":
        return causes.get(data)
    if op == "let":
        inner = {**causes, data: _cause(args[0], scope, causes)}
        return _cause(args[1], scope.bind(data, scope.run(args[0])), inner)
    if scope.arena.spans(scope.value(term), 1)[0, 1]:
        return None
    if op == "within":
        view, body = args
        inside = _cause(Term("let", args, "input"), scope, causes)
        return inside or _cause(view, scope, causes) or call(UNDO[view.op].name, body, *view.args[1:])
    return next(filter(None, (_cause(arg, scope, causes) for arg in (args if op in PRIMITIVES else args[:1]))), term)
