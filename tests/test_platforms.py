"""Windows, as far as a Python without its POSIX parts shows it, and what pip is told on each platform."""

import sys

import pytest
from packaging.requirements import Requirement

from harness import ROOT

AS_ON_WINDOWS = """
import os, subprocess, sys

sys.modules["fcntl"] = sys.modules["resource"] = None
del os.getuid
"""


@pytest.fixture
def windows(real_space):
    real_space.write("windows/sitecustomize.py", AS_ON_WINDOWS)
    real_space.env["PYTHONPATH"] += f":{real_space.path / 'windows'}"
    real_space.tasks("a")
    return real_space


@pytest.mark.parametrize("command", ["solve tasks", "benchmark tasks", "apply input tasks", "grammar"])
def test_on_windows_a_command_that_cannot_run_says_so_in_one_line(windows, command):
    [line] = windows.run(*command.split(), status=2).splitlines()
    assert line == f"arc-evolve: {command.split()[0]} does not run on Windows itself: use WSL"


def test_on_windows_one_can_score_and_build_the_script_but_not_run_it(windows):
    windows.write("theirs.json", {"a": [{"attempt_1": [[1]], "attempt_2": [[2]]}]})
    windows.run("score", "theirs.json", "tasks")
    windows.run(ROOT / "build_kernel.py", command=[sys.executable])
    [line] = windows.run("submission/script.py", command=[sys.executable], status=1).splitlines()
    assert "use WSL" in line
    cell = "import kernel\ntry: kernel.solve\nexcept kernel.UserError as error: print(error)"
    assert "use WSL" in windows.run("-c", cell, command=[sys.executable])


@pytest.mark.parametrize(
    ("system", "machine", "newest"), [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True)]
)
def test_only_intel_macs_are_held_to_a_numba_with_wheels_for_them(system, machine, newest):
    platform = {"sys_platform": system, "platform_machine": machine}
    wanted = [Requirement(line.split("#")[0]) for line in (ROOT / "requirements.txt").read_text().splitlines()]
    bounds = [each for each in wanted if each.name == "numba" and (not each.marker or each.marker.evaluate(platform))]
    assert all("0.62.1" in each.specifier for each in bounds)
    assert all("0.63.0" in each.specifier for each in bounds) == newest
