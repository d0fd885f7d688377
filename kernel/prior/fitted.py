"""The data files that `arc-evolve fit` writes."""

import json
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def fitted(name: str) -> Any:
    return json.loads((FOLDER / f"{name}.json").read_text())
