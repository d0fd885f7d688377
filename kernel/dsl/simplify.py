"""A program as it is shown: without needless names and steps, and with a name for what it repeats."""

from collections import Counter
from itertools import chain, count

from kernel.dsl.advice import FORMS
from kernel.dsl.graph import LOOPS, Graph, Node, hides
from kernel.dsl.identities import as_result, rewrite
from kernel.dsl.parser import MAX_DEPTH
from kernel.dsl.printer import program_text, text
from kernel.dsl.registry import PRIMITIVES, UNDO
from kernel.dsl.terms import Term, name
from kernel.dsl.types import LITERALS

WORTH_A_NAME, WORTH_A_LET = 15, 24
"""The characters from which a repeated part is named. Inside a loop that takes a `let`, which is harder to read."""

_NOT_VALUES = ("rule", "not")
_NAMES = {
    **{"strip": "figure", "objects": "shapes", "pick": "chosen", "nearest": "partner", "keep": "marks"},
    **{"crop": "cropped", "paint": "painted", "overlay": "painted", "place": "placed", "name": "outer"},
    **{"for_each": "members", "peers": "others", "repeat": "settled", "grid": "image", "table": "colours"},
}
"""What to call a value, by what made it. The others go by their type."""


def simplified_text(term: Term) -> str:
    return program_text(simplify(term))


def simplify(term: Term) -> Term:
    """A program that gives the same grid as `term` on every input, and is undefined on the same ones."""
    graph = Graph(rewrite)
    root = graph.add(term, {})
    if root.height >= MAX_DEPTH:
        return term
    writer = _Writer(graph)
    simple = writer.scope(as_result(graph, root), 0, {})
    return simple if root.height + writer.lets < MAX_DEPTH else term  # Or else it might not parse.


class _Writer:
    """Turns a graph back into a term. A value is named just inside the innermost loop that it depends on."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._taken = graph, set(graph.variables)
        self.lets = 0

    def scope(self, root: Node, depth: int, outer: dict[Node, Term]) -> Term:
        """The whole program, or the body of the loop at `depth`. `outer` has what stands for the values outside."""
        uses = _Uses(root, depth)
        written, named = dict(outer), []
        for node in uses.order:
            term = written[node] = self._term(node, written)
            repeats = uses.counts[node] > 1 and len(text(term)) >= (WORTH_A_LET if depth else WORTH_A_NAME)
            if node in uses.hidden or (repeats and node.op not in ("name", "literal")):
                written[node] = name(self._new_name(node))
                named.append((written[node].data, term))
        body = written[root]
        for variable, value in reversed(named):
            body = Term("let", (value, body), variable)
        self.lets += len(named)
        return body

    def _term(self, node: Node, written: dict[Node, Term]) -> Term:
        if node.op == "name":
            return name(node.data.name)
        if node.op in LOOPS:
            start, body = node.args
            inside = self.scope(body, node.data.depth, written)
            return Term(node.op, (written[start], inside), node.data.name if node.op == "for_each" else None)
        parts = [self._term(arg, written) if arg.op in _NOT_VALUES else written[arg] for arg in node.args]
        return Term(node.op, tuple(parts), None if parts else node.data)

    def _new_name(self, node: Node) -> str:
        """One that the program has nowhere else, so that no name hides another."""
        stem = self._graph.names.get(node) or _NAMES.get(node.op)
        if stem is None:
            stem = "view" if node.op in UNDO else PRIMITIVES[node.op].result.name.lower() if node.args else "value"
        options = chain([stem], (f"{stem}{number}" for number in count(2)))
        chosen = next(x for x in options if not any(x in used for used in (self._taken, PRIMITIVES, LITERALS, FORMS)))
        self._taken.add(chosen)
        return chosen


class _Uses:
    """The nodes under `root` whose innermost loop is the one at `depth`."""

    def __init__(self, root: Node, depth: int) -> None:
        self._depth = depth
        self.order: list[Node] = []
        """Each comes after its parts."""
        self.counts: Counter[Node] = Counter()
        self.hidden: set[Node] = set()
        """Those that are used in an inner loop where they cannot be written out."""
        self._visit(root, frozenset(), set())

    def _visit(self, node: Node, hiding: frozenset[str], seen: set[Node]) -> None:
        depth = node.depth
        if node.op in _NOT_VALUES:
            self._visit_parts(node, hiding, seen)
        elif depth == self._depth:
            if hiding & node.needs:
                self.hidden.add(node)
            self.counts[node] += 1
            if self.counts[node] == 1:
                self._visit_parts(node, frozenset(), seen)
                self.order.append(node)
        elif depth > self._depth and node not in seen:
            seen.add(node)
            self._visit_parts(node, hiding, seen)

    def _visit_parts(self, node: Node, hiding: frozenset[str], seen: set[Node]) -> None:
        if node.op in LOOPS:
            self._visit(node.args[0], hiding, seen)
            self._visit(node.args[1], hiding | hides(node.op, node.data), set())
        else:
            for arg in node.args:
                self._visit(arg, hiding, seen)
