import numba
import numpy as np
import pytest
from grids import grid, task

from kernel.breeding.cases import making, painting
from kernel.breeding.grammar import grammar
from kernel.breeding.island import Island
from kernel.breeding.population import CAPACITY
from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.printer import text
from kernel.dsl.program import parse
from kernel.dsl.terms import GRID, VARIABLES, call
from kernel.fit.cell_layout import CellLayout
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.jit import KERNELS
from kernel.solver.search import solve_task
from kernel.solver.settings import PARTS, Settings
from kernel.task import Pair, Task

# Each blue dot sends a ray toward the middle, which bounces off the red wall.
BOUNCE = "place(grid, map(dots(keep(figure, blue)), ray(it, keep(figure, red), toward(it, middle(grid)), bouncing)))"
DOTS = task([("1..2 ....", "1332 ...."), ("..... 1...2", "..... 13332")], "1.2 ...")


def term(source):
    return parse_term(source, VARIABLES)[0]


def bouncing():
    def pair(height, width, corner, wall):
        cells = np.zeros((height, width), np.uint8)
        cells[wall], cells[corner] = 2, 1
        return Pair(cells, parse(f"grid = input; figure = strip(black); overlay(grid, {BOUNCE})")(cells))

    pairs = [
        pair(7, 12, (0, 0), np.s_[5]),
        pair(13, 8, (12, 7), np.s_[:, 1]),
        pair(9, 14, (8, 1), np.s_[2]),
        pair(8, 15, (0, 13), np.s_[6]),
    ]
    return Task("bounce", tuple(pairs[:3]), (pairs[3].input,)), pairs[3].output


def island(made, seed=0):
    examples = Examples.of(made)
    problem = Problem.of(Arena(), examples, Definitions(backgrounds(examples.inputs)[0]), lambda _: None)
    layout = problem.aligned and CellLayout(problem)
    cases = painting(layout, problem.pairs, layout.wrong) if layout else making(problem)
    return problem, Island(cases, [1, 2], call("size", GRID), seed)


def credit_of(made, source):
    problem, home = island(made)
    home.evolve(problem, [term(source)], 0)
    return home.population.best[0]


def test_a_program_maps_to_codons_and_back():
    codons = grammar().codons.with_size(call("size", GRID))
    terms = [term(BOUNCE), term("move(centred([[1, _], [2, 3]], figure), (2, -7))")]
    assert list(map(codons.phenotype, codons.genomes([*terms, term("let(x, figure, x)")]))) == terms


def test_credit_rises_as_less_is_left_for_a_fitter_to_do():
    ladder = [
        "keep(figure, red)",
        "beams(figure, straight)",
        "beams(figure, horizontal)",
        "between(figure, horizontal)",
        "recolour(without(between(figure, horizontal), figure), green)",
    ]
    credits = [credit_of(DOTS, source) for source in ladder]
    assert credits == sorted(credits)
    assert (credits[0], credits[-1]) == (0, pytest.approx(1))
    assert len(set(credits)) >= 4


def test_picking_cells_one_by_one_earns_little():
    assert credit_of(bouncing()[0], "place(grid, dots(grid))") < 0.25


def test_an_individual_that_gives_nothing_on_the_test_has_no_credit():
    assert credit_of(DOTS, "when(between(figure, horizontal), exceeds(measure(grid, width), 3))") == 0


def test_a_whole_output_gains_by_its_size_and_then_by_its_cells():
    made = task([(".... .12. .3..", "21 .3"), ("45... 6.... .....", "54 .6")], "... .12 ..4")
    credits = [credit_of(made, source) for source in ("scale(grid, 2)", "crop(figure)", "turn(crop(figure), flip_x)")]
    assert credits[0] < credits[1] < credits[2] == pytest.approx(1)


@pytest.mark.parametrize("select", [True, False])
def test_every_individual_prints_parses_and_has_the_credit_of_its_program(select):
    problem, home = island(bouncing()[0])
    home.evolve(problem, [], 60_000, select)
    count = home.population.count
    assert 50 < count <= CAPACITY
    terms = [term(text(one)) for one in home.programs(home.population.room.genomes[:count])]
    _, again = island(bouncing()[0])
    again.evolve(problem, terms, 0)
    assert sorted(again.population.room.credits[: again.population.count].tolist()) == sorted(
        home.population.room.credits[:count].tolist()
    )


@pytest.mark.parametrize(
    "source",
    [
        "place(grid, map(objects(figure, sides), recolour(box(unite(it, nearest(it, peers(it), other))), green)))",
        "place(grid, map(split_colors(figure), union(map(dots(it), recolour(move(it, down), green)))))",
    ],
)
def test_loops_give_on_one_pair_what_the_interpreter_gives(source):
    program = parse(f"grid = input; figure = strip(black); overlay(grid, {source})")
    inputs = [grid("1...2 ....."), grid("4.4.. ..... 2.... ....."), grid("5..6 ....")]
    made = Task("loops", tuple(Pair(x, program(x)) for x in inputs[:2]), (inputs[2],))
    assert credit_of(made, source) == pytest.approx(1)


@pytest.mark.parametrize("damage", [("bouncing", "passing"), ("toward(it, middle(grid))", "down_right")])
def test_a_damaged_program_is_bred_back(damage):
    problem, home = island(bouncing()[0])
    home.evolve(problem, [term(BOUNCE.replace(*damage))], 0)
    assert home.population.best[0] < 0.9
    home.evolve(problem, [], 300_000)
    assert home.population.room.credits[: home.population.count].mean(axis=1).max() == pytest.approx(1)


def test_evolution_solves_a_task_that_no_recipe_holds():
    """The band between each box and the dot gets a halo."""
    halo = "outline(bridge(it, crop(keep(input, red))), straight)"
    program = parse(f"overlay(input, recolour(place(input, map(objects(keep(blue), sides), {halo})), green))")
    dice, pairs = np.random.default_rng(0), []
    for _ in range(4):
        cells = np.zeros((26, 26), np.uint8)
        cells[12, 12] = 2
        for corner in dice.permutation([(1, 9), (16, 9), (9, 1), (9, 16), (1, 1), (17, 17)])[:3]:
            (y, x), (height, width) = corner + dice.integers(0, 2, 2), dice.integers(4, 8, 2)
            cells[y : y + height, x : x + width] = 1
        pairs.append(Pair(cells, np.where(cells, cells, program(cells))))
    made = Task("halos", tuple(pairs[:3]), (pairs[3].input,))

    def solves(*off):
        guesses = solve_task(made, Settings(evaluations=900_000, without=off)).guesses[0]
        return any(np.array_equal(guess.grid, pairs[3].output) for guess in guesses)

    others = [part for part in PARTS if part not in ("evolution", "breeding", "objects") and "island" not in part]
    assert solves(*others)
    assert not solves(*others, "evolution")


def test_no_kernel_takes_a_plain_tuple_which_kaggles_numba_would_take_for_another():
    kinds = [kind for kernel in KERNELS for kind in kernel.load().signatures[0]]
    tuples = [kind for kind in kinds if isinstance(kind, numba.types.BaseTuple)]
    assert tuples and all(isinstance(kind, numba.types.BaseNamedTuple) for kind in tuples)
