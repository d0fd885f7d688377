"""`experiment`, with a stand-in whose lucky tasks need evolution, an even seed and a population of ten."""

import csv

import pytest

from kernel import cli


def rows(table):
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()[2:]]


def test_it_gives_the_mean_and_deviation_of_each_arm_and_resumes_with_more_seeds(space):
    space.tasks("a", "b", "lucky-c")
    space.tasks("lucky-d", tests=2)
    arguments = ("experiment", "tasks", "--population", 4, 10, "--mutation-rate", 0.5, "--jobs", 1)
    space.run(*arguments, "--seeds", 2)
    assert len(space.searched()) == 3 * 2 * 4
    said = space.run(*arguments, "--seeds", 3)
    assert len(space.searched()) == 3 * 3 * 4

    out = space.path / "experiment"
    table = (out / "experiment.md").read_text()
    assert table in said and "lucky" not in said
    assert [[*row[:3], *row[-4:-2]] for row in rows(table)] == [
        ["ge", "10", "0.5", "3", "83.33 ± 28.87"],
        ["ge", "4", "0.5", "3", "50.00 ± 0.00"],
        ["random", "", "", "3", "50.00 ± 0.00"],
    ]
    trials = list(csv.DictReader((out / "experiment.csv").read_text().splitlines()))
    assert [float(trial["acc"]) for trial in trials if trial["population"] == "10"] == [100, 50, 100]
    assert (out / "experiment.png").read_bytes().startswith(b"\x89PNG")
    assert "several settings" in space.run("merge", out, "theirs.json", status=2)


def test_a_failed_search_counts_as_wrong_and_is_reported(space):
    space.tasks("a", "raise")
    said = space.run("experiment", "tasks", "--method", "ge", "--seeds", 1, "--jobs", 1, status=1)
    assert "1 failed, and count as wrong" in said and "| 50.00 " in said


@pytest.mark.parametrize("option", ["--mutation-rate=1.5", "--population=1", "--seeds=0"])
def test_a_bad_setting_gets_one_line(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["experiment", "tasks", option])
    [line] = capsys.readouterr().err.splitlines()
    assert option.split("=")[0] in line
