"""How often a run's guesses are right, by the confidence that they claim. Only totals are printed."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from kernel.files.sources import load_tasks
from kernel.pipeline.stored import results_for

EDGES = np.linspace(0, 1, 11)


def guessed(run, source):
    tasks = load_tasks(source)
    return [
        (guess.confidence, np.array_equal(guess.grid, answer))
        for id, result in results_for(run, tasks).items()
        for guesses, answer in zip(result.outcome.guesses, tasks.answers[id], strict=True)
        for guess in guesses
        if not guess.fallback
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="RUN SOURCE", help="a run's folder and its tasks; may be repeated")
    names = parser.parse_args().runs
    rows = [row for run, source in zip(names[::2], names[1::2], strict=True) for row in guessed(Path(run), source)]
    table = pd.DataFrame(rows, columns=["confidence", "right"])
    bands = table.groupby(pd.cut(table.confidence, EDGES, include_lowest=True), observed=True)
    bins = bands.agg(guesses=("right", "size"), claimed=("confidence", "mean"), right=("right", "mean"))
    gaps = (bins.claimed - bins.right).abs()
    print(bins.round(2))
    print(f"mean gap: {np.average(gaps, weights=bins.guesses):.3f} by guess, {gaps.mean():.3f} by bin")


if __name__ == "__main__":
    main()
