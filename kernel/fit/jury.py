"""Judging actions: what each would mend or spoil around each object, in each ink."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.bank.bank import Entry, entry
from kernel.dsl.piece import CLEAR, Ints, zeros
from kernel.dsl.store import read_piece, span
from kernel.dsl.terms import Term, call, colour
from kernel.dsl.types import COLOUR, DIRECTION, IMAGE, LAYERS, NUMBER
from kernel.fit.bitsets import Rows, unpack
from kernel.fit.cells import BLANK, Easel
from kernel.fit.crowd import Crowd
from kernel.fit.object_recipes import ACTION_LEVELS
from kernel.fit.problem import values_of
from kernel.fit.sheet import COVERED, EXPOSED, HIDDEN, ON_GROUND, WANTED
from kernel.fit.stencils import stencils
from kernel.jit import compiled

OWN = 10
"""The ink of an action that keeps its own colours."""
TRIED = 24
"""How many options get conditions in each round."""
_CUSTOM_POOLS = {IMAGE: "SELF", LAYERS: "OTHERS", COLOUR: "INK", NUMBER: "SMALL_NUMBER", DIRECTION: "AIM"}


@compiled("i2[:, :, ::1](i8[::1], i8[::1], i8[::1], i8[:, ::1], u1[::1], u1[::1])")
def _judge(arena: Ints, actions: Ints, owners: Ints, frames: Ints, target: Rows, states: Rows) -> NDArray[np.int16]:
    """For each action, object and ink: the wanted cells that it mends, or -1 if the output contradicts it."""
    verdicts, counts = np.zeros((len(actions), len(owners), OWN + 1), np.int16), zeros(5 * (OWN + 2))
    for index in range(len(actions)):
        for item in range(len(owners)):
            piece = read_piece(arena, span(arena, actions[index], item))
            start, height, width = frames[owners[item], 0], frames[owners[item], 1], frames[owners[item], 2]
            for at in range(len(counts)):
                counts[at] = 0
            # For each ink, and last for all: matching cells by state, then wanted ones, then those on the ground.
            for i in range(max(-piece.y, 0), min(piece.cells.shape[0], height - piece.y)):
                for j in range(max(-piece.x, 0), min(piece.cells.shape[1], width - piece.x)):
                    if piece.cells[i, j] != CLEAR:
                        at = start + (i + piece.y) * width + j + piece.x
                        state, right = states[at], target[at]
                        counts[5 * (OWN + 1) + (state & 3)] += 1
                        for ink in (np.int64(right), OWN if piece.cells[i, j] == right else -1):
                            if ink >= 0:
                                counts[5 * ink + (state & 3)] += 1
                                counts[5 * ink + 3] += state >> 2 & 1
                                counts[5 * ink + 4] += state >> 3
            for ink in range(OWN + 1):
                exposed = counts[5 * (OWN + 1) + EXPOSED] - counts[5 * ink + EXPOSED]
                hidden = counts[5 * (OWN + 1) + HIDDEN] - counts[5 * ink + HIDDEN]
                covered = counts[5 * (OWN + 1) + COVERED] - counts[5 * ink + COVERED]
                mended, shown = counts[5 * ink + 3], counts[5 * ink + COVERED] + counts[5 * ink + HIDDEN]
                wrong = exposed or (hidden and not counts[5 * ink + 4]) or covered > shown
                verdicts[index, item, ink] = (
                    -1 if wrong else max(4 * mended - covered - (hidden > 0) * mended, min(mended, 1))
                )
    return verdicts


@compiled("i8[:, :, ::1](i2[:, :, ::1], i8[:, ::1])")
def _totals(verdicts: NDArray[np.int16], inks: Ints) -> Ints:
    """For each action and choice of inks: the sum mended, and the objects contradicted."""
    totals = np.zeros((2, len(verdicts), len(inks)), np.int64)
    for index in range(len(verdicts)):
        useful = False
        for item in range(verdicts.shape[1]):
            for ink in range(OWN + 1):
                useful |= verdicts[index, item, ink] > 0
        for choice in range(len(inks) if useful else 0):
            for item in range(verdicts.shape[1]):
                verdict = verdicts[index, item, inks[choice, item]] if inks[choice, item] >= 0 else 0
                totals[0, index, choice] += max(verdict, 0)
                totals[1, index, choice] += verdict < 0
    return totals


class Option(NamedTuple):
    """An action in one ink, with its verdict on each training object."""

    term: Term
    bits: int
    verdict: NDArray[np.int16]


class Jury:
    """Judges actions on the objects of one segmentation, in every ink: their own, a constant or an expression."""

    def __init__(self, easel: Easel, layers: Entry) -> None:
        self.easel, self.crowd = easel, Crowd(easel.problem, easel.scope, layers, easel.traits)
        crowd = self.crowd
        self.inks = [entry(crowd.scope, colour(index)) for index in easel.sheet.colours.tolist()] + crowd.bank["INK"]
        self.ink_rows = np.vstack([np.full(crowd.trained, OWN), crowd.numbers(self.inks)[:, : crowd.trained]])
        self.ink_bits = np.array([0] + [one.bits + 2 for one in self.inks]) + layers.bits

    def actions(self, level: int) -> list[Entry]:
        """The bank's actions up to `level`, the users' own, and stencils read from the outputs."""
        bank = self.crowd.bank
        learned = stencils(self.crowd, self.easel.sheet, self.states(self.easel.wrong), turning=level > 0)
        stock = [one for pool in ACTION_LEVELS[: level + 1] for one in bank[pool]]
        return stock + bank.custom(IMAGE, _CUSTOM_POOLS) + learned

    def states(self, wanted: Ints) -> Rows:
        """The state of each training cell."""
        easel = self.easel
        canvas, blank = easel.sheet.rows([easel.canvas.value, easel.scope.value(BLANK)], False)
        target = easel.sheet.target[0, : len(canvas)]
        kinds = np.where(target == blank, EXPOSED, np.where(target == canvas, HIDDEN, COVERED))
        on_ground = (canvas == blank) & (target != blank)
        flags = WANTED * unpack(wanted) + ON_GROUND * on_ground
        return (kinds + flags).astype(np.uint8)

    def judge(self, actions: Ints, states: Rows) -> tuple[NDArray[np.int16], Ints, Ints]:
        """The verdicts; and for each action and choice of inks, the sum mended and the objects contradicted."""
        sheet, crowd = self.easel.sheet, self.crowd
        verdicts = _judge(
            crowd.problem.words, actions, crowd.owners[: crowd.trained], sheet.frames, sheet.target[0], states
        )
        crowd.problem.charge(len(actions) * (1 + crowd.trained // 16))
        mended, contradicted = _totals(verdicts, self.ink_rows)
        return verdicts, mended, contradicted

    def options(self, actions: list[Entry], wanted: Ints) -> tuple[list[list[Option]], list[Entry]]:
        """The promising options, grouped by their verdicts; and all the actions that mend anything."""
        verdicts, mended, contradicted = self.judge(values_of(actions), self.states(wanted))
        bits = np.add.outer([one.bits for one in actions], self.ink_bits)
        promise = mended / (bits + 8 * (contradicted > 0) + np.sqrt(contradicted))
        useful = np.flatnonzero(mended)
        best = useful[np.argsort(-promise.ravel()[useful], kind="stable")[: 4 * TRIED]]
        chosen, inks = np.divmod(best, len(self.ink_rows))
        rows = self.ink_rows[inks]
        found = np.where(rows < 0, 0, verdicts[chosen[:, None], np.arange(self.crowd.trained), rows.clip(0)])
        groups: dict[bytes, list[Option]] = {}
        for action, ink, verdict in zip(chosen.tolist(), inks.tolist(), found, strict=True):
            term = call("recolour", actions[action].term, self.inks[ink - 1].term) if ink else actions[action].term
            groups.setdefault(verdict.tobytes(), []).append(Option(term, int(bits[action, ink]), verdict))
        return list(groups.values())[:TRIED], [actions[at] for at in np.flatnonzero(mended.any(axis=1)).tolist()]
