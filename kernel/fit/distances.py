"""How near whole images come to the training outputs."""

import math

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.arena import Value
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.store import read_piece, span
from kernel.jit import compiled
from kernel.loss import distance

UNDEFINED_LOSS = 1e4


@compiled("f8[:, ::1](i8[::1], i8[::1], i8, i8, i8)")
def distances(arena: Ints, images: Ints, outputs: Value, pairs: int, required: int) -> NDArray[np.float64]:
    """The paper's distance of each image on each pair. One undefined on any of `required` examples is far from all."""
    errors = np.empty((len(images), pairs))
    for index in range(len(images)):
        defined = True
        for example in range(required):
            defined &= arena[span(arena, images[index], example) + 1] > 0
        for pair in range(pairs):
            guess, truth = (
                read_piece(arena, span(arena, images[index], pair)),
                read_piece(arena, span(arena, outputs, pair)),
            )
            errors[index, pair] = distance(guess.cells, truth.cells) if defined else UNDEFINED_LOSS
    return errors


@compiled("f8[:, ::1](i8[::1], i8[::1], i8, i8)")
def mismatch(arena: Ints, images: Ints, outputs: Value, pairs: int) -> NDArray[np.float64]:
    """For images of the outputs' sizes: the wrong cells, and the bits of output that their colours leave open.

    The bits are counted pair by pair, so an image with the right pattern in the wrong colours leaves none.
    """
    found, joint = np.zeros((2, len(images))), zeros(11 * 11)
    for index in range(len(images)):
        for pair in range(pairs):
            guess, truth = (
                read_piece(arena, span(arena, images[index], pair)).cells,
                read_piece(arena, span(arena, outputs, pair)).cells,
            )
            for at in range(len(joint)):
                joint[at] = 0
            for i in range(min(guess.shape[0], truth.shape[0])):
                for j in range(min(guess.shape[1], truth.shape[1])):
                    joint[11 * (guess[i, j] if guess[i, j] < 10 else 0) + min(truth[i, j], 10)] += 1
            for colour in range(10):
                total = 0
                for other in range(11):
                    total += joint[11 * colour + other]
                found[0, index] += total - joint[12 * colour]
                for other in range(11 if total else 0):
                    if joint[11 * colour + other]:
                        found[1, index] += (
                            joint[11 * colour + other] * math.log2(total / joint[11 * colour + other]) + 1.5
                        )
    return found
