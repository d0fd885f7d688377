import math

import numpy as np
import pytest
from grids import grid, shown, task

from kernel.dsl.arena import Arena
from kernel.dsl.scope import Scope
from kernel.evolution import loop
from kernel.evolution.genome import GENES, MAX_GENES, phenotype, tabulate
from kernel.evolution.grammar import derive
from kernel.evolution.settings import EvolutionSettings
from kernel.loss import distance
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings

CROP_AND_FLIP = task([(".... .12. .3..", "21 .3"), ("45.. 6... ....", "54 .6"), (".789", "987")], "..... ..123 ....4")
HOPELESS = task([("123", "9182 7364"), ("123", "5 5 6")], "321")


def test_the_distance_is_the_papers():
    assert distance(grid("12 34"), grid("12 34")) == 0
    assert distance(grid("12 34"), grid("12 35")) == 0.25
    assert distance(grid("112"), grid("13")) == 1 + math.sqrt(3)


def test_a_population_evaluates_as_its_programs_do_however_long_they_grow():
    tables, scope = tabulate(derive()), Scope.of(Arena(), [grid("1.2 .33"), grid("44. ..5 6.5")])
    generations = loop.run(
        tables, scope, lambda _, lengths: -1.0 * lengths[:, None], EvolutionSettings(40), np.array([3])
    )
    for _, generation in zip(range(40), generations, strict=False):
        assert generation.individuals[:, GENES, MAX_GENES].max() < MAX_GENES
        assert [scope.value(phenotype(one, tables)) for one in generation.individuals] == generation.values.tolist()


def test_one_individual_of_each_value_survives():
    individuals = np.zeros((3, 3, MAX_GENES + 1), np.int64)
    individuals[:, GENES, MAX_GENES] = [5, 2, 9]
    kept = loop.fittest(loop.Generation(individuals, np.array([7, 7, 8]), np.array([[0.1], [0.1], [0.5]])), 3)
    assert kept.individuals[:, GENES, MAX_GENES].tolist() == [2, 9]


def test_evolution_finds_a_pipeline_and_stops():
    solution = solve_task(CROP_AND_FLIP, Settings("ge", evaluations=400_000))
    assert solution.stopped == "solved"
    assert (shown(solution.guesses[0][0].grid), solution.guesses[0][0].loss) == ("321 4..", 0)


@pytest.mark.parametrize("method", ["ge", "random"])
def test_the_budget_counts_individuals_exactly(method):
    solution = solve_task(HOPELESS, Settings(method, evaluations=1234))
    assert (solution.stopped, solution.evaluations) == ("evaluations", 1234)
