"""Slow checks in new environments: the bundle as Kaggle would run it, the installs, and real read-only and full disks.

Kaggle's folders and the cut network are made in Linux namespaces, which leave the machine as it is.
"""

import itertools
import os
import re
import shutil
import subprocess
import sys

import pytest

from harness import AS_CELL, ROOT, Workspace, mirrored_ids, whole_submission
from kernel.files.competitions import LAYOUTS

pytestmark = pytest.mark.rehearsal

KAGGLE_IMAGES = {
    "3.12": "numpy==2.0.2 numba==0.60.0 pandas==2.2.2 joblib==1.5.3 tqdm==4.67.3 psutil==5.9.*",
    "3.13": "numpy==2.1.3 numba==0.61.2 pandas==2.2.3 joblib==1.5.3 tqdm==4.67.3 psutil==5.9.*",
}
TASKS = ("arc1-train", "--every", 50)
SEARCH = ("--evaluations", 120_000, "--jobs", 2)

UNSHARE = ("unshare", "--map-root-user", "--mount", "--net")
AS_ON_KAGGLE = """
mount -t tmpfs tmpfs root
for path in /*; do
    if [ -L "$path" ]; then cp -P "$path" root/
    elif [ -d "$path" ] && [ "$path" != /kaggle ]; then mkdir "root$path"; mount --rbind "$path" "root$path"; fi
done
mkdir -p root/kaggle/input root/kaggle/working
mount --bind -o ro input root/kaggle/input
mount --bind working root/kaggle/working
exec unshare --root root --wd /kaggle/working "$@"
"""


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this check needs {what}")


def isolated(setup, *command):
    """A command that runs after the shell lines `setup`, with mounts of its own and no network."""
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        lacking("Linux namespaces (unshare)")
    return (*UNSHARE, "sh", "-ec", setup, "sh", *command)


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def kaggle_python(version):
    """An interpreter with that image's libraries and without this package. It is kept for the next rehearsal."""
    home = ROOT / f".venv-kaggle-{version}"
    python = home / "bin" / "python"
    if not python.exists():
        try:
            call(f"python{version}", "-m", "venv", home, env=os.environ | {"PYENV_VERSION": version})
        except (OSError, subprocess.CalledProcessError):
            conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
            if conda is None:
                lacking(f"python{version}, or micromamba or conda to install it")
            shutil.rmtree(home, ignore_errors=True)
            call(conda, "create", "--yes", "--quiet", "--prefix", home, "-c", "conda-forge", f"python={version}", "pip")
    call(python, "-m", "pip", "install", "--quiet", *KAGGLE_IMAGES[version].split())
    assert subprocess.run([python, "-I", "-c", "import kernel"], capture_output=True).returncode
    return python


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """A folder with the package's own submission, the bundle, and the same tasks in both layouts."""
    with Workspace(tmp_path_factory.mktemp("reference"), {"PYTHONPATH": str(ROOT)}) as space:
        space.run("solve", *TASKS, *SEARCH)
        assert any(not line["guesses"][0][0]["fallback"] for line in space.journal())
        space.run("--out", "bundle", *SEARCH, command=(sys.executable, ROOT / "build_kernel.py"))
        for layout in LAYOUTS:
            space.run("data", *TASKS, "--layout", layout, "--hidden")
        return space


@pytest.mark.parametrize("version", KAGGLE_IMAGES)
def test_the_bundle_gives_the_packages_submission_as_kaggle_would_run_it(reference, tmp_path, version):
    python = kaggle_python(version)
    changes = {"PYTHONPATH": "", "TMPDIR": str(tmp_path)}
    cases = itertools.product(LAYOUTS.values(), ("input", "input/competitions"), ((), AS_CELL))
    for number, (competition, mount, how) in enumerate(cases):
        with Workspace(tmp_path / str(number), changes) as space:
            space.env.pop("ARC_EVOLVE_CACHE", None)
            working = space.path / "working"
            shutil.copytree(reference.path / "input" / competition, space.path / mount / competition)
            (space.path / "root").mkdir()
            working.mkdir()
            shutil.copy(reference.path / "bundle" / "script.py", working)
            said = space.run(command=isolated(AS_ON_KAGGLE, python, *how, "script.py"))
            assert f"Solving /kaggle/{mount}/{competition} " in said and " 0 failed" in said
            assert whole_submission(working) == whole_submission(reference.out)
            assert len(list(working.rglob("*"))) == 7  # The script, journal, lock, two submissions and their digests.


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_command_works_in_another_folder_after_an_install(reference, tmp_path, origin):
    call("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    requirement = f"git+{(tmp_path / 'clone').as_uri()}"
    if origin == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, tmp_path / "clone", capture_output=True)
        [requirement] = tmp_path.glob("*.whl")
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(tmp_path / "venv/bin/pip", "install", "--quiet", requirement)
    shutil.rmtree(tmp_path / "clone")
    with Workspace(tmp_path, {"PYTHONPATH": "", "ARC_EVOLVE_CACHE": str(tmp_path / "cache")}) as space:
        # The install is read-only, and the cache is cold.
        space.run(
            "solve", *TASKS, *SEARCH, command=isolated('mount --bind -o ro venv venv; exec "$@"', "venv/bin/arc-evolve")
        )
        assert whole_submission(space.out) == whole_submission(reference.out)


def test_the_lowest_versions_that_we_ask_for_install_together(tmp_path):
    asked = (ROOT / "requirements.txt").read_text() + (ROOT / "pyproject.toml").read_text().partition("[project]")[2]
    lowest = [f"{name}=={version}" for name, version in re.findall(r"([\w-]+)>=([\d.]+)", asked)]
    assert {"numba==0.60", "matplotlib==3.11"} <= set(lowest)
    wheels = ("--python-version", min(KAGGLE_IMAGES), "--only-binary", ":all:", "--dest", tmp_path)
    call(sys.executable, "-m", "pip", "download", "--quiet", *wheels, *lowest)


def test_a_full_disk_under_the_output_gets_one_line_and_spoils_no_file(space):
    space.tasks(*(f"t{number}" for number in range(30)))
    setup = (
        'mkdir small; mount -t tmpfs -o size=24k tmpfs small; "$@" || status=$?; cp -r small submission; exit $status'
    )
    said = space.run(
        "solve", "tasks", "--out", "small", command=isolated(setup, sys.executable, "-m", "kernel"), status=2
    )
    assert "cannot write: No space left on device" in said and len(whole_submission(space.out)) == 30
    assert "Reused" in space.run("solve", "tasks") and len(mirrored_ids(space.out)) == 30


def test_a_full_disk_under_the_cache_moves_it(space):
    space.tasks("a")
    space.env |= {"STAND_IN_COMPILE": "numba", "XDG_CACHE_HOME": str(space.path / "spare")}
    setup = 'mkdir cache; mount -t tmpfs -o size=4k tmpfs cache; echo full > cache/filler; exec "$@"'
    space.run("solve", "tasks", command=isolated(setup, sys.executable, "-m", "kernel"))
    assert mirrored_ids(space.out) == {"a"} and list((space.path / "spare").rglob("*.nbc"))
