"""Where compiled code is kept."""

import os
from pathlib import Path


def cache_root() -> Path:
    """A writable folder that holds nothing but compiled code, and may be emptied at any time."""
    return Path(os.environ.get("ARC_EVOLVE_CACHE") or Path.home() / ".cache" / "arc-evolve")
