"""An experiment's figure."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from kernel.pipeline.experiment import Summary, Trial, labels
from kernel.solver.settings import Settings


def experiment_png(trials: Mapping[Settings, Sequence[Trial]], title: str) -> bytes:
    """A row for each arm, the best on top: every seed's ACC, their mean and their standard deviation."""
    scores = [[trial.acc for trial in each] for each in trials.values()]
    rows = sorted(zip(labels(list(trials)), scores, strict=True), key=lambda row: Summary.of(row[1]).mean)
    figure = Figure(figsize=(8, 1.4 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for place, (_, values) in enumerate(rows):
        mean, deviation = Summary.of(values)
        axes.plot(values, [place] * len(values), "|", color="0.6", markersize=12)
        axes.errorbar(mean, place, xerr=deviation, fmt="o", color="#0b5cad", capsize=3)
    axes.set_yticks(range(len(rows)), [label for label, _ in rows])
    axes.set(ylim=(-0.6, len(rows) - 0.4), xlabel="ACC %: each seed, mean and deviation", title=title)
    axes.grid(axis="x", color="0.9")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120)
    return image.getvalue()
