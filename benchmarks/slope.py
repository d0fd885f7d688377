"""How often evolution gets back to a part of a true program that is damaged in one, two or three places.

The part is the one with the most credit. Its damaged copy founds an island alone, and is back once an individual has
that credit again. The control draws its individuals without selection. Work is counted, so a run repeats exactly.
"""

import argparse
import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from kernel.bank.fillings import plain_fillings
from kernel.breeding.cases import making, painting
from kernel.breeding.island import Island
from kernel.dsl.arena import Arena
from kernel.dsl.program import parse
from kernel.dsl.sites import closed_parts, replaced, sites
from kernel.dsl.terms import GRID, INPUT, VARIABLES, call
from kernel.files.sources import load_tasks
from kernel.fit.cell_layout import CellLayout
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.prior.parts import inlined
from kernel.solver.search import compile_all

PLACES, VISIT, TRIES = (1, 2, 3), 5000, 30
LEAST_CREDIT, DAMAGE, BACK = 0.5, 0.8, 0.98
"""What a part must have; and the shares of its credit below which it is damaged, and from which it is back."""


def founded(problem, terms):
    layout = problem.aligned and CellLayout(problem)
    cases = painting(layout, problem.pairs, layout.wrong) if layout else making(problem)
    island = Island(cases, range(10), call("size", GRID), 0)
    island.evolve(problem, terms, 0)
    return island


def credit(island):
    return island.population.room.credits[: island.population.count].mean(axis=1).max(initial=0)


def damaged(term, places, dice):
    """With a constant, a name or an argument in the place of some leaves and innermost calls."""
    for _ in range(places):
        small = [site for site in sites(term, VARIABLES) if not any(arg.args for arg in site.term.args)]
        site = small[dice.integers(len(small))]
        if fillings := plain_fillings(site):
            term = replaced(term, site.path, fillings[dice.integers(len(fillings))])
    return term


def climbs(task, program, evaluations):
    """Rows of places, whether there is breeding, and the evaluations that it took, if it got back."""
    compile_all()
    examples, dice, rows = Examples.of(task), np.random.default_rng(0), []
    problem = Problem.of(Arena(), examples, Definitions(backgrounds(examples.inputs)[0]), int)
    parts = closed_parts(inlined(parse(program).term, {INPUT.data: GRID}))
    credits = {part: credit(founded(problem, [part])) for part in parts if part.args}
    whole = max(credits.values(), default=0)
    for places in PLACES if whole >= LEAST_CREDIT else ():
        copies = (damaged(max(credits, key=credits.get), places, dice) for _ in range(TRIES))
        start = next((one for one in copies if 0 < credit(founded(problem, [one])) < DAMAGE * whole), None)
        for select in (True, False) if start else ():
            island, spent = founded(problem, [start]), 0
            while credit(island) < BACK * whole and spent < evaluations:
                island.evolve(problem, [], VISIT, select)
                spent += VISIT
            rows.append((places, select, spent if credit(island) >= BACK * whole else np.nan))
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="+")
    parser.add_argument("--programs", type=Path, required=True, help="as for `arc-evolve fit`")
    parser.add_argument("--evaluations", type=int, default=100_000)
    arguments = parser.parse_args()
    tasks = {id: task for source in arguments.source for id, task in load_tasks(source).tasks.items()}
    written = [each for each in map(json.loads, arguments.programs.read_text().splitlines()) if each["task"] in tasks]
    found = joblib.Parallel(-1)(
        joblib.delayed(climbs)(tasks[each["task"]], each["program"], arguments.evaluations) for each in written
    )
    table = pd.DataFrame([row for rows in found for row in rows], columns=["places", "breeding", "evaluations"])
    print(table.groupby(["places", "breeding"]).evaluations.agg(parts="size", back="count", median_work="median"))


if __name__ == "__main__":
    main()
