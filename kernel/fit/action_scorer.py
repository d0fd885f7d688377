"""What the outputs say of each action on each object, in each ink."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.bank.entries import Candidates, Entries, bits_of, entry, values_of
from kernel.dsl.piece import CLEAR, CLEAR_WORD, Ints, Piece, address, zeros
from kernel.dsl.store import read_piece, span
from kernel.dsl.terms import Term, call, colour
from kernel.fit.bitsets import Rows
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_states import COVERED, EXPOSED, HIDDEN, KIND, ON_GROUND, WANTED, cell_states
from kernel.fit.object_set import ObjectSet
from kernel.jit import compiled, lean_helper, word_at

type Verdicts = NDArray[np.int16]

OWN, ANY = 10, 11
"""After the ten colours: the ink of an action that keeps its own colours, and the tally of all its cells."""
MENDED, GROUND = 3, 4
"""A tally's counts after the three kinds of cell: those that were wanted, and those painted on the background."""
CELL_WORTH = 4
"""What a mended cell adds to a verdict. One that other paint must cover takes 1 away."""
CONTRADICTED = -1
INK_BITS, CONDITION_BITS = 2, 8
"""What `recolour` costs, and what an option is charged for the condition that it will need."""
TRIED = 24
"""How many options get conditions in each round."""


_FIELD = 13
_ADDED = np.array(
    [
        1 << _FIELD * (state & KIND)
        | (state & WANTED > 0) << _FIELD * MENDED
        | (state & ON_GROUND > 0) << _FIELD * GROUND
        for state in range(2 * ON_GROUND)
    ]
)
"""What a cell in each state adds to a tally, which is one word with `_FIELD` bits for each count."""


@lean_helper
def _counted(tally: int, what: int) -> int:
    return tally >> _FIELD * what & (1 << _FIELD) - 1


@lean_helper
def _tally(tallies: Ints, piece: Piece, start: int, height: int, width: int, target: Rows, states: Rows) -> None:
    """For each ink, count the cells of `piece` that it would get right."""
    own = every = 0
    for ink in range(OWN):
        tallies[ink] = 0
    for i in range(max(-piece.y, 0), min(piece.cells.shape[0], height - piece.y)):
        left, right = max(-piece.x, 0), min(piece.cells.shape[1], width - piece.x)
        while left + 8 <= right and word_at(address(piece.cells, i, left)) == CLEAR_WORD:
            left += 8
        while left + 8 <= right and word_at(address(piece.cells, i, right - 8)) == CLEAR_WORD:
            right -= 8
        for j in range(left, right):
            if piece.cells[i, j] != CLEAR:
                at = np.uint64(start + (i + piece.y) * width + j + piece.x)
                added = _ADDED[states[at]]
                tallies[min(target[at], OWN)] += added
                own, every = own + added * (piece.cells[i, j] == target[at]), every + added
    tallies[OWN], tallies[ANY] = own, every


@lean_helper
def _verdict(right: int, wrong: int) -> int:
    """Wrong paint is forgiven under the figure if some shows on the background, and under other paint if more shows."""
    hidden, covered, mended = _counted(wrong, HIDDEN), _counted(wrong, COVERED), _counted(right, MENDED)
    if _counted(wrong, EXPOSED) or (hidden and not _counted(right, GROUND)):
        return CONTRADICTED
    if covered > _counted(right, COVERED) + _counted(right, HIDDEN):
        return CONTRADICTED
    return max((CELL_WORTH - (hidden > 0)) * mended - covered, min(mended, 1))


@compiled("i2[:, :, ::1](i8[::1], i8[::1], i8[::1], i8[:, ::1], u1[::1], u1[::1])")
def _judge(arena: Ints, actions: Ints, owners: Ints, frames: Ints, target: Rows, states: Rows) -> Verdicts:
    """The verdict for each action, object and ink."""
    verdicts, tallies = np.zeros((len(actions), len(owners), OWN + 1), np.int16), zeros(ANY + 1)
    for index in range(len(actions)):
        for item in range(len(owners)):
            at, owner = span(arena, actions[index], item), owners[item]
            if arena[at + 1]:
                _tally(
                    tallies, read_piece(arena, at), frames[owner, 0], frames[owner, 1], frames[owner, 2], target, states
                )
                for ink in range(OWN + 1):
                    verdicts[index, item, ink] = _verdict(tallies[ink], tallies[ANY] - tallies[ink])
    return verdicts


@compiled("i8[:, :, ::1](i2[:, :, ::1], i8[:, ::1])")
def _totals(verdicts: Verdicts, inks: Ints) -> Ints:
    """For each action and choice of inks: the sum mended, and the objects contradicted."""
    totals = np.zeros((2, len(verdicts), len(inks)), np.int64)
    for index in range(len(verdicts)):
        useful = False
        for item in range(verdicts.shape[1]):
            for ink in range(OWN + 1):
                useful |= verdicts[index, item, ink] > 0
        for choice in range(len(inks) if useful else 0):
            for item in range(verdicts.shape[1]):
                verdict = verdicts[index, item, inks[choice, item]] if 0 <= inks[choice, item] <= OWN else 0
                totals[0, index, choice] += max(verdict, 0)
                totals[1, index, choice] += verdict < 0
    return totals


class Option(NamedTuple):
    """An action in one ink, with its verdict on each training object."""

    term: Callable[[], Term]
    bits: int
    verdict: Verdicts


class Scores(NamedTuple):
    verdicts: Verdicts
    """By action, object and colour."""
    mended: Ints
    """By action and choice of inks."""
    promise: NDArray[np.float64]


class ActionScorer:
    """Judges actions on the objects of one segmentation, in every ink: their own, a constant or an expression."""

    def __init__(self, objects: ObjectSet, layout: CellLayout) -> None:
        self.objects, self.layout = objects, layout
        self._inks = Entries.joined(
            [[entry(objects.scope, colour(index)) for index in layout.colours.tolist()], objects.bank.pool("INK")]
        )
        own = np.full(objects.trained, OWN)
        self._ink_rows = np.vstack([own, objects.numbers(self._inks)[:, : objects.trained]])
        self._ink_bits = np.concatenate([[0], bits_of(self._inks) + INK_BITS]) + objects.layers.bits

    def states(self, wanted: Ints) -> Rows:
        return cell_states(self.objects.problem, self.layout, wanted)

    def scores(self, values: Ints, bits: Ints, wanted: Ints) -> Scores:
        objects, layout = self.objects, self.layout
        owners, problem = objects.owners[: objects.trained], objects.problem
        verdicts = _judge(problem.words, values, owners, layout.frames, layout.target[0], self.states(wanted))
        problem.charge(len(values) * (1 + objects.trained // 16) // 2)
        mended, contradicted = _totals(verdicts, self._ink_rows)
        lengths = np.add.outer(bits, self._ink_bits) + CONDITION_BITS * (contradicted > 0) + np.sqrt(contradicted)
        return Scores(verdicts, mended, mended / lengths)

    def best(self, candidates: Candidates, wanted: Ints, limit: int) -> Ints:
        """The indexes of the actions that promise to mend most for their length."""
        promise = self.scores(candidates.values, candidates.bits, wanted).promise.max(axis=1)
        order = np.argsort(-promise, kind="stable")[:limit]
        return order[promise[order] > 0]

    def options(self, actions: Entries, wanted: Ints) -> tuple[list[list[Option]], Entries]:
        """The promising options, grouped by their verdicts; and all the actions that mend anything."""
        verdicts, mended, promise = self.scores(values_of(actions), bits_of(actions), wanted)
        useful = np.flatnonzero(mended)
        best = useful[np.argsort(-promise.ravel()[useful], kind="stable")[: 4 * TRIED]]
        chosen, inks = np.divmod(best, len(self._ink_rows))
        rows = self._ink_rows[inks]
        found = verdicts[chosen[:, None], np.arange(self.objects.trained), rows.clip(0, OWN)]
        found, lengths = found * (rows == rows.clip(0, OWN)), actions.bits[chosen] + self._ink_bits[inks]
        groups: dict[bytes, list[Option]] = {}
        for index, ink, bits, verdict in zip(chosen.tolist(), inks.tolist(), lengths.tolist(), found, strict=True):
            option = Option(partial(self._inked, actions, index, ink), bits, verdict)
            groups.setdefault(verdict.tobytes(), []).append(option)
        return list(groups.values())[:TRIED], actions.at(np.flatnonzero(mended.any(axis=1)))

    def _inked(self, actions: Entries, index: int, ink: int) -> Term:
        return call("recolour", actions.term(index), self._inks.term(ink - 1)) if ink else actions.term(index)
