"""Kaggle's ARC competitions, and where their files are found."""

from dataclasses import dataclass
from pathlib import Path

HOUR = 3600.0
KAGGLE_INPUT = Path("/kaggle/input")
LOCAL_INPUT = Path("input")


@dataclass(frozen=True)
class Competition:
    layout: str
    """"2020" has a file for each task, and "2024" a file for each set."""
    time_limit: float


COMPETITIONS = {
    "abstraction-and-reasoning-challenge": Competition("2020", 9 * HOUR),
    "arc-prize-2024": Competition("2024", 12 * HOUR),
    "arc-prize-2025": Competition("2024", 12 * HOUR),
    "arc-prize-2026-arc-agi-2": Competition("2024", 12 * HOUR),
}
LAYOUTS = {"2020": "abstraction-and-reasoning-challenge", "2024": "arc-prize-2024"}
"""The competition that introduced each layout."""
SAMPLES = {"2020": "sample_submission.csv", "2024": "sample_submission.json"}


def part_path(folder: Path, layout: str, part: str) -> Path:
    """Where a layout keeps its "training", "evaluation" or "test" tasks."""
    return folder / (part if layout == "2020" else f"arc-agi_{part}_challenges.json")


def layout_of(folder: Path) -> str | None:
    """The layout of a competition's folder, or None for any other folder."""
    if part_path(folder, "2024", "test").is_file():
        return "2024"
    return "2020" if any(part_path(folder, "2020", "test").glob("*.json")) else None


def competition_of(folder: Path) -> Competition:
    """By the folder's name, or else by its layout."""
    return COMPETITIONS.get(folder.name) or COMPETITIONS[LAYOUTS[layout_of(folder) or "2020"]]


def find_competitions(root: Path) -> list[Path]:
    """The competitions' folders at or under `root`, by either of Kaggle's mount paths."""
    folders = [root, *sorted(root.glob("*")), *sorted(root.glob("competitions/*"))]
    return [folder for folder in folders if layout_of(folder)]


def mounted_competitions() -> list[Path]:
    return find_competitions(KAGGLE_INPUT) or find_competitions(LOCAL_INPUT)


def mounted_folder(slug: str) -> Path | None:
    """That competition's folder if it is there, else a listed competition's, else any in a competition's layout."""
    folders = mounted_competitions()
    return min(folders, key=lambda folder: (folder.name != slug, folder.name not in COMPETITIONS), default=None)
