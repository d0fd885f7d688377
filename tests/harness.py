"""Running the command as a user would, and checking what it leaves behind."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from kernel.files.tasks import parse_task
from kernel.pipeline.attempt import Attempt, Outcome, padded
from kernel.pipeline.journal import append_to_journal
from kernel.solver.solution import Guess

ROOT = Path(__file__).resolve().parents[1]
COMMAND = (sys.executable, "-m", "kernel")
AS_CELL = (
    "-c",
    "import sys; text = open(sys.argv[1]).read(); sys.argv = ['ipykernel_launcher.py', '-f', 'kernel-1.json']; "
    "exec(text, {'__name__': '__main__'})",
)
"""Python's arguments to run a script as a notebook would: with no `__file__`, and arguments that are not its own."""
PATIENCE = 400
"""Seconds to wait for what should take a few, or for a cold compile: a loaded machine must not fail a test."""
FLIP_PLUGIN = """\
from kernel import Image, primitive

@primitive
def my_flip(image: Image) -> Image:
    return image[:, ::-1]
"""


def mirror_task(id, tests=1, answers=True):
    """A task whose outputs mirror its inputs. Each id gives other grids."""
    digits = [int(digit) for digit in f"{zlib.crc32(id.encode()):010}"]
    grids = [[[1, *digits, 2], [number % 10] * 12] for number in range(2 + tests)]
    pairs = [{"input": grid, "output": [row[::-1] for row in grid]} for grid in grids]
    return {"train": pairs[:2], "test": [pair if answers else {"input": pair["input"]} for pair in pairs[2:]]}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def read_lines(path):
    """The whole lines of a JSON Lines file, which may be growing."""
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def store_run(folder, tasks):
    """Write a journal by hand. `tasks` maps each id to its document and the guesses for its one test input."""
    folder.mkdir()
    for id, (document, guesses) in tasks.items():
        task = parse_task(document, id)
        outcome = Outcome((padded(guesses, task.tests[0]),), "solved", 0.25)
        append_to_journal(folder / "results.jsonl", [Attempt(id, (task.fingerprint, "{}"), "", 0, 1.0, 0, outcome)])


def guess(grid, program="input", loss=0.0, confidence=0.9):
    return Guess(np.array(grid, np.uint8), program, loss, 10, confidence)


def whole_submission(folder):
    """Check both files against Kaggle's formats and each other, without our reader. Returns the guesses by row."""
    with (folder / "submission.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["output_id", "output"]
    guesses = {}
    for output_id, output in rows:
        assert re.fullmatch(r"\|(\d+\|)+( \|(\d+\|)+){2}", output)
        grids = [[list(map(int, row)) for row in text.strip("|").split("|")] for text in output.split(" ")]
        assert all(len(set(map(len, grid))) == 1 for grid in grids)
        guesses[output_id] = grids
    assert len(guesses) == len(rows)
    attempts = {
        f"{id}_{index}": attempt
        for id, tests in json.loads((folder / "submission.json").read_text()).items()
        for index, attempt in enumerate(tests)
    }
    assert attempts == {row.lstrip("'"): {"attempt_1": one, "attempt_2": two} for row, (one, two, _) in guesses.items()}
    return guesses


def mirrored_ids(folder):
    """The tasks made by `mirror_task` whose first guess is right."""
    firsts = {row[:-2]: grids[0] for row, grids in whole_submission(folder).items() if row.endswith("_0")}
    return {id for id, grid in firsts.items() if grid == mirror_task(id)["test"][0]["output"]}


class Workspace:
    def __init__(self, path, changes):
        self.path, self.out = path, path / "submission"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("KAGGLE_")} | changes
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            with process:
                process.kill()

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    def tasks(self, *ids, folder="tasks", **options):
        for id in ids:
            self.write(f"{folder}/{id}.json", mirror_task(id, **options))

    def install_copy(self):
        """A copy of the package, which commands find first since they run in this folder."""
        return shutil.copytree(ROOT / "kernel", self.path / "kernel", ignore=shutil.ignore_patterns("__pycache__"))

    def start(self, *arguments, command=COMMAND, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        options = {"cwd": self.path, "env": self.env, **pipes, **options}
        self._started.append(subprocess.Popen([*map(str, command), *map(str, arguments)], **options))
        return self._started[-1]

    def finish(self, process, status=0):
        """Wait for a command, which must end with that status and no traceback. Returns all that it said."""
        out, err = process.communicate(timeout=PATIENCE)
        assert "Traceback" not in err and process.returncode == status, f"status {process.returncode}\n{out}{err}"
        return out + err

    def run(self, *arguments, status=0, **options):
        return self.finish(self.start(*arguments, **options), status)

    def journal(self):
        return read_lines(self.out / "results.jsonl")

    def events(self, kind):
        """What the stand-in has noted."""
        return [event for event in read_lines(self.path / "calls.log") if event["event"] == kind]

    def searched(self):
        return [event["id"] for event in self.events("search")]

    def release(self):
        """Let the tasks whose ids start with `wait` end."""
        (self.path / "calls.released").touch()

    def living_workers(self):
        return [event["pid"] for event in self.events("load") if is_running(event["pid"])]
