"""Long runs, watched from outside: whether they end in time, keep the cores busy and hold their memory flat.

`limit` solves arc1-eval under a time limit from a cold cache, and prints totals only.
`bundle` runs two large training tasks that a quick pass leaves open, side by side, through the Kaggle script.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from kernel.cli import duration
from kernel.files.sources import load_tasks
from kernel.pipeline.attempt import Attempt
from kernel.pipeline.journal import read_journal
from kernel.pipeline.resources import worker_count

ROOT = Path(__file__).resolve().parents[1]
MIB = 2**20
SAMPLE_SECONDS = 0.25
PERIODS = 10
CANDIDATES = 16


class Sample(NamedTuple):
    wall: float
    cpu: float
    memory: int
    largest: int


def sample(parent: psutil.Process, started: float) -> Sample:
    processes = [parent, *parent.children(recursive=True)]
    memory = [process.memory_info().rss for process in processes]
    cpu = sum(sum(process.cpu_times()[:4]) for process in processes)  # With the children that have ended.
    return Sample(time.monotonic() - started, cpu, sum(memory), max(memory))


def watch(command: list[str], folder: Path, limit: float, jobs: int) -> list[Attempt]:
    """Run `solve` under the limit, report on it, and return its journal."""
    options = ["--time-limit", f"{limit:f}", "--jobs", str(jobs), "--out", str(folder / "run")]
    started, samples = time.monotonic(), [Sample(0.0, 0.0, 0, 0)]
    process = psutil.Popen([*command, *options])
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            samples.append(sample(process, started))
        with suppress(psutil.TimeoutExpired):
            process.wait(SAMPLE_SECONDS)
    wall = time.monotonic() - started

    verdict = "in time" if wall <= limit else "LATE"
    print(f"\nExit status {process.returncode} after {wall:.1f} s of {limit:g} s: {verdict}")
    print(f"Cores busy: {max(each.cpu for each in samples) / wall / jobs:.1%} of {jobs}, compiling included")
    print(f"{'until, s':>10}{'cores busy':>12}{'all, MiB':>10}{'largest process, MiB':>22}")
    edges = np.unique(np.linspace(0, len(samples) - 1, PERIODS + 1).astype(int))
    for first, last in pairwise(edges):
        period = samples[first : last + 1]
        busy = (period[-1].cpu - period[0].cpu) / (period[-1].wall - period[0].wall) / jobs
        memory, largest = max(each.memory for each in period), max(each.largest for each in period)
        print(f"{period[-1].wall:>10.0f}{busy:>12.1%}{memory // MIB:>10}{largest // MIB:>22}")
    return journal(folder / "run")


def journal(folder: Path) -> list[Attempt]:
    return [attempt for attempt in read_journal(folder / "results.jsonl") if attempt]


def under_a_limit(folder: Path, limit: float) -> None:
    rounds = defaultdict(list)
    for attempt in watch([sys.executable, "-m", "kernel", "solve", "arc1-eval"], folder, limit, worker_count(None)):
        rounds[attempt.round].append(attempt.outcome)
    for number, outcomes in sorted(rounds.items()):
        seconds = np.mean([each.seconds for each in outcomes])
        confident = sum(each.is_confident for each in outcomes)
        print(f"Round {number + 1}: {len(outcomes)} searches, {seconds:.2f} s each, {confident} confident")


def through_the_bundle(folder: Path, limit: float, ids: list[str]) -> None:
    subprocess.run([sys.executable, ROOT / "build_kernel.py", "--out", folder], check=True)
    solve = [sys.executable, str(folder / "script.py"), "arc1-train"]
    tasks = load_tasks("arc1-train").tasks
    by_size = sorted(tasks, key=lambda id: -sum(grid.size for pair in tasks[id].train for grid in pair))
    candidates = ids or by_size[:CANDIDATES]
    # This pass also compiles, so that the long run is all search.
    subprocess.run([*solve, *(f"--task={id}" for id in candidates), "--out", folder / "quick"], check=True)
    still_open = {attempt.id for attempt in journal(folder / "quick") if not attempt.outcome.is_final}
    chosen = ids or [id for id in candidates if id in still_open][:2]
    if not chosen:
        sys.exit("The quick pass solved all of the largest tasks: name others with --task.")
    for attempt in watch([*solve, *(f"--task={id}" for id in chosen)], folder, limit, len(chosen)):
        outcome = attempt.outcome
        print(
            f"{attempt.id} round {attempt.round + 1}: seed {attempt.seed}, {outcome.seconds:.1f} s, "
            f"{outcome.evaluations:,} evaluations, {outcome.guesses[0][0].bits} bits, stopped: {outcome.stopped}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=("limit", "bundle"))
    parser.add_argument("--time-limit", type=duration, help="default: 20m for limit, 12m for bundle")
    parser.add_argument("--task", action="append", default=[], metavar="ID", help="for bundle: this training task")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"ARC_EVOLVE_CACHE": f"{name}/cache", "TMPDIR": name}
        if arguments.run == "limit":
            under_a_limit(Path(name), arguments.time_limit or duration("20m"))
        else:
            through_the_bundle(Path(name), arguments.time_limit or duration("12m"), arguments.task)


if __name__ == "__main__":
    main()
