"""`arc-evolve merge`: a run combined with another solver's submission."""

from argparse import Namespace

from kernel.commands import common
from kernel.files.submission import SUBMISSIONS
from kernel.pipeline.merge import merge_files


def run(arguments: Namespace) -> int:
    merged = merge_files(arguments.run, arguments.other, arguments.out, arguments.confidence)
    common.warn_of(merged.problems)
    print(f"Wrote {' and '.join(SUBMISSIONS)} to {arguments.out}")
    print(f"A confident guess of the run stands first for {merged.led} of {len(merged.submission)} test inputs.")
    if merged.placeholders:
        print(f"Put last: {merged.placeholders} guesses of {arguments.other} that look like placeholders.")
    return int(bool(merged.problems))
