"""Steps that a program can do without. Each identity holds on every grid, also where a part is undefined."""

from kernel.dsl.graph import Graph, Node, Variable
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.types import IMAGE

_IDEMPOTENT = frozenset(("at_origin", "crop", "strip", "keep", "recolour", "fill", "wash", "clear"))
_KEEP_THE_BOX = frozenset(("strip", "keep", "recolour", "fill", "wash", "replace", "swap"))
"""With constant colours, these are defined where their image is, and have its box."""
_TAKE_A_BOX = frozenset(("size", "wash", "clear", "place", "coordinate", "uniform"))
_IGNORE_POSITION = frozenset(("size", "colour_of", "palette", "count_colour"))
_CARRY_POSITION = _KEEP_THE_BOX | {"turn", "crop", "invert", "negative"}
"""The cells that these give do not depend on where their image lies."""


def rewrite(graph: Graph, op: str, args: tuple[Node, ...]) -> Node | None:
    """Something simpler that equals `op(*args)`, if there is any."""
    first, rest = args[0], args[1:]
    if op == "paint":
        return _paint(graph, first, rest)
    if op in _IDEMPOTENT and first.op == op and first.args[1:] == rest:
        return first
    if op in _IGNORE_POSITION and first.op == "at_origin":
        return graph.call(op, first.args[0], *rest)
    if op in _TAKE_A_BOX and _frame(first) is not first:
        return graph.call(op, _frame(first), *rest)
    match op, *args:
        case ("at_origin", Node("name", _, Variable("input", 0)) | Node("grid")):
            return first
        case ("turn" | "facing" | "unface", _, Node("literal", _, "unturned")):
            return first
        case ("by", Node("number", _, height), Node("number", _, width)):
            return graph.node("vector", (), (height, width))
        case ("keep", Node("strip", (image, Node("literal") as gone)), Node("literal") as kept) if gone is not kept:
            return graph.call("keep", image, kept)
        case ("strip", Node("fill", (image, filled)), stripped) if filled is stripped:
            return graph.call("strip", image, stripped)
        case ("overlay", Node("wash", (frame, colour)), Node("place", (same, _)) as placed) if frame is same:
            return graph.call("fill", placed, colour)
    return None


def as_result(graph: Graph, image: Node) -> Node:
    """An image that gives the same grid, which has no position and is black where it was transparent."""
    match image:
        case Node("fill" | "strip", (inner, Node("literal", _, "black"))) | Node("at_origin", (inner,)):
            return as_result(graph, inner)
    return _anywhere(graph, image)


def _anywhere(graph: Graph, image: Node) -> Node:
    if image.op == "at_origin":
        return _anywhere(graph, image.args[0])
    if image.op in _CARRY_POSITION:
        return graph.call(image.op, _anywhere(graph, image.args[0]), *image.args[1:])
    return image


def _frame(image: Node) -> Node:
    """The simplest image with the same box."""
    while image.op == "paint" or (image.op in _KEEP_THE_BOX and all(arg.op == "literal" for arg in image.args[1:])):
        image = image.args[0]
    return image


def _paint(graph: Graph, canvas: Node, rules: tuple[Node, ...]) -> Node:
    """A rule needs no wash to paint a colour, and one that always paints an image is an overlay."""
    kept = []
    for source, *conditions in (rule.args for rule in rules):
        if source.op == "wash" and source.args[0] is _frame(canvas):
            source = source.args[1]
        kept.append(graph.node("rule", (source, *dict.fromkeys(conditions))))
    match list(dict.fromkeys(kept)):
        case [Node(_, (source,))] if source.op in PRIMITIVES and IMAGE.accepts(PRIMITIVES[source.op].result):
            return graph.call("overlay", canvas, source)
        case distinct:
            return graph.node("paint", (canvas, *distinct))
