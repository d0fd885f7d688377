"""The command line: arguments only. Each command's module is imported when it runs, which keeps `--help` quick."""

import importlib
import math
import os
import re
import signal
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from kernel import __version__
from kernel.errors import UserError, needing_posix, warn
from kernel.files.builtin import BUILT_IN
from kernel.files.competitions import LAYOUTS, LOCAL_INPUT
from kernel.solver.settings import DEFAULT_SECONDS, METHODS, PARTS, Settings

_SOURCE = f"a JSON or JSON Lines file of tasks, a folder of them, a competition's folder, or {', '.join(BUILT_IN)}"
_RUN = "the folder that solve wrote"
_SUBMISSION = "a CSV or JSON file, or a folder with a file of attempts for each task"
_UNITS = {"h|hrs?|hours?": 3600, "m|mins?|minutes?": 60, "s|secs?|seconds?|": 1}
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?"

MERGE_CONFIDENCE = 0.5


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        warn(f"{self.prog}: {message} (see --help)")
        self.exit(2)


def duration(text: str) -> float:
    """Seconds, from text such as 9h, 10min, 1h30m, 20s, 20 or 1e-3."""
    match = re.fullmatch("".join(f"(?:({_NUMBER}) ?(?:{unit}) ?)?" for unit in _UNITS), text.strip().lower())
    parts = zip(match.groups(), _UNITS.values(), strict=True) if match else ()
    seconds = sum(float(number) * unit for number, unit in parts if number)
    if not 0 < seconds < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a time above zero in a form such as 9h, 1h30m, 10min, 20s or 0.5")
    return seconds


def whole_number(least: int, most: int = 2**53) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9][0-9_]{0,24}", text) or not least <= int(text) <= most:
            limits = f"from {least} to {most}" if most < 2**53 else f"of {least} or more"
            raise ArgumentTypeError(f"{text!r} is not a whole number {limits}")
        return int(text)

    parse.__name__ = "whole number"
    return parse


def share(text: str) -> float:
    if not re.fullmatch(_NUMBER, text) or float(text) > 1:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
    return float(text)


def add_plugin_option(parser: ArgumentParser) -> None:
    about = "a Python file of your own primitives and recipes; may be repeated"
    parser.add_argument("--plugin", type=Path, action="append", default=[], metavar="FILE", help=about)


def add_search_options(parser: ArgumentParser, whole_run: bool = True) -> None:
    group = parser.add_argument_group(
        "search", f"The first budget reached wins. With none, a task gets {DEFAULT_SECONDS:g} s."
    )
    add = group.add_argument
    if whole_run:
        add("--method", choices=METHODS, default=Settings.method, help="default: %(default)s")
    add("--seconds-per-task", type=duration, metavar="S", help="CPU time for each task")
    add("--evaluations", type=whole_number(1), metavar="N", help="units of work for each task; repeats exactly")
    if whole_run:
        add("--time-limit", type=duration, metavar="TIME", help="wall time for the whole run, such as 9h, 30m or 20s")
        add("--jobs", type=whole_number(1), metavar="N", help="worker processes (default: one for each core)")
    add("--seed", type=whole_number(0, 2**32 - 1), default=Settings.seed, metavar="N", help="default: %(default)s")
    about = "a program to repair or build on, with ? for any argument that the search is to fill in; may be repeated"
    add("--hint", action="append", default=[], metavar="TEXT", help=about)
    add(
        "--without",
        choices=PARTS,
        action="append",
        default=[],
        metavar="PART",
        help=f"switch off a part of the full method; may be repeated: {', '.join(PARTS)}",
    )


def _add_selection_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("choice of tasks").add_argument
    add("--task", action="append", default=[], metavar="ID", help="only this task; may be repeated")
    add("--every", type=whole_number(1), default=1, metavar="N", help="only every Nth task, in id order")
    add("--offset", type=whole_number(0), default=0, metavar="K", help="skip the first K tasks, in id order")


def _add_experiment_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=_SOURCE)
    add("--out", type=Path, default=Path("experiment"), metavar="DIR", help="default: %(default)s")
    add("--method", choices=METHODS, nargs="+", action="extend", help="default: ge random")
    add("--evaluations", type=whole_number(1), default=5000, metavar="N", help="for each task (default: %(default)s)")
    add("--seeds", type=whole_number(1, 1000), default=5, metavar="N", help="how many (default: %(default)s)")
    add("--seed", type=whole_number(0, 2**32 - 1), default=0, metavar="N", help="the first (default: %(default)s)")
    add("--jobs", type=whole_number(1), metavar="N", help="worker processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run the searches on this Dask cluster")
    add = parser.add_argument_group("grid search", "Every combination of these values is run.").add_argument
    add("--population", type=whole_number(2, 100_000), nargs="+", action="extend", metavar="N")
    add("--mutation-rate", type=share, nargs="+", action="extend", metavar="P", help="the chance of a mutation")
    add("--mutation-strength", type=share, nargs="+", action="extend", metavar="P", help="the share of codons redrawn")


def build_parser() -> Parser:
    parser = Parser(prog="arc-evolve", description="A CPU solver for the Abstraction and Reasoning Corpus.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, reads_tasks: bool = True) -> ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if reads_tasks:
            _add_selection_options(subparser)
        return subparser

    solve = command("solve", "solve tasks and write the submission")
    solve.add_argument("source", nargs="?", metavar="SOURCE", help=f"{_SOURCE} (default: what is in input/)")
    solve.add_argument("--out", type=Path, default=Path("submission"), metavar="DIR", help="default: %(default)s")
    solve.add_argument("--scheduler", metavar="ADDRESS", help="run the searches on this Dask cluster")
    add_search_options(solve)

    fit = command("fit", "fit the prior, the agenda and the ranker on tasks with known answers")
    fit.add_argument("source", nargs="+", metavar="SOURCE", help=_SOURCE)
    fit.add_argument("--programs", type=Path, metavar="FILE", help='JSON Lines, each with a true "program"')
    fit.add_argument("--out", type=Path, default=Path("fitted"), metavar="DIR", help="default: %(default)s")
    fit.add_argument("--seconds-per-task", type=duration, default=4.0, metavar="S", help="default: %(default)g")
    fit.add_argument("--jobs", type=whole_number(1), metavar="N", help="worker processes (default: one for each core)")

    score = command("score", "score a submission")
    score.add_argument("submission", type=Path, metavar="SUBMISSION", help=_SUBMISSION)
    score.add_argument("source", metavar="SOURCE", help=_SOURCE)

    compare = command("compare", "count what submission B gains and loses against submission A")
    compare.add_argument("a", type=Path, metavar="A", help=_SUBMISSION)
    compare.add_argument("b", type=Path, metavar="B", help=_SUBMISSION)
    compare.add_argument("source", metavar="SOURCE", help=_SOURCE)
    compare.add_argument("--guesses", type=int, choices=(1, 2, 3), default=3, help="default: %(default)s")
    compare.add_argument("--ids", action="store_true", help="list the test outputs gained and lost")

    benchmark = command("benchmark", "measure the score, CPU time and memory of a fresh run")
    benchmark.add_argument("source", metavar="SOURCE", help=_SOURCE)
    benchmark.add_argument("--out", type=Path, metavar="DIR", help="keep the submission and the results here")
    benchmark.add_argument("--disguise", action="store_true", help="transpose each task and shuffle its colours")
    add_search_options(benchmark)

    data = command("data", "write tasks in one of Kaggle's layouts")
    about = f"{_SOURCE} (default: %(default)s)"
    data.add_argument("source", nargs="?", default="arc1-eval", metavar="SOURCE", help=about)
    data.add_argument("--layout", choices=LAYOUTS, default="2020", help="a file a task (2020, the default) or a set")
    data.add_argument("--out", type=Path, default=LOCAL_INPUT, metavar="DIR", help="default: %(default)s")
    data.add_argument("--hidden", action="store_true", help="leave the answers out, as in Kaggle's scoring run")

    grammar = command("grammar", "print the language's grammar in BNF", reads_tasks=False)
    grammar.add_argument("--reference", action="store_true", help="print every primitive and constant, in Markdown")

    show = command("show", "draw tasks in the terminal")
    show.add_argument("source", metavar="SOURCE", help=_SOURCE)

    apply = command("apply", "run a program on a task and draw each step")
    apply.add_argument("program", metavar="PROGRAM", help="its text, such as 'strip(black) | crop'")
    apply.add_argument("source", metavar="SOURCE", help=f"{_SOURCE}; of several tasks, each gets one line")
    apply.add_argument("--example", type=whole_number(1), metavar="N", help="draw only this one; tests count last")

    why = command("why", "say why the search does not find a program")
    why.add_argument("program", metavar="PROGRAM", help='its text, or a *.jsonl file with "id" and "program" on a line')
    why.add_argument("source", metavar="SOURCE", help=_SOURCE)
    why.set_defaults(method="full")
    add_search_options(why, whole_run=False)

    report = command("report", "turn a run into one HTML page")
    report.add_argument("run", type=Path, metavar="RUN", help=_RUN)
    report.add_argument("source", nargs="?", metavar="SOURCE", help="the tasks of the run (default: what is in input/)")
    report.add_argument("--out", type=Path, metavar="FILE", help="default: report.html in the run's folder")

    usage = command("usage", "count the tasks whose right programs use each primitive")
    usage.add_argument("run", type=Path, metavar="RUN", help=_RUN)
    usage.add_argument("source", metavar="SOURCE", help=_SOURCE)

    merge = command("merge", "combine runs and other solvers' submissions", reads_tasks=False)
    about = f"a run ({_RUN}) or a submission ({_SUBMISSION}); the last may be the SOURCE"
    merge.add_argument("inputs", nargs="+", metavar="INPUT", help=about)
    merge.add_argument("--source", metavar="SOURCE", help=f"the tasks, by which to weigh every guess: {_SOURCE}")
    merge.add_argument("--out", type=Path, default=Path("merged"), metavar="DIR", help="default: %(default)s")
    about = "without a SOURCE, a run's guesses with at least this confidence go first (default: %(default)s)"
    merge.add_argument("--confidence", type=share, default=MERGE_CONFIDENCE, metavar="P", help=about)

    experiment = command("experiment", "compare methods and settings over several seeds")
    _add_experiment_options(experiment)

    for subparser in (solve, benchmark, grammar, apply, why, report, usage, experiment):
        add_plugin_option(subparser)
    return parser


def parse(argv: Sequence[str] | None) -> Namespace:
    """The arguments, and as `started` the moment that `--time-limit` counts from."""
    return build_parser().parse_args(argv, Namespace(started=time.monotonic()))


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    try:
        with needing_posix(arguments.command):
            status: int = importlib.import_module(f"kernel.commands.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except UserError as error:
        warn(f"arc-evolve: {error}")
        return 2
    except MemoryError:
        warn("arc-evolve: out of memory")
        return 2
    except KeyboardInterrupt:
        warn("Interrupted. Run the same command to go on.")
        return 128 + signal.SIGINT
    except BrokenPipeError:  # As after `| head`. Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    return status
