"""`show`, `apply`, and the Python API with its notebook drawings."""

import re
from xml.etree import ElementTree

import pytest

import kernel
from harness import mirror_task

TASK = {
    "train": [{"input": [[0, 1], [0, 2]], "output": [[1], [2]]}],
    "test": [{"input": [[3, 0]], "output": [[4]]}],
}


def test_show_draws_digits_side_by_side_and_stacks_them_in_a_narrow_terminal(here, monkeypatch):
    here.write("[red]t.json", TASK)
    said = here.run("show", "[red]t.json")
    assert "Task [red]t\nTraining pair 1\ninput 2x2   output 2x1\n 0 1         1\n 0 2         2\n" in said
    monkeypatch.setenv("COLUMNS", "12")
    assert " 0 1\n 0 2\noutput 2x1\n 1\n 2\n" in here.run("show", "[red]t.json")


def test_show_colours_a_terminal(here, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLORTERM": "truecolor"}.items():
        monkeypatch.setenv(name, value)
    assert "48;2;0;116;217m 1" in here.run("show", here.write("t.json", TASK))


def test_apply_draws_each_step_and_marks_wrong_cells(here):
    said = here.run("apply", "strip(black) | crop", here.write("t.json", TASK))
    assert "#1 = strip(input, black)\nMake the cells of black transparent.\n2x2\n . 1\n . 2\n\n#2 = crop(#1)\n" in said
    assert "2x1 at 0,1\n 1\n 2\n" in said and "expected 1x1" in said
    assert "2x1: right" in said and "1x1: 1 wrong" in said and "\n*3" in said
    assert said.endswith("t: right on 1 of 1 training pairs and 0 of 1 tests\n")
    assert "Training" not in here.run("apply", "crop", "t.json", "--example", 2)
    assert "undefined: the step crop(keep(input, grey)) has no result" in here.run(
        "apply", "keep(grey) | crop", "t.json"
    )


def test_apply_gives_each_of_several_tasks_one_line(here):
    here.tasks("a", "b", answers=False)
    assert here.run("apply", "turn(flip_x)", "tasks") == "".join(
        f"{id}: right on 2 of 2 training pairs\n" for id in "ab"
    )


def test_a_typo_gets_its_position_and_a_suggestion(here):
    [line] = here.run("apply", "strip(black) | corp", here.write("t.json", TASK), status=2).splitlines()
    assert "line 1, column 16" in line and "did you mean 'crop'" in line


def steps(program, grid):
    found = kernel.explain(program, grid).steps[1:]
    return {title: [" ".join(each.rows) or each.caption for each in pictures] for title, pictures, *_ in found}


def test_the_steps_are_named_values_stages_and_rules():
    program = (
        "ink = colour_of(input, rare); parts = dots(strip(black)); paint(union(parts), {keep(ink): red, always: grey})"
    )
    assert steps(program, [[0, 0, 0, 1, 1, 3]]) == {
        "ink = colour_of(input, rare)": ["green"],
        "#1 = strip(input, black)": ["...113"],
        "parts = dots(#1)": ["1", "1", "3"],
        "#2 = union(parts)": ["113"],
        "#3 = keep(input, ink)": [".....3"],
        "#4 = paint(#2, {#3: red})": ["112"],
        "#5 = paint(#2, {..., always: grey})": ["552"],
    }


def test_the_steps_go_into_a_view_and_out_again():
    assert steps("within(facing(input, transpose), shift(down))", [[1, 2]]) == {
        "input = facing(input, transpose)": ["1 2"],
        "#1 = shift(input, down)": [". 1"],
        "#2 = unface(#1, transpose)": [".1"],
    }


def test_the_steps_inside_a_loop_show_every_member():
    program = "objects(strip(black), sides) | map(when(it, odd(measure(it, area)))) | union"
    assert list(steps(program, [[1, 1, 0, 2]]).items())[2:7] == [
        ("it = each of #2", []),
        ("#3 = measure(it, area)", ["2, 1"]),
        ("#4 = odd(#3)", ["False, True"]),
        ("#5 = when(it, #4)", ["undefined", "2"]),
        ("#6 = map(#2, #5)", ["2"]),
    ]
    assert steps("repeat(input, overlay(grid, shift(keep(grid, red), right)))", [[2, 0, 0]]) == {
        "grid = input": [],
        "#1 = keep(grid, red)": ["2.."],
        "#2 = shift(#1, right)": [".2."],
        "#3 = overlay(grid, #2)": ["220"],
        "#4 = repeat(input, #3)": ["222"],
    }


def test_each_step_has_a_sentence_and_an_undefined_result_its_cause():
    said = repr(kernel.explain("paint({keep(red) & ~keep(blue): green, always: grey}) | trim(1)", [[1, 2]]))
    assert "Only the cells of red." in said and "Paint green where #1 is solid and #2 is transparent." in said
    assert "Paint grey where no earlier rule has painted." in said and "Undefined: the step trim(" in said


def test_numbers_above_nine_are_written_out(here):
    assert "\n  0  1  2  3  4  5  6  7  8  9 10 11\n" in here.run(
        "apply", "coordinate(left)", here.write("a.json", mirror_task("a"))
    )
    drawing = ElementTree.fromstring(kernel.explain("uniform(120)", [[1, 2]])._repr_html_())
    assert [each.text for each in drawing.iter("text")] == ["1", "2", "120", "120"]


def test_solve_takes_a_dict_or_a_loaded_task_and_its_program_gives_its_grid(here):
    document = mirror_task("a")
    [loaded] = kernel.load(here.write("a.json", document)).values()
    for task in (document, loaded):
        solution = kernel.solve(task, evaluations=20_000)
        best, test = solution.guesses[0][0], document["test"][0]
        assert best.grid.tolist() == kernel.parse(best.program)(test["input"]).tolist() == test["output"]
        assert str(kernel.parse(best.program)) == best.program and 0 < best.confidence <= 1
        assert best.program in solution._repr_html_() and "2x12: right" in solution._repr_html_()


def test_a_task_draws_itself_and_its_name_stays_text(here):
    [task] = kernel.load(here.write("<i>&.json", TASK)).values()
    drawing = ElementTree.fromstring(task._repr_html_())
    assert drawing.find("b").text == "<i>&"
    assert ["".join(svg.itertext()) for svg in drawing.iter("svg")] == ["0102", "12", "30", "4"]


@pytest.mark.parametrize(
    "options", [{"seconds": 0}, {"seconds": "2"}, {"evaluations": 1.5}, {"method": "best"}, {"without": ["all"]}]
)
def test_solve_names_a_bad_option(options):
    with pytest.raises(ValueError, match=re.escape(*options)):
        kernel.solve(TASK, **options)
