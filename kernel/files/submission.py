"""Kaggle's two submission formats: CSV with three guesses, and JSON with two."""

import json
import re
from typing import Any

import numpy as np

from kernel.grid import Grid

SUBMISSIONS = ("submission.csv", "submission.json")
GUESSES = 3
JSON_GUESSES = 2

type Submission = dict[tuple[str, int], tuple[Grid, ...]]
"""The guesses, best first, for each task id and index of a test input."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def looks_like_formula(id: str) -> bool:
    return _FORMULA.match(id) is not None


def csv_text(submission: Submission) -> str:
    import pandas as pd  # Slow to import, and JSON does without it.

    rows = [
        (("'" if looks_like_formula(id) else "") + f"{id}_{index}", " ".join(map(_grid_text, guesses)))
        for (id, index), guesses in sorted(submission.items())
    ]
    return str(pd.DataFrame(rows, columns=["output_id", "output"]).to_csv(index=False, lineterminator="\n"))


def _grid_text(grid: Grid) -> str:
    return "|" + "".join(f"{row.tobytes().decode()}|" for row in grid + np.uint8(ord("0")))


def json_text(submission: Submission) -> str:
    tasks: dict[str, list[dict[str, Any]]] = {}
    for (id, _), guesses in sorted(submission.items()):
        attempts = {f"attempt_{rank}": grid.tolist() for rank, grid in enumerate(guesses[:JSON_GUESSES], 1)}
        tasks.setdefault(id, []).append(attempts)
    return json.dumps(tasks, separators=(",", ":")) + "\n"
