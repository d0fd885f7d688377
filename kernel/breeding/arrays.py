"""The records of arrays in which compiled code is given a population, its grammar and its cases."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import Ints
from kernel.fit.bitsets import Rows

type Floats = NDArray[np.float64]
Vector = Annotated[Ints, "i8[::1]"]
Matrix = Annotated[Ints, "i8[:, ::1]"]
Cube = Annotated[Ints, "i8[:, :, ::1]"]
FloatMatrix = Annotated[Floats, "f8[:, ::1]"]


class Individuals(NamedTuple):
    """A row of each array for each individual. Compiled code fills in the first five."""

    genomes: Matrix
    credits: FloatMatrix
    """By training pair."""
    costs: Vector
    guesses: Vector
    """A digest of what it gives on the test inputs."""
    families: Vector
    """The codon of its outermost call; in a loop that is placed on the canvas, minus that of the body's."""
    broods: Vector
    behaviours: Vector
    """Equal for individuals of one family that do alike."""

    def between(self, start: int, end: int) -> "Individuals":
        return Individuals._make(column[start:end] for column in self)


class Tables(NamedTuple):
    """A grammar, as one island draws from it. `Grammar` has the formats."""

    rows: Matrix
    costs: Matrix
    chances: FloatMatrix
    starts: Matrix
    templates: Vector
    pools: Matrix
    palette: Vector
    """The codons of the colours that are drawn."""


class Trial(NamedTuple):
    """What individuals are run on and judged by."""

    arena: Vector
    leaves: Matrix
    """Each leaf's value, on each pair and then on each test."""
    frames: Matrix
    planes: Annotated[Rows, "u1[:, ::1]"]
    """`credit` has the formats of these two."""
    root: Vector
    """`broods` has its format."""


class Room(NamedTuple):
    """What breeding works in."""

    seen: Annotated[NDArray[np.int16], "i2[::1]"]
    """Some bits of the digests of recent genomes."""
    random: Vector
    scratch: Matrix
    tally: Cube
    part: Vector
    """The codons that a mutation puts in."""
    parents: Matrix
    """The mother, the father, space for a child that mutates again, and the father."""
    outlines: Cube
    """Of the `parents`."""
