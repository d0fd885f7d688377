import importlib
import os
from unittest.mock import patch

import pytest
from hypothesis import settings

from harness import ROOT, Workspace
from kernel import cli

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
def here(tmp_path, monkeypatch, capsys):
    """An empty folder whose `run` calls a command in this process, and forgets its plugins afterwards."""
    from kernel.bank.cookbook import cookbook
    from kernel.dsl.registry import PRIMITIVES
    from kernel.dsl.types import LITERALS

    def run(*arguments, status=0):
        ended, said = cli.main(list(map(str, arguments))), "".join(capsys.readouterr())
        assert ended == status, said
        return said

    monkeypatch.chdir(tmp_path)
    importlib.import_module("kernel.dsl.primitives")
    with Workspace(tmp_path, {}) as workspace, patch.dict(PRIMITIVES), patch.dict(LITERALS):
        workspace.run = run
        yield workspace
    for home in cookbook().homes:
        cookbook().forget(home)


@pytest.fixture
def real_space(tmp_path):
    """An empty folder in which commands run with the real search."""
    with Workspace(tmp_path, {"PYTHONPATH": str(ROOT)}) as workspace:
        yield workspace
