"""The language's types. A primitive declares its own by annotating with the aliases and enums here."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Annotated, Any

from kernel.dsl import lift
from kernel.dsl.piece import NEIGHBOURS, Ints, Piece, Step
from kernel.dsl.store import Run, pack_step
from kernel.grid import COLOURS


@dataclass(frozen=True, eq=False)
class Type:
    name: str
    codec: lift.Codec
    family: str = ""
    """Types of one family stand in for each other in a program; the search keeps them apart."""
    member: "Type | None" = None
    """What a list of this type holds."""

    def accepts(self, other: "Type") -> bool:
        return other is self or (bool(self.family) and other.family == self.family) or (self, other) == (NUMBER, COLOUR)

    def __repr__(self) -> str:
        return self.name


IMAGE, MASK, FIELD = (Type(name, lift.PIECE, "picture") for name in ("Image", "Mask", "Field"))
NUMBER, TRUTH = (Type(name, lift.NUMBER, "number") for name in ("Number", "Truth"))
DIRECTION, VECTOR, SIZE = (Type(name, lift.STEP, "vector") for name in ("Direction", "Vector", "Size"))
COLOUR = Type("Colour", lift.NUMBER)
TABLE = Type("Table", lift.PIECE)
LAYERS = Type("Layers", lift.RUN, member=IMAGE)
NUMBERS = Type("Numbers", lift.RUN, member=NUMBER)
PALETTE = Type("Palette", lift.RUN, member=COLOUR)

Image = Annotated[Piece, IMAGE]
"""Coloured and transparent cells at a position. An object is an image cut to its box."""
Mask = Annotated[Piece, MASK]
"""An image of which only the solid cells matter."""
Field = Annotated[Piece, FIELD]
"""An image whose cells hold numbers up to 254."""
Table = Annotated[Piece, TABLE]
Layers = Annotated[Run, LAYERS]
Numbers = Annotated[Run, NUMBERS]
Colour = Annotated[int, COLOUR]
Number = Annotated[int, NUMBER]
Truth = Annotated[int, TRUTH]
Direction = Annotated[Step, DIRECTION]
Vector = Annotated[Step, VECTOR]
Size = Annotated[Step, SIZE]

Parts = Annotated[Ints, LAYERS, lift.PARTS]
"""Layers, returned as a label for each cell of the first argument."""
Choice = Annotated[Ints, LAYERS, lift.CHOICE]
"""Layers, returned as indexes into the first argument."""
Palette = Annotated[Ints, PALETTE, lift.NUMBERS]

DIRECTIONS = ("up", "down", "left", "right", "up_left", "down_right", "up_right", "down_left")

LITERALS: dict[str, tuple[Type, int]] = {
    **{name: (COLOUR, number) for number, name in enumerate(COLOURS)},
    **{name: (DIRECTION, pack_step(*step)) for name, step in zip(DIRECTIONS, NEIGHBOURS, strict=True)},
}
"""Every named constant. Enums join when a primitive first uses them."""


@cache
def _enum_type(options: type[IntEnum]) -> Type:
    kind = Type(options.__name__, lift.NUMBER)
    for option in options:
        if LITERALS.setdefault(option.name.lower(), (kind, option.value))[0] is not kind:
            raise TypeError(f"the name {option.name.lower()} is taken")
    return kind


def declared(annotation: Any) -> tuple[Type, lift.Codec]:
    """The type that an annotation stands for, and the way its values are passed."""
    if isinstance(annotation, type) and issubclass(annotation, IntEnum):
        return _enum_type(annotation), lift.NUMBER
    kind, *codec = getattr(annotation, "__metadata__", (None,))
    if not isinstance(kind, Type):
        raise TypeError(f"{getattr(annotation, '__name__', annotation)} is not a type of the language")
    return kind, codec[0] if codec else kind.codec


def literals(kind: Type) -> list[str]:
    """The named constants of a type."""
    return [name for name, (other, _) in LITERALS.items() if other is kind]


class Turn(IntEnum):
    """The symmetries of a square. Bit 0 flips left and right, bit 1 top and bottom, after bit 2 has transposed."""

    UNTURNED = 0
    FLIP_X = 1
    FLIP_Y = 2
    HALF_TURN = 3
    TRANSPOSE = 4
    CLOCKWISE = 5
    ANTICLOCKWISE = 6
    ANTITRANSPOSE = 7


class Axes(IntEnum):
    """Sets of lines through a cell. Bit k stands for `NEIGHBOURS[2k]` and its opposite."""

    VERTICAL = 1
    HORIZONTAL = 2
    STRAIGHT = 3
    FALLING = 4
    RISING = 8
    DIAGONAL = 12
    AROUND = 15


TURN = _enum_type(Turn)
TURNS = Type("Turns", lift.RUN, member=TURN)
Turns = Annotated[Ints, TURNS, lift.NUMBERS]
