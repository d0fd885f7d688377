"""Object rules: find the actions that explain what changed around each object, then learn which objects take them."""

import numpy as np
from numpy.typing import NDArray

from kernel.bank.bank import Entry, entry
from kernel.dsl.piece import CLEAR, Ints, zeros
from kernel.dsl.store import read_piece, span
from kernel.dsl.terms import GRID, IT, Term, call, colour
from kernel.fit.bitsets import Rows
from kernel.fit.cells import Easel
from kernel.fit.crowd import Crowd
from kernel.fit.problem import values_of
from kernel.fit.stencils import stencils
from kernel.jit import compiled

OWN = 10
"""The ink of an action that keeps its own colours."""
ROUNDS = 4
TRIED = 24
"""How many actions get conditions in each round."""
PROPOSED = 4

# What painting a cell in a wrong colour means. Other paint may cover the mistake, and the figure may hide it.
EXPOSED, HIDDEN, COVERED = range(3)
WANTED, ON_GROUND = 4, 8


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
                verdicts[index, item, ink] = -1 if wrong else max(4 * mended - covered - (hidden > 0) * mended, mended > 0)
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


def _states(easel: Easel, wanted: Ints) -> Rows:
    """The state of each training cell."""
    sheet = easel.sheet
    canvas, blank = sheet.rows([easel.canvas.value, easel.scope.value(call("wash", GRID, easel.problem.background))], False)
    target = sheet.target[0, : len(canvas)]
    kinds = np.where(target == blank, EXPOSED, np.where(target == canvas, HIDDEN, COVERED))
    flags = WANTED * np.unpackbits(wanted.view(np.uint8), bitorder="little") + ON_GROUND * ((canvas == blank) & (target != blank))
    return (kinds + flags).astype(np.uint8)  # type: ignore[no-any-return]


def object_rules(easel: Easel, layers: Entry, further: bool) -> tuple[list[Term], list[Term]]:
    """Images that rules over the objects of `layers` paint, and masks of the objects that they act on."""
    images: list[Term] = []
    masks: list[Term] = []
    with easel.scope.arena.temporary():
        crowd = Crowd(easel.problem, easel.scope, layers)
        sheet, owners, wanted = easel.sheet, crowd.owners[: crowd.trained], easel.wrong
        actions = crowd.bank["ACTION"] + stencils(crowd, sheet, _states(easel, wanted) & 3)
        actions += crowd.bank["FURTHER_ACTION"] if further else []
        inks = [entry(crowd.scope, colour(index)) for index in sheet.colours.tolist()] + crowd.bank["INK"]
        ink_rows = np.vstack([np.full(crowd.trained, OWN), crowd.numbers(inks)[:, : crowd.trained]])
        bits = np.add.outer([one.bits for one in actions], [0] + [one.bits + 2 for one in inks]) + layers.bits
        for _ in range(ROUNDS):
            verdicts = _judge(easel.problem.words, values_of(actions), owners, sheet.frames, sheet.target[0], _states(easel, wanted))
            mended, contradicted = _totals(verdicts, ink_rows)
            easel.problem.charge(len(actions) * (1 + crowd.trained // 16))
            promise = mended / (bits + 8 * (contradicted > 0) + np.sqrt(contradicted))
            proposals, tried = [], set()
            for at in np.argsort(-promise, axis=None, kind="stable")[: 4 * TRIED].tolist():
                action, ink = divmod(at, len(ink_rows))
                verdict = np.where(ink_rows[ink] < 0, 0, verdicts[action, np.arange(crowd.trained), ink_rows[ink].clip(0)])
                if not mended[action, ink] or len(tried) == TRIED:
                    break
                if verdict.tobytes() in tried:
                    continue
                tried.add(verdict.tobytes())
                term = call("recolour", actions[action].term, inks[ink - 1].term) if ink else actions[action].term
                right, wrong = crowd.bitset(np.stack([verdict > 0, verdict < 0]))
                for rule in crowd.rules(right, wrong, int(bits[action, ink])):
                    proposals.append((-verdict[crowd.members(rule)].sum() / rule.bits, len(proposals), term, rule))
            if not proposals:
                break
            best = [(term, rule) for _, _, term, rule in sorted(proposals)[:PROPOSED]]
            painted = [call("place", GRID, crowd.each(term, rule)) for term, rule in best]
            images += painted
            masks += [call("place", GRID, crowd.each(IT, rule)) for _, rule in best if rule.literals]
            wanted = easel.unexplained([entry(easel.scope, painted[0])], wanted)
            if not wanted.any():
                break
            useful = np.flatnonzero(mended.any(axis=1))
            actions, bits = [actions[index] for index in useful.tolist()], bits[useful]
    return list(dict.fromkeys(images)), list(dict.fromkeys(masks))
