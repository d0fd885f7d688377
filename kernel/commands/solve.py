"""`arc-evolve solve`: search for programs and write the submission."""

from argparse import Namespace

from kernel.commands import common
from kernel.errors import warn
from kernel.files.plugins import load_plugins, warn_of_uncalled
from kernel.files.scoring import score_table
from kernel.files.submission import SUBMISSIONS
from kernel.pipeline.folder import JOURNAL
from kernel.pipeline.run import Run, RunOptions, find_searchers


def run(arguments: Namespace) -> int:
    solving = prepare(arguments)
    if len(solving.tasks.rows) == 1 and not solving.tasks.tasks:
        return 2  # The cause has been named, and one bad task is no reason to move an earlier run aside.
    return search_and_report(solving, arguments)


def prepare(arguments: Namespace) -> Run:
    options = RunOptions(arguments.out, common.deadline(arguments), plugins=load_plugins(arguments.plugin))
    return Run(common.chosen_tasks(arguments), common.search_settings(arguments), options)


def search_and_report(solving: Run, arguments: Namespace) -> int:
    solving.search(find_searchers(arguments.jobs, arguments.scheduler, solving.options.plugins))
    common.warn_of(f"task {id} failed: {error}" for id, error in solving.failures().items())
    warn_of_uncalled(solving.run_state.uncalled())
    if solving.ending == "time limit":
        warn("The time is used up. The same command goes on from here, with this or a longer --time-limit.")
    elif solving.ending != "done":
        warn(f"Stopped by {solving.ending}. The submission is whole; run the same command to go on.")
    print(f"Wrote {', '.join(SUBMISSIONS)} and {JOURNAL} to {arguments.out}")
    print(solving.summary())
    if solving.tasks.answers:
        common.warn_of_unscored(solving.tasks)
        print(score_table(solving.submission(), solving.tasks.answers))
    return common.exit_status(solving.ending, bool(solving.tasks.problems or solving.failures()))
