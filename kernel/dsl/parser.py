"""Text as terms. The syntax is a subset of Python's, so `ast` reads it; nothing is evaluated."""

import ast
import re
import textwrap
from collections.abc import Mapping

import kernel.dsl.primitives  # noqa: F401
from kernel.dsl.advice import FORMS, constants, not_a_function, signature
from kernel.dsl.holes import HOLE, Open, fits, member_of, settled
from kernel.dsl.piece import CLEAR
from kernel.dsl.registry import PRIMITIVES, UNDO
from kernel.dsl.terms import INPUT, IT, Term, literal, name, number, vector
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, LITERALS, MASK, NUMBER, NUMBERS, TABLE, VECTOR, Type
from kernel.grid import COLOURS, MAX_SIDE

MAX_LENGTH = 100_000
MAX_DEPTH = 100
MAX_NUMBER = 9_999
_CONTINUED = re.compile(r"(?:#.*)?\n(?=[ \t]*\|)")
"""The end of a line before one that starts with |."""
_HOLE_NAME = "\N{LATIN LETTER GLOTTAL STOP}"
"""What `ast` is given for the `?` of a hint: a letter that looks like one."""

type Typed = tuple[Term, Type]
type Names = Mapping[str, Type]


class ProgramError(ValueError):
    """Text that is not a program. `line` and `column` count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(f"line {line}, column {column}: {message}")
        self.line, self.column = line, column


def parse_term(text: str, names: Names, in_loop: bool = False) -> Typed:
    """Read and type-check `text`, in which `names` are bound."""
    if len(text) > MAX_LENGTH:
        raise ProgramError(f"a program has at most {MAX_LENGTH} characters")
    try:
        statements = ast.parse(_CONTINUED.sub(r"\\\n", textwrap.dedent(text).strip())).body
    except SyntaxError as error:
        raise ProgramError(error.msg, error.lineno or 1, error.offset or 1) from None
    except (ValueError, RecursionError, MemoryError):
        raise ProgramError("the text is nested too deeply, or holds a null character") from None
    if not statements:
        raise ProgramError("the program is empty")
    return _Reader(names, INPUT, in_loop, 0).statements(statements)


def parse_hint(text: str) -> Term:
    """An expression of any type, which may have `?` for any argument."""
    return settled(parse_term(text.replace("?", _HOLE_NAME), {INPUT.data: IMAGE, _HOLE_NAME: Open()})[0])


def _is_hole(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == _HOLE_NAME


def _error(node: ast.expr | ast.stmt, message: str) -> ProgramError:
    return ProgramError(message, node.lineno, node.col_offset + 1)


def _integer(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=int(value)) if value <= MAX_NUMBER:
            return int(value)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            return -_integer(operand)
    raise _error(node, f"expected a whole number up to {MAX_NUMBER}")


def _cell(node: ast.expr | None, within: ast.expr) -> int:
    if node and _is_hole(node):
        raise _error(node, "? stands for a whole argument, not for a cell")
    if isinstance(node, ast.Name) and node.id in ("_", *COLOURS):
        return CLEAR if node.id == "_" else COLOURS.index(node.id)
    if isinstance(node, ast.Name) and node.id not in LITERALS:
        raise _error(node, not_a_function(node.id, ()))
    if node is None or not 0 <= _integer(node) < CLEAR:
        raise _error(node or within, f"a cell is a colour, a number from 0 to {CLEAR - 1}, or _")
    return _integer(node)


def _rectangle(op: str, rows: list[list[ast.expr | None]], node: ast.expr) -> Term:
    if not (0 < len(rows) <= MAX_SIDE and 0 < len(rows[0]) <= MAX_SIDE and len(set(map(len, rows))) == 1):
        raise _error(node, f"a {op} has 1 to {MAX_SIDE} rows of one length")
    return Term(op, (), tuple(tuple(_cell(cell, node) for cell in row) for row in rows))


def _items(node: ast.expr | None) -> list[ast.expr | None]:
    return list(node.elts) if isinstance(node, ast.List | ast.Tuple) else [node]


class _Reader:
    """Reads expressions under a set of names. A pipeline that lacks its start begins with `implied`."""

    def __init__(self, names: Names, implied: Term, in_loop: bool, depth: int) -> None:
        self.names, self.implied, self.in_loop, self.depth = names, implied, in_loop, depth

    def inner(self, node: ast.expr | ast.stmt, bound: Names, loop: bool = False) -> "_Reader":
        if self.depth > MAX_DEPTH:
            raise _error(node, f"a program nests at most {MAX_DEPTH} deep")
        implied = IT if IT.data in bound and loop else self.implied
        return _Reader({**self.names, **bound}, implied, self.in_loop or loop, self.depth + 1)

    def statements(self, nodes: list[ast.stmt]) -> Typed:
        match nodes:
            case [ast.Expr(value=value)]:
                return self.read(value)
            case [ast.Assign(targets=[target], value=value), _, *_]:
                variable, (bound, kind) = self.variable(target), self.read(value)
                body, result = self.inner(value, {variable: kind}).statements(nodes[1:])
                return Term("let", (bound, body), variable), result
        raise _error(nodes[0], "a program is any number of 'name = value;' and then one expression")

    def variable(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Name) or _is_hole(node):
            raise _error(node, "expected a new name")
        if node.id in LITERALS:
            raise _error(node, f"'{node.id}' is a constant of type {LITERALS[node.id][0]}: choose another name")
        return node.id

    def expect(self, node: ast.expr, *wanted: Type) -> Term:
        return self.checked(self.read(node), node, *wanted)

    def checked(self, typed: Typed, node: ast.expr, *wanted: Type) -> Term:
        if not fits(typed[1], wanted):
            raise _error(node, f"expected {' or '.join(map(str, wanted))}, found {typed[1]}")
        return typed[0]

    def read(self, node: ast.expr) -> Typed:
        match node:
            case ast.Name(id=text) if text in self.names and _is_hole(node):
                return Term(HOLE, (), kind := Open()), kind
            case ast.Tuple(elts=[y, x]) if _is_hole(y) or _is_hole(x):
                return Term("by", (self.expect(y, NUMBER), self.expect(x, NUMBER))), VECTOR
            case ast.Name(id=text) if text in self.names:
                return name(text), self.names[text]
            case ast.Name(id=text) if text in LITERALS:
                return literal(text), LITERALS[text][0]
            case ast.Name() | ast.Call():
                return self.inner(node, {}).stage(node, None)
            case ast.BinOp(op=ast.BitOr()):
                inner = self.inner(node, {})
                return inner.stage(node.right, inner.read(node.left))
            case ast.Tuple(elts=[y, x]):
                return vector(_integer(y), _integer(x)), VECTOR
            case ast.List():
                return _rectangle("grid", [_items(row) for row in node.elts], node), IMAGE
            case ast.Dict():
                table = _rectangle(
                    "table", [[*_items(k), v] for k, v in zip(node.keys, node.values, strict=True)], node
                )
                if any(row[-1] >= len(COLOURS) for row in table.data):
                    raise _error(node, "a table's values are colours")
                return table, TABLE
        return number(_integer(node)), NUMBER

    def stage(self, node: ast.expr, piped: Typed | None) -> Typed:
        head, given, keywords = (node.func, node.args, node.keywords) if isinstance(node, ast.Call) else (node, [], [])
        if _is_hole(head):
            raise _error(node, "? stands for an argument, not for a function")
        if not isinstance(head, ast.Name):
            raise _error(node, "expected a function, with its arguments in order")
        op = head.id
        if op not in PRIMITIVES and op not in FORMS:
            raise _error(head, not_a_function(op, self.names))
        if keywords:
            raise _error(node, f"arguments go in order, without their names: {signature(op)}")
        if op == "let" and piped is None and len(given) > 3 and len(given) % 2:
            rest = ast.copy_location(ast.Call(head, given[2:], []), given[2])
            given = [*given[:2], rest]
        arity = len(FORMS.get(op) or PRIMITIVES[op].parameters)
        takes_subject, count = op not in ("let", "for_each"), len(given) + (piped is not None)
        is_implied = piped is None and count == arity - 1 and takes_subject and self.implied.data in self.names
        if is_implied:
            piped = self.implied, self.names[self.implied.data]
        elif piped and not takes_subject:
            raise _error(node, f"{op} cannot follow |: {signature(op)}")
        elif count != arity:
            raise _error(node, f"{op} takes {arity} argument{'s' * (arity > 1)}, not {count}: {signature(op)}")
        if not takes_subject:
            return self.binder(op, self.variable(given[0]), self.read(given[1]), given[1], given[2])
        subject, where, others = (piped, node, given) if piped else (self.read(given[0]), given[0], given[1:])
        if op in FORMS:
            return self.form(op, subject, where, others)
        args = [subject, *map(self.read, others)]
        for (_, found), wanted, place in zip(args, PRIMITIVES[op].parameters, [where, *others], strict=True):
            if not fits(found, [wanted]):
                short = f"; one argument is left out, so `{self.implied.data}` is the first" * is_implied
                raise _error(place, f"expected {wanted}, found {found}: {signature(op)}{short}{constants(wanted)}")
        return Term(op, tuple(term for term, _ in args)), PRIMITIVES[op].result

    def binder(self, op: str, variable: str, value: Typed, where: ast.expr, body: ast.expr) -> Typed:
        kind = value[1] if op == "let" else member_of(value[1])
        if kind is None:
            raise _error(where, f"expected a list, found {value[1]}")
        inner = self.inner(body, {variable: kind}, loop=op != "let").read(body)
        return Term(op, (value[0], inner[0]), variable), inner[1] if op == "let" else self.list_of(inner, body)

    def list_of(self, member: Typed, node: ast.expr) -> Type:
        if isinstance(member[1], Open) and not (member[1].member or member[1].kinds or member[1].looped):
            return Open(member=member[1])
        self.checked(member, node, IMAGE, NUMBER)
        if isinstance(member[1], Open):
            return Open(member=member[1])
        return LAYERS if IMAGE.accepts(member[1]) else NUMBERS

    def form(self, op: str, subject: Typed, where: ast.expr, rest: list[ast.expr]) -> Typed:
        if op == "map":
            return self.binder("for_each", IT.data, subject, where, rest[0])
        if op == "peers":
            if not self.in_loop:
                raise _error(where, "peers stands only inside map or for_each")
            return Term(op, (subject[0],)), self.list_of(subject, where)
        start = self.checked(subject, where, IMAGE)
        if op == "paint":
            if not isinstance(rest[0], ast.Dict) or None in rest[0].keys:
                raise _error(rest[0], f"expected rules, as {{mask & ~mask: colour, ...}}: {signature(op)}")
            return Term(op, (start, *map(self.rule, filter(None, rest[0].keys), rest[0].values))), IMAGE
        if op == "within" and start.op not in (*UNDO, HOLE):
            raise _error(where, f"expected a view, one of {', '.join(UNDO)}: {signature(op)}")
        inner = self.inner(where, {"input" if op == "within" else "grid": IMAGE})
        return Term(op, (start, inner.expect(rest[0], IMAGE))), IMAGE

    def rule(self, condition: ast.expr, source: ast.expr) -> Term:
        return Term("rule", (self.expect(source, COLOUR, IMAGE), *self.conditions(condition)))

    def conditions(self, node: ast.expr) -> list[Term]:
        match node:
            case ast.Name(id="always"):
                return []
            case ast.BinOp(op=ast.BitAnd()):
                return self.inner(node, {}).conditions(node.left) + self.conditions(node.right)
            case ast.UnaryOp(op=ast.Invert()):
                return [Term("not", (self.expect(node.operand, MASK),))]
        return [self.expect(node, MASK)]
