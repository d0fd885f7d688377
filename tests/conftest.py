import os

import pytest
from hypothesis import settings

from harness import ROOT, Workspace

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def space(tmp_path):
    """An empty folder in which commands run with the stand-in for the search, and a cache of their own."""
    changes = {
        "PYTHONPATH": os.pathsep.join([str(ROOT / "tests" / "stand_in"), str(ROOT)]),
        "STAND_IN_LOG": str(tmp_path / "calls.log"),
        "ARC_EVOLVE_CACHE": str(tmp_path / "cache"),
    }
    with Workspace(tmp_path, changes) as workspace:
        yield workspace


@pytest.fixture
def real_space(tmp_path):
    """An empty folder in which commands run with the real search."""
    with Workspace(tmp_path, {"PYTHONPATH": str(ROOT)}) as workspace:
        yield workspace
