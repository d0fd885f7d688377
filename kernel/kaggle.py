"""What the bundle does when it is given no arguments: solve the mounted competition into the working directory."""

import os
import time
import traceback
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import psutil

from kernel import cli
from kernel.commands import solve
from kernel.errors import UserError, warn
from kernel.files import competitions
from kernel.files.sources import has_only_placeholders

MARGIN_SECONDS = 20 * 60.0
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
    folder = arguments.source = _find_folder(competition)
    allowed = competitions.competition_of(folder).time_limit - MARGIN_SECONDS
    if folder.is_relative_to(competitions.KAGGLE_INPUT):  # Kaggle's clock also ran during a notebook's earlier cells.
        allowed -= min(max(0.0, time.time() - psutil.Process().create_time()), allowed - SHORT_TIME_LIMIT)
    arguments.time_limit = min(arguments.time_limit or allowed, allowed)
    if "KAGGLE_IS_COMPETITION_RERUN" not in os.environ and has_only_placeholders(folder):
        warn("Every test task is a public one, so this is a short run. Hidden tasks get the full time.")
        arguments.time_limit = min(arguments.time_limit, SHORT_TIME_LIMIT)
        if arguments.evaluations is None:
            arguments.seconds_per_task = min(arguments.seconds_per_task or allowed, SHORT_SECONDS_PER_TASK)
    warn(f"Solving {folder} within {arguments.time_limit / 60:.1f} minutes.")
    return arguments


def _find_folder(competition: str) -> Path:
    """That competition's folder if it is there, else another competition's, else any in a competition's layout."""
    folders = competitions.mounted_competitions()
    if not folders:
        raise UserError(f"no competition's test tasks are under {competitions.KAGGLE_INPUT} or ./input")
    return min(folders, key=lambda folder: (folder.name != competition, folder.name not in competitions.COMPETITIONS))
