import contextlib

import numpy as np
import pytest
from grids import grid, run
from hypothesis import given
from hypothesis import strategies as st

from kernel.dsl.arena import Arena
from kernel.dsl.parser import ProgramError
from kernel.dsl.program import Program, UndefinedError, parse
from kernel.dsl.scope import Scope
from kernel.dsl.store import ArenaFullError, pack_step
from kernel.evolution.genome import empty_population, phenotype, tabulate
from kernel.evolution.grammar import bnf, derive
from kernel.evolution.operators import breed
from kernel.files.sources import Selection, load_tasks
from kernel.prior import costs

PAPER = "strip(black) | split_colors | sort(area, descending) | top | crop"


def random_population(tables, size, seed):
    population = empty_population(size)
    breed(empty_population(0), np.zeros((0, 1)), population, tables.rules, tables.choices, np.array([seed]), 0, 0)
    return population


def test_the_papers_program_solves_its_four_tasks():
    found = load_tasks("arc1-train", Selection(ids=("23b5c85d", "0b148d64", "1cf80156", "1f85a75f")))
    program = parse(PAPER)
    assert str(program) == PAPER
    assert len(found.tasks) == 4
    for task in found.tasks.values():
        for source, answer in [*task.train, *zip(task.tests, found.answers[task.id], strict=True)]:
            assert np.array_equal(program(source), answer)


def test_random_programs_parse_back():
    tables = tabulate(derive())
    for individual in random_population(tables, 1500, 1):
        program = Program(phenotype(individual, tables))
        assert parse(str(program)) == program


@given(st.integers(0, len(PAPER)), st.integers(0, 4), st.text("()[]{}|&~,:;=_ -019aemp\n\0'.*", max_size=6))
def test_damaged_text_is_a_program_or_a_program_error(at, cut, inserted):
    with contextlib.suppress(ProgramError):
        program = parse(PAPER[:at] + inserted + PAPER[at + cut :])
        assert parse(str(program)) == program


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strip(black) | corp", "line 1, column 16: unknown name 'corp'; did you mean 'crop'"),
        ("strip(input, up)", "expected Colour, found Direction"),
        ("crop(input, red)", "crop takes 1 argument, not 2"),
        ("split_colors", "gives Layers"),
        ("__import__('os').system('true')", "expected a function"),
        ("[[1], [1, 2]]", "rows of one length"),
        ("peers(input) | top", "only inside"),
        ("within(crop(input), input)", "expected a view"),
        ("", "empty"),
        ("crop | " * 200 + "crop", "nests at most"),
        ("(" * 5000, "line 1"),
        (" " * 200_000, "at most 100000 characters"),
    ],
    ids=range(12),
)
def test_a_mistake_is_explained(text, message):
    with pytest.raises(ProgramError, match=message):
        parse(text)


def test_the_first_rule_that_holds_paints():
    assert run("paint(input, {keep(input, red) & ~[[1]]: green, keep(input, red): grey})", "221") == "531"


def test_repeat_runs_to_a_fixed_point():
    assert run("repeat(input, overlay(grid, shift(keep(grid, red), right)))", "2...") == "2222"


def test_named_values_and_loops():
    assert run("f = strip(black); place(f, map(objects(f, mixed_sides), turn(flip_x)))", "12.34") == "21.43"


def test_an_undefined_result_raises():
    with pytest.raises(UndefinedError):
        parse("keep(red) | crop")([[1]])


def test_the_grammar_has_the_papers_four_kinds():
    rules = derive()
    assert sum(len(rules[kind]) for kind in "TSLJ") >= 50
    assert "<T> ::= " in bnf()
    assert "map(<Layers>, crop(it))" in bnf()


def test_a_repeated_part_is_paid_for_once():
    once, twice = (
        costs.bits(parse(f"overlay(enclosed(crop(input)), {x})").term) for x in ("input", "enclosed(crop(input))")
    )
    assert twice - once < 3


def test_equal_values_are_stored_once_and_position_counts():
    scope = Scope.of(Arena(), [grid("1. .."), grid(".1")])
    value = lambda text: scope.value(parse(text).term)  # noqa: E731
    assert value("turn(flip_x) | turn(flip_x)") == value("input") != value("move(right)")
    assert value("strip(black)") != value("input")


def test_numbers_and_lists_of_them_never_share_a_value():
    scope = Scope.of(Arena(), [grid("1")])
    lists = {scope.apply("palette", scope.arena.grids([grid(str(colour))])) for colour in range(10)}
    numbers = {scope.arena.number(number) for number in [*range(-50, 50), pack_step(0, 0)]}
    assert len(lists | numbers) == 111


def test_a_full_arena_says_so_and_recovers():
    scope = Scope.of(Arena(2_500_000), [np.arange(900, dtype=np.uint8).reshape(30, 30) % 7])
    with pytest.raises(ArenaFullError), scope.arena.temporary():
        for size in range(1, 2000):
            scope.value(parse(f"adapt((60, {size % 60 + 1}), tiled) | roll((0, {size}))").term)
    assert scope.grid(scope.value(parse("part(up_left, (1, 3))").term), 0).tolist() == [[0, 1, 2]]


def test_a_remembered_application_does_not_outlive_its_value():
    arena, dice = Arena(), np.random.default_rng(0)
    grids = dice.integers(10, size=(5, 4, 4)).astype(np.uint8)
    for cells in grids[dice.integers(5, size=50)]:
        with arena.temporary():
            scope = Scope.of(arena, [cells])
            turned = scope.apply("turn", scope.names["input"][0], arena.number(1))
            assert np.array_equal(scope.grid(turned, 0), cells[:, ::-1])
