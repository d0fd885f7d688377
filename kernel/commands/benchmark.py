"""`arc-evolve benchmark`: the score of a fresh run, with what it cost. It prints totals only."""

import os
import time
from argparse import Namespace
from collections import Counter

from kernel.commands import common
from kernel.errors import warn
from kernel.files.disguise import disguised
from kernel.files.plugins import load_plugins, warn_of_uncalled
from kernel.files.scoring import score_table
from kernel.pipeline.run import Run, RunOptions, local_searchers


def run(arguments: Namespace) -> int:
    tasks = common.answered_tasks(arguments)
    if arguments.disguise:
        tasks = disguised(tasks, arguments.seed)
    options = RunOptions(
        arguments.out, common.deadline(arguments), resume=False, plugins=load_plugins(arguments.plugin)
    )
    solving, searchers = (
        Run(tasks, common.search_settings(arguments), options),
        local_searchers(arguments.jobs, options.plugins),
    )

    cpu_before, started = _cpu_of_all_processes(), time.monotonic()
    solving.search(searchers)
    cpu, wall = _cpu_of_all_processes() - cpu_before - searchers.loading_seconds, time.monotonic() - started

    common.warn_of(f"{count} failed: {error}" for error, count in Counter(solving.failures().values()).most_common())
    warn_of_uncalled(solving.run_state.uncalled())
    if solving.ending.startswith("SIG"):
        warn(f"Stopped by {solving.ending}: these figures are incomplete.")
    common.warn_of_unscored(tasks)
    spent = [state.spent for state in solving.run_state.units.values()]
    print(solving.summary())
    print(score_table(solving.submission(), tasks.answers))
    print(f"CPU time a task, all processes: mean {cpu / len(spent):.3f} s, maximum {max(spent):.3f} s")
    print(f"CPU time to compile and load, counted apart: {searchers.loading_seconds:.1f} s")
    print(f"Peak memory of a worker: {searchers.peak_memory / 2**20:.0f} MiB")
    print(f"Wall time: {wall:.1f} s with --jobs {searchers.slots()}")
    return common.exit_status(solving.ending, bool(tasks.problems or solving.failures()))


def _cpu_of_all_processes() -> float:
    """Workers count once they have ended."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system
