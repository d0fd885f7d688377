"""What the bundle runs. With no arguments, it solves the mounted competition into the working directory."""

import os
import time
import traceback
from argparse import Namespace
from collections.abc import Sequence

import psutil

from kernel import cli
from kernel.commands import solve
from kernel.errors import UserError, warn
from kernel.files import competitions
from kernel.files.sources import has_only_placeholders

MARGIN_SECONDS = 20 * 60.0
MARGIN_SHARE = 0.1
"""The most that the margin takes of a short time."""
SHORT_TIME_LIMIT = 10 * 60.0
SHORT_SECONDS_PER_TASK = 1.0


def main(competition: str, options: Sequence[str]) -> int:
    """`options` are those of `solve`. Any status but 0 voids a submission, so it is 0 once that is whole."""
    solving = None
    try:
        arguments = plan_run(competition, options)
        solving = solve.prepare(arguments)
        solve.search_and_report(solving, arguments)
    except UserError as error:
        warn(f"arc-evolve: {error}")
    except Exception:
        traceback.print_exc()
    return 0 if solving is not None and solving.has_submission else 2


def plan_run(competition: str, options: Sequence[str]) -> Namespace:
    """The arguments of `solve` for the competition that is mounted."""
    arguments = cli.parse(["solve", "--out", ".", *options])
    folder = arguments.source = competitions.mounted_folder(competition)
    if folder is None:
        raise UserError(f"no competition's test tasks are under {competitions.KAGGLE_INPUT} or ./input")
    is_listed = not competitions.COMPETITIONS.keys().isdisjoint({competition, folder.name})
    limit = competitions.competition_of(folder).time_limit if is_listed else arguments.time_limit
    allowed = _time_to_plan(limit, _notebook_seconds() if folder.is_relative_to(competitions.KAGGLE_INPUT) else 0.0)
    arguments.time_limit = min(arguments.time_limit or allowed, allowed)
    if "KAGGLE_IS_COMPETITION_RERUN" not in os.environ and has_only_placeholders(folder):
        warn("Every test task is a public one, so this is a short run. Hidden tasks get the full time.")
        arguments.time_limit = min(arguments.time_limit, SHORT_TIME_LIMIT)
        if arguments.evaluations is None:
            arguments.seconds_per_task = min(arguments.seconds_per_task or allowed, SHORT_SECONDS_PER_TASK)
    warn(f"Solving {folder} within {arguments.time_limit / 60:.1f} minutes.")
    return arguments


def _time_to_plan(limit: float, elapsed: float) -> float:
    """What is left of a competition's limit, less a margin."""
    left = limit - elapsed
    if left <= 0:  # The notebook still runs, so this limit is not being held against it.
        return min(limit, SHORT_TIME_LIMIT)
    return left - min(MARGIN_SECONDS, MARGIN_SHARE * left)


def _notebook_seconds() -> float:
    """How long Kaggle's clock has run: since this process began, or under `!python`, the notebook's kernel above it."""
    own = psutil.Process()
    kernels = [each for each in own.parents() if "ipykernel" in " ".join(each.as_dict(["cmdline"])["cmdline"] or ())]
    return max(0.0, time.time() - float(min(each.create_time() for each in (own, *kernels))))


def solve_command(competition: str, options: Sequence[str]) -> int:
    """`arc-evolve solve`, with the bundle's competition as the default SOURCE."""
    folder = None if cli.parse(["solve", *options]).source else competitions.mounted_folder(competition)
    return cli.main(["solve", *([str(folder)] if folder else []), *options])
