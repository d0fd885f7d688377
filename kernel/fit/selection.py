"""Selection and arrangement: which object is the output, and how copies of an image are laid out."""

import numpy as np

from kernel.bank.entries import Entry, entry, values_of
from kernel.dsl.arena import take
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.terms import Term, call
from kernel.fit.distances import distances
from kernel.fit.object_set import ObjectSet
from kernel.fit.problem import Problem


def selections(problem: Problem, layers: Entry) -> list[Term]:
    """Images cut from the one object that a learned condition picks: in each pair, one that is nearest the output."""
    found = []
    with problem.scope.arena.temporary():
        objects = ObjectSet(problem, layers, {})
        cuttings, owners = objects.bank["CUTTING"], objects.owners[: objects.trained]
        if len(np.unique(owners)) < problem.pairs:
            return []
        outputs = take(problem.words, problem.outputs, owners)
        gaps = distances(problem.words, values_of(cuttings), outputs, objects.trained, 0)
        least = np.minimum.reduceat(gaps, np.searchsorted(owners, np.arange(problem.pairs)), axis=1)
        for index in np.argsort(least.sum(axis=1), kind="stable")[:3].tolist():
            if least[index].max() > 1:
                continue
            right = gaps[index] == least[index, owners]
            fitting = right if least[index].sum() == 0 else gaps[index] <= 1
            chosen, refused = objects.bitset(np.stack([right, ~fitting]))
            rules = objects.rules(chosen, refused, cuttings[index].bits)
            for rule in rules + [rival for best in rules[:1] for rival in objects.rivals(best, chosen, refused)]:
                found.append(call("top", objects.each(cuttings[index].term, rule)))
    return found


def arrangements(problem: Problem, images: list[Entry]) -> list[Entry]:
    """Outputs as tables of copies of one image, each in the turn that suits it best."""
    found, scope = [], problem.scope
    outputs = [scope.grid(problem.outputs, pair) for pair in range(problem.pairs)]
    for image, shapes in zip(images, problem.shapes(values_of(images)), strict=True):
        counts, rest = np.divmod(problem.output_shapes, shapes[: problem.pairs].clip(1))
        if not shapes.all() or rest.any() or (counts != counts[0]).any() or not 1 < counts[0].prod() <= 36:
            continue
        (down, across), misses = counts[0], np.zeros((9, *counts[0]))
        for how in range(8):
            turned = scope.apply("turn", image.value, scope.arena.number(how))
            for pair, output in enumerate(outputs):
                copy = scope.grid(turned, pair)
                if output is None or copy is None or copy.shape != tuple(shapes[pair]):
                    misses[how] += np.inf
                    continue
                blocks = output.reshape(down, copy.shape[0], across, copy.shape[1])
                misses[how] += (blocks != copy[None, :, None, :]).sum(axis=(1, 3))
                misses[8] += (blocks != 0).sum(axis=(1, 3)) * (how == 0)
        layout: Ints = np.where(misses.argmin(axis=0) == 8, CLEAR, misses.argmin(axis=0))
        found.append(entry(scope, call("arrange", image.term, Term("grid", (), tuple(map(tuple, layout.tolist()))))))
        problem.charge(100)
    return found
