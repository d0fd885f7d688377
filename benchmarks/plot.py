"""Draw docs/scores.png from the table of scores against CPU time in docs/results.md."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[1] / "docs"
HEADING = "## Score against CPU time"
STYLES = {"arc-evolve": ("#0b5cad", "o"), "icecuber": ("#b3541e", "s")}
SECONDS = (0.25, 0.5, 1, 2, 4, 8, 16)
GUESSES = {"3 guesses": "-", "2 guesses": "--", "1 guess": ":"}


def first_table(markdown):
    block = next(block for block in markdown.split("\n\n") if block.startswith("|"))
    header, _, *rows = ([cell.strip(" *") for cell in line.split("|")[1:-1]] for line in block.splitlines())
    return pd.DataFrame(rows, columns=header)


def main():
    table = first_table((DOCS / "results.md").read_text().split(HEADING)[1])
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for solver, rows in table.groupby("solver"):
        colour, marker = STYLES[solver]
        for guesses, line in GUESSES.items():
            points = rows["mean CPU, s"].astype(float), rows[guesses].astype(int)
            axes.plot(*points, line, color=colour, marker=marker, label=f"{solver}, {guesses}")
    axes.set(xscale="log", ylim=(0, 360), xlabel="mean CPU seconds a task", ylabel="test outputs right, of 419")
    axes.set_title("ARC-AGI-1 evaluation set")
    axes.set_xticks(SECONDS, map(str, SECONDS))
    axes.minorticks_off()
    axes.grid(color="0.9")
    axes.legend(loc="lower right", ncols=2)
    figure.savefig(DOCS / "scores.png", dpi=110)


if __name__ == "__main__":
    main()
