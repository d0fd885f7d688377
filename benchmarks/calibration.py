"""How often a run's guesses are right, by the confidence that they claim. Only totals are printed."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from kernel.files.sources import load_tasks
from kernel.pipeline.stored import results_for

EDGES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder that solve or benchmark wrote")
    parser.add_argument("source")
    arguments = parser.parse_args()
    tasks = load_tasks(arguments.source)
    rows = [
        (guess.confidence, np.array_equal(guess.grid, answer))
        for id, result in results_for(arguments.run, tasks).items()
        for guesses, answer in zip(result.outcome.guesses, tasks.answers[id], strict=True)
        for guess in guesses
        if not guess.fallback
    ]
    table = pd.DataFrame(rows, columns=["confidence", "right"])
    bands = table.groupby(pd.cut(table.confidence, EDGES, include_lowest=True), observed=True)
    print(bands.agg(guesses=("right", "size"), claimed=("confidence", "mean"), right=("right", "mean")).round(2))


if __name__ == "__main__":
    main()
