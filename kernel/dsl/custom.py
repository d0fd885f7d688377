"""A user's own primitives: plain numpy functions of one example, probed when they are declared."""

import inspect
import operator
import reprlib
import traceback
from collections.abc import Callable, Sequence
from enum import EnumType
from itertools import cycle, islice
from typing import Annotated, Any, get_args

import numpy as np
from numpy.typing import NDArray

import kernel.dsl.primitives  # noqa: F401
from kernel.dsl import types
from kernel.dsl.arena import Arena, Value
from kernel.dsl.lift import MAX_ARITY, NUMBER, PIECE, STEP
from kernel.dsl.piece import CLEAR, NONE, Ints, Piece
from kernel.dsl.registry import PRIMITIVES, Primitive
from kernel.dsl.store import (
    MAX_PIECES,
    ROW,
    SPAN_COUNT,
    begin,
    finish,
    pack_step,
    read_number,
    read_step,
    reserve,
    seal_rows,
    span,
    store_piece,
    write_number,
)
from kernel.dsl.types import COLOUR, FIELD, IMAGE, LAYERS, LITERALS, MASK, TABLE, TRUTH, Type, declared, literals
from kernel.errors import UserError, warn
from kernel.grid import COLOURS, MAX_SIDE, Grid
from kernel.jit import compiled

Image = Annotated[Grid, IMAGE]
Mask = Annotated[NDArray[np.bool_], MASK]
Field = Annotated[Grid, FIELD]
Layers = Annotated[list[Grid], LAYERS]
Colour = Annotated[int, COLOUR]
Number = Annotated[int, types.NUMBER]
Truth = Annotated[bool, TRUTH]
Direction = Annotated[tuple[int, int], types.DIRECTION]
Vector = Annotated[tuple[int, int], types.VECTOR]
Size = Annotated[tuple[int, int], types.SIZE]

_TYPES = "Image, Mask, Field, Layers, Colour, Number, Truth, Direction, Vector, Size or an IntEnum"
_RESERVED = "always for_each grid input it let literal map name number paint peers repeat rule table vector within"


class PrimitiveError(UserError):
    """A function cannot serve as a primitive."""


def primitive[F: Callable[..., Any]](function: F) -> F:
    """Add a function of one example to the language. It returns None where it has no result."""
    name = getattr(function, "__name__", "")
    if not (inspect.isfunction(function) and name.isidentifier()):
        raise PrimitiveError("@primitive goes on a function defined with def")
    try:
        lifted = _Lifted(function)
        _check_name(name, lifted)
        lifted.probe()
    except PrimitiveError as error:
        raise PrimitiveError(f"primitive {name}: {error}") from None
    if name in PRIMITIVES:  # Declared again, as in a notebook. The search's tables hold on to the first entry.
        earlier: Any = PRIMITIVES[name].kernel
        vars(earlier).update(vars(lifted))
        lifted = earlier
    PRIMITIVES[name] = Primitive(name, lifted.parameters, lifted.result, function, lambda: lifted, custom=True)
    return function


def _check_name(name: str, new: "_Lifted") -> None:
    old = PRIMITIVES.get(name)
    if name in LITERALS or name in _RESERVED.split() or (old and not old.custom):
        raise PrimitiveError("the language has this name already: choose another")
    if old and old.function.__module__ != new.function.__module__:
        raise PrimitiveError(f"{old.function.__code__.co_filename} has this name already: choose another")
    if old and (old.parameters, old.result) != (new.parameters, new.result):
        raise PrimitiveError("it was declared with other types: choose another name, or restart Python")


def _type_of(annotation: Any, place: str) -> Type:
    if annotation is inspect.Parameter.empty:
        raise PrimitiveError(f"{place} needs an annotation: {_TYPES}")
    match get_args(annotation):
        case (inner, last) if last is type(None):
            annotation = inner
    try:
        kind, _ = declared(annotation)
    except TypeError as error:
        advice = "rename it, or restart Python if it is yours" if isinstance(annotation, EnumType) else f"use {_TYPES}"
        raise PrimitiveError(f"{place}: {error}; {advice}") from None
    if kind is TABLE or (kind.member and kind is not LAYERS):
        raise PrimitiveError(f"{place}: only built-in primitives handle {kind}; use {_TYPES}")
    return kind


class _Borrowed(Arena):
    """Reads the words of an arena that exists."""

    def __init__(self, words: Ints) -> None:
        self.words = words


def read_value(words: Ints, value: Value, kind: Type, example: int) -> Any:
    """One example's value: a list of pieces, a list of numbers, a step or a number. None if it is undefined."""
    at = span(words, value, example)
    first, count = words[at : at + 2].tolist()
    if not count:
        return None
    if kind is LAYERS or kind.codec is PIECE:
        return _Borrowed(words).pieces(value, example)
    if kind.codec is STEP:
        return tuple(map(int, read_step(words, at)))
    return int(read_number(words, at)) if kind.codec is NUMBER else words[first : first + count].tolist()


class _Lifted:
    """Calls a function on each example of the arena's values."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            signature = inspect.signature(function, eval_str=True)
        except NameError as error:
            raise PrimitiveError(f"{error}; import the types from kernel") from None
        given = signature.parameters.values()
        if not 0 < len(given) <= MAX_ARITY or any(each.kind > each.POSITIONAL_OR_KEYWORD for each in given):
            raise PrimitiveError(f"it must take 1 to {MAX_ARITY} arguments, by position")
        self.function = function
        self.parameters = tuple(_type_of(each.annotation, f"parameter {each.name}") for each in given)
        self.result = _type_of(signature.return_annotation, "its result")
        self._enums = [each.annotation if isinstance(each.annotation, type) else None for each in given]
        self._has_warned = False
        self.calls = 0

    def __call__(self, words: Ints, *values: Value) -> Value:
        values = values[: len(self.parameters)]
        self.calls += 1
        results = []
        for example in range(max(words[value + SPAN_COUNT] for value in values)):
            stored = [read_value(words, *typed, example) for typed in zip(values, self.parameters, strict=True)]
            try:
                results.append(self._once(stored) if all(map(_is_proper, stored, self.parameters)) else None)
            except PrimitiveError as error:  # A search tries odd arguments, and one slip must not cost the task.
                results.append(None)
                if not self._has_warned:
                    self._has_warned = True
                    warn(f"arc-evolve: primitive {self.function.__name__}: {error}. Such calls count as undefined.")
        return _store(words, results, self.result)

    def _once(self, stored: Sequence[Any]) -> Any:
        """The result for one example, in the form that `_store` takes."""
        arguments = list(map(_argument, stored, self.parameters, self._enums))
        pieces = [piece for each in stored if isinstance(each, list) for piece in each]
        try:
            result = self.function(*arguments)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.function.__code__.co_filename]
            shown = ", ".join(map(_describe, arguments))
            raise PrimitiveError(f"on {shown}, line {lines[-1]} raised {type(error).__name__}: {error}") from None
        try:
            return None if result is None else _result(result, self.result, pieces)
        except (TypeError, ValueError) as error:
            raise PrimitiveError(f"it returned {_describe(result)} as its {self.result}: {error}") from None

    def probe(self) -> None:
        for number in range(3):
            try:
                first, second = (self._once([_sample(kind, number) for kind in self.parameters]) for _ in range(2))
            except PrimitiveError as error:
                raise PrimitiveError(f"{error} (return None where there is no result)") from None
            with np.printoptions(threshold=MAX_SIDE**2):
                if repr(first) != repr(second):
                    raise PrimitiveError("it gave two results for the same arguments, but a program must repeat")


def _sample(kind: Type, number: int) -> Any:
    """Ordinary arguments: every colour on black, in a square, a wide and a tall box."""
    cells = np.zeros([(6, 6), (6, 8), (9, 6)][number], np.uint8)
    cells[1:4, 1:4] = np.arange(1, 10).reshape(3, 3)
    if kind is LAYERS:
        return [Piece(cells[:3, :3].copy(), 0, 0), Piece(cells[2:, 3:].copy(), 2, 3)]
    if kind.codec is PIECE:
        return [Piece(np.where(cells, cells, CLEAR).astype(np.uint8) if kind is MASK else cells, 0, 0)]
    if kind.codec is STEP:
        return (2, 3) if kind is types.SIZE else [(1, 0), (0, -1), (1, 1)][number]
    return next(islice(cycle([LITERALS[name][1] for name in literals(kind)] or [1, 2]), number, None))


def _is_proper(stored: Any, kind: Type) -> bool:
    """The language lets a field stand in for an image; a plugin is spared that."""
    if stored is None:
        return False
    if kind in (IMAGE, LAYERS):
        return all(map(_holds_colours, (piece.cells for piece in stored)))
    return kind is not COLOUR or 0 <= stored < len(COLOURS)


def _holds_colours(cells: NDArray[Any]) -> bool:
    return bool((((cells >= 0) & (cells < len(COLOURS))) | (cells == CLEAR)).all())


def _argument(stored: Any, kind: Type, enum: type | None) -> Any:
    if kind is LAYERS:
        return [piece.cells for piece in stored]
    if kind.codec is PIECE:
        return stored[0].cells != CLEAR if kind is MASK else stored[0].cells
    return bool(stored) if kind is TRUTH else enum(stored) if enum else stored


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with shape {value.shape}"
    return f"a list of {len(value)}" if isinstance(value, list) else reprlib.repr(value)


def _result(result: Any, kind: Type, given: Sequence[Piece]) -> Any:
    if kind is LAYERS:
        layers = [piece for each in result if (piece := _cropped(_piece(each, IMAGE, given)))]
        return layers if len(layers) <= MAX_PIECES else None
    if kind.codec is PIECE:
        return [piece] if (piece := _piece(result, kind, given)) else None
    if kind.codec is STEP:
        y, x = map(operator.index, result)
        return pack_step(y, x)
    number = int(bool(result)) if kind is TRUTH else operator.index(result)
    if (names := literals(kind)) and (kind, number) not in LITERALS.values():
        raise ValueError(f"it must be the number of one of {', '.join(names)}")
    return number if abs(number) < -NONE else None


def _piece(result: Any, kind: Type, given: Sequence[Piece]) -> Piece | None:
    """An argument that comes back keeps its position; anything else takes that of the first."""
    cells = np.asarray(result)
    if cells.ndim != 2:
        raise ValueError("it must have rows and columns")
    if not cells.size or max(cells.shape) > MAX_SIDE:
        return None
    if kind is MASK:
        if cells.dtype != bool:
            raise ValueError("its cells must be True or False")
        cells = np.where(cells, 1, CLEAR)
    elif cells.dtype.kind not in "iu":
        raise ValueError("its cells must be whole numbers")
    elif not (_holds_colours(cells) if kind is IMAGE else 0 <= cells.min() <= cells.max() <= CLEAR):
        raise ValueError(f"its cells must be from 0 to {len(COLOURS) - 1 if kind is IMAGE else CLEAR - 1}, or CLEAR")
    origins = [piece for piece in given if piece.cells is result] or given
    return Piece(cells.astype(np.uint8), *(origins[0][1:] if origins else (0, 0)))


def _cropped(piece: Piece | None) -> Piece | None:
    if piece is None or not len(solid := np.argwhere(piece.cells != CLEAR)):
        return None
    (top, left), (bottom, right) = solid.min(axis=0).tolist(), solid.max(axis=0).tolist()
    return Piece(piece.cells[top : bottom + 1, left : right + 1], piece.y + top, piece.x + left)


def _store(words: Ints, results: Sequence[Any], kind: Type) -> Value:
    if kind is not LAYERS and kind.codec is not PIECE:
        return _store_numbers(words, np.array([NONE if each is None else each for each in results], np.int64))
    pieces = [piece for each in results for piece in each or ()]
    cells = np.concatenate([np.zeros(0, np.uint8), *(piece.cells.ravel() for piece in pieces)])
    boxes = np.array([(*piece.cells.shape, piece.y, piece.x) for piece in pieces], np.int64).reshape(-1, 4)
    return _store_pieces(words, cells, boxes, np.array([len(each or ()) for each in results], np.int64))


@compiled("i8(i8[::1], i8[::1])")
def _store_numbers(arena: Ints, numbers: Ints) -> Value:
    value = begin(arena, len(numbers))
    for example in range(len(numbers)):
        write_number(arena, span(arena, value, example), 0, numbers[example])
    return finish(arena, value)


@compiled("i8(i8[::1], u1[::1], i8[:, ::1], i8[::1])")
def _store_pieces(arena: Ints, cells: Grid, boxes: Ints, counts: Ints) -> Value:
    value, start, index = begin(arena, len(counts)), 0, 0
    for example in range(len(counts)):
        first = reserve(arena, ROW * counts[example])
        for member in range(counts[example]):
            height, width = boxes[index, 0], boxes[index, 1]
            grid = cells[start : start + height * width].reshape(height, width)
            store_piece(arena, first + ROW * member, Piece(grid, boxes[index, 2], boxes[index, 3]))
            start, index = start + height * width, index + 1
        seal_rows(arena, span(arena, value, example), first, counts[example])
    return finish(arena, value)
