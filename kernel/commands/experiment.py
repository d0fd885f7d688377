"""`arc-evolve experiment`: methods and settings compared over several seeds. It prints totals only."""

from argparse import Namespace
from collections import Counter

from kernel.commands import common
from kernel.errors import warn
from kernel.files.output import write_files
from kernel.files.plugins import load_plugins, warn_of_uncalled
from kernel.pipeline.experiment import TABLE, TRIALS, Experiment, arms
from kernel.pipeline.folder import PLOT
from kernel.pipeline.run import find_searchers
from kernel.solver.settings import Settings

KNOBS = ("population", "mutation_rate", "mutation_strength")


def run(arguments: Namespace) -> int:
    tasks, plugins = common.answered_tasks(arguments), load_plugins(arguments.plugin)
    common.warn_of_unscored(tasks)
    grid = {knob: values for knob in KNOBS if (values := getattr(arguments, knob))}
    settings = arms(Settings(evaluations=arguments.evaluations), arguments.method or ("ge", "random"), grid)
    experiment = Experiment(tasks, settings, range(arguments.seed, arguments.seed + arguments.seeds), plugins)
    ending = experiment.search(find_searchers(arguments.jobs, arguments.scheduler, plugins), arguments.out)

    errors = Counter(each.error for each in experiment.run_state.units.values() if each.error is not None)
    common.warn_of(f"{count} failed, and count as wrong: {error}" for error, count in errors.most_common())
    warn_of_uncalled(experiment.run_state.uncalled())
    if ending != "done":
        warn(f"Stopped by {ending}. The table has the finished seeds; run the same command to go on.")
    title, written = f"{len(tasks.answers)} tasks, {arguments.evaluations:,} evaluations", [TABLE, TRIALS]
    if trials := experiment.trials():
        try:
            from kernel.report.plot import experiment_png
        except ImportError as error:
            warn(f"For the plot, pip install matplotlib and run the same command ({error}).")
        else:
            write_files(arguments.out, {PLOT: experiment_png(trials, title)})
            written.append(PLOT)
    print(f"Wrote {', '.join(written)} to {arguments.out}\n{title}:\n{experiment.table()}", end="")
    return common.exit_status(ending, bool(tasks.problems or errors))
