"""Stencils: what the outputs show around the box of every object of one kind."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from kernel.bank.entries import Entry, entry
from kernel.dsl.piece import CLEAR, Ints, zeros
from kernel.dsl.primitives.colours import ranked_colour
from kernel.dsl.primitives.copies import OWN, OWN_RARE, zone
from kernel.dsl.store import read_piece, span
from kernel.dsl.terms import IT, Term, call, literal
from kernel.fit.bitsets import Rows
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_states import COVERED, EXPOSED, KIND
from kernel.fit.object_set import ObjectSet
from kernel.jit import compiled

type Evidence = NDArray[np.int8]
"""By object, row zone, column zone and ink."""

REACH = 3
_SIDE = 2 * REACH + 3
_INKS = 12
_KINDS = tuple(call("measure", IT, literal(kind)) for kind in ("hue", "area", "shape"))


@compiled("i8[::1](i8[::1], i8, i8[::1], i8[:, ::1], u1[::1], u1[::1])")
def _evidence(arena: Ints, objects: int, owners: Ints, frames: Ints, target: Rows, states: Rows) -> Ints:
    """For each object, zone and ink: 1 if it explains a change, -1 if the background shows there instead."""
    evidence = zeros(len(owners) * _SIDE * _SIDE * _INKS)
    for item in range(len(owners)):
        piece = read_piece(arena, span(arena, objects, item))
        start, height, width = frames[owners[item], 0], frames[owners[item], 1], frames[owners[item], 2]
        main, rare = ranked_colour(piece.cells, 0), ranked_colour(piece.cells, -1)
        for i in range(max(-REACH, -piece.y), min(piece.cells.shape[0] + REACH, height - piece.y)):
            for j in range(max(-REACH, -piece.x), min(piece.cells.shape[1] + REACH, width - piece.x)):
                at = start + (i + piece.y) * width + j + piece.x
                place = (item * _SIDE + zone(i, piece.cells.shape[0], REACH)) * _SIDE + zone(
                    j, piece.cells.shape[1], REACH
                )
                for ink in range(_INKS):
                    right = target[at] == (main if ink == OWN else rare if ink == OWN_RARE else ink)
                    if states[at] & KIND == EXPOSED and not right:
                        evidence[place * _INKS + ink] = -1
                    elif states[at] & KIND == COVERED and right and not evidence[place * _INKS + ink]:
                        evidence[place * _INKS + ink] = 1
    return evidence


def _patterns(evidence: Evidence, groups: list[NDArray[np.bool_]]) -> list[Term]:
    """For each group of objects, what enough of them show and none contradicts."""
    patterns = []
    for group in groups:
        votes = np.where(evidence[group].min(axis=0) < 0, 0, evidence[group].sum(axis=0))
        pattern = np.where(votes.max(axis=2) >= max(2, 0.4 * group.sum()), votes.argmax(axis=2), CLEAR)
        while len(pattern) > 3 and (pattern[1:-1, 1:-1] != CLEAR).sum() == (pattern != CLEAR).sum():
            pattern = pattern[1:-1, 1:-1]
        if (pattern != CLEAR).any():
            patterns.append(Term("grid", (), tuple(map(tuple, pattern.tolist()))))
    return list(dict.fromkeys(patterns))


def _groups(kinds: Ints, members: NDArray[np.bool_]) -> list[NDArray[np.bool_]]:
    """All the `members`, and those of each kind that recurs."""
    groups = [members, *(members & (row == kind) for row in kinds for kind in np.unique(row)[:10])]
    return list({group.tobytes(): group for group in groups if group.sum() > 1}.values())


def _faced(evidence: Evidence, turns: Ints) -> Evidence:
    """Each object's evidence under its own turn."""
    for bit, turned in (
        (4, partial(np.swapaxes, axis1=1, axis2=2)),
        (1, partial(np.flip, axis=2)),
        (2, partial(np.flip, axis=1)),
    ):
        evidence = np.where((turns & bit > 0)[:, None, None, None], turned(evidence), evidence)
    return evidence


def stencils(objects: ObjectSet, layout: CellLayout, states: Rows, turning: bool) -> list[Entry]:
    """Stencils for all the objects, and for each colour, area and shape; with `turning`, also oriented ones."""
    pieces, owners = objects.scope.value(IT), objects.owners[: objects.trained]
    flat = _evidence(objects.problem.words, pieces, owners, layout.frames, layout.target[0], states)
    evidence = flat.astype(np.int8).reshape(len(owners), _SIDE, _SIDE, _INKS)
    kinds = objects.numbers([entry(objects.scope, kind) for kind in _KINDS])[:, : len(owners)]
    patterns = _patterns(evidence, _groups(kinds, np.ones(len(owners), bool)))
    bearings = objects.bank["BEARING"] if turning else []
    for bearing, turns in zip(bearings, objects.numbers(bearings)[:, : len(owners)], strict=True):
        faced = _patterns(_faced(evidence, turns), _groups(kinds[:1], turns >= 0))
        patterns += [call("unface", pattern, bearing.term) for pattern in faced]
    return [entry(objects.scope, call("stencil", IT, pattern)) for pattern in patterns]
