"""The examples in the README and the manual, run page by page in an empty folder.

Fenced blocks of `sh` and `python` must succeed; a page's Python blocks share their names. Each line of an `arc` block
must be a program that runs, and each line of a `text` block must be in the output of the block before. A comment on
the line above a block changes that:

    <!-- not run: the reason -->
    <!-- file: NAME -->            the block is saved under that name
"""

import os
import re
import shlex
import sys
from itertools import takewhile
from pathlib import Path

import pytest

import kernel
from harness import ROOT
from kernel import cli
from kernel.report.reference import reference

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
QUICK = ("extending.md", "language.md")
BLOCK = re.compile(r"^(?:<!-- (?P<note>[^\n]*) -->\n+)?```(?P<kind>\w*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, id=page.name, marks=[pytest.mark.rehearsal] * (page.name not in QUICK)) for page in PAGES],
)
def test_the_examples_run(real_space, page):
    real_space.env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    real_space.env["TMPDIR"] = str(real_space.path)
    for name in ("build_kernel.py", "benchmarks"):
        (real_space.path / name).symlink_to(ROOT / name)
    said = python = ""
    for note, kind, body in BLOCK.findall(page.read_text()):
        if note.startswith("not run"):
            continue
        if note.startswith("file: "):
            real_space.write(note.removeprefix("file: "), body)
        elif kind == "sh":
            said = real_space.run(body, command=("bash", "-euo", "pipefail", "-c"))
        elif kind == "python":
            python += body
            said = real_space.run(python, command=(sys.executable, "-c"))
        elif kind == "arc":
            assert all(kernel.parse(line)([[0, 3, 0], [3, 0, 3], [0, 3, 0]]).size for line in body.splitlines())
        elif kind == "text":
            for line in body.splitlines():
                assert " ".join(line.split()) in " ".join(said.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_have_the_options_shown(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text)):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)$", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    for _, kind, body in BLOCK.findall(text):
        for line in re.findall(r"^arc-evolve (.*)$", body.replace("\\\n", ""), re.MULTILINE) * (kind == "sh"):
            words = shlex.split(line, comments=True)
            assert cli.parse(list(takewhile(lambda word: word not in ("|", ">", "&&"), words))).command


REDUCED = """
import numpy as np
from kernel.goals import reductions

reductions.__path__.append(".")
import kernel
from kernel.solver.settings import PARTS

program = kernel.parse("paint({enclosed(keep(blue)): yellow}) | roll(left)")
grids = np.random.default_rng(0).choice([0, 0, 1, 1, 1, 2], (4, 9, 9))
pairs = [{"input": x.tolist(), "output": program(x).tolist()} for x in grids]
for without in (PARTS, set(PARTS) - {"rolled"}):
    guess = kernel.solve({"train": pairs[:3], "test": pairs[3:]}, evaluations=100_000, without=without).guesses[0][0]
    print("right:", guess.grid.tolist() == pairs[3]["output"], end=" ")
"""


def test_a_reduction_takes_one_new_file(real_space):
    blocks = BLOCK.findall((ROOT / "docs/extending.md").read_text())
    real_space.write("rolled.py", next(body for note, _, body in blocks if note == "file: rolled.py"))
    assert "right: False right: True" in real_space.run(REDUCED, command=(sys.executable, "-c"))


def test_the_reference_is_current():
    assert (ROOT / "docs/language.md").read_text().endswith(f"-->\n\n{reference()}"), "run `make reference`"
