"""The Kaggle script, with the stand-in for the search. `test_rehearsal.py` runs it with the real one."""

import ast
import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import build_kernel
from harness import AS_CELL, FLIP_PLUGIN, ROOT, mirror_task, mirrored_ids, whole_submission
from kernel import kaggle
from kernel.files import competitions
from kernel.files.plugins import Plugin
from kernel.pipeline.digest import LEFT_OUT, package_sources, solver_digest

KAGGLE_HAS = {"numpy", "numba", "llvmlite", "pandas", "joblib", "tqdm", "psutil"}
OPTIONAL = {
    "kernel/files/builtin.py": {"arckit"},
    "kernel/pipeline/cluster.py": {"distributed"},
}
ROOM_FOR_PLUGINS = 30_000


@pytest.fixture
def script(space):
    assert build_kernel.main(["--out", str(space.path / "built"), "--user", "ada"]) == 0
    space.env |= {"PYTHONPATH": str(ROOT / "tests" / "stand_in"), "TMPDIR": str(space.path)}
    return space.path / "built" / "script.py"


def test_the_script_is_small_ascii_readable_and_the_same_each_time(space, script):
    space.run("--out", "again", command=(sys.executable, ROOT / "build_kernel.py"))
    data = script.read_bytes()
    assert data == (space.path / "again" / "script.py").read_bytes()
    assert data.isascii() and len(data) < 1_000_000 and b"\ndef as_grid(rows: object) -> Grid:\n" in data


def test_the_script_leaves_room_for_plugins(script):
    assert script.stat().st_size + ROOM_FOR_PLUGINS < build_kernel.MAX_SCRIPT_BYTES


def imported_by(source):
    """Modules, and the names taken from them, which may be modules too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_script_imports_without_running_and_needs_only_what_it_and_kaggle_have(script):
    assert all((ROOT / "kernel" / name).exists() for name in LEFT_OUT)
    left_out = tuple(f"kernel.{name.removesuffix('.py').replace('/', '.')}." for name in LEFT_OUT)
    sources = runpy.run_path(script)["SOURCES"]
    assert "kernel/cli.py" in sources and sources == package_sources()
    for name, text in sources.items():
        assert text == (ROOT / name).read_text(encoding="utf-8")
        modules = list(imported_by(text)) if name.endswith(".py") else []
        outside = {module.split(".")[0] for module in modules} - sys.stdlib_module_names - {"kernel"}
        assert outside <= KAGGLE_HAS | OPTIONAL.get(name, set()), name
        assert [module for module in modules if f"{module}.".startswith(left_out)] == [], name


WHOLE_API = """
import script
kernel = script.load()
from kernel.pipeline.digest import solver_digest
print(*kernel.__path__, solver_digest(), len([getattr(kernel, name) for name in kernel.__all__]))
"""


def test_the_script_has_the_whole_api_and_is_the_same_solver_as_the_package(space, script):
    path, digest, _ = space.run("-c", WHOLE_API, command=[sys.executable], cwd=script.parent).split()
    assert Path(path).is_relative_to(space.path) and digest == solver_digest()


def test_what_the_script_lacks_says_so(space, script):
    ask = "import script, sys; script.load(); from kernel import cli; sys.exit(cli.main(['grammar']))"
    [line] = space.run("-c", ask, command=[sys.executable], cwd=script.parent, status=2).splitlines()
    assert "kernel.commands.grammar is not in the Kaggle script" in line


def test_plugins_unpack_as_they_were_written_and_in_their_order():
    texts = [
        "from kernel import (\n    Image,\n)\nfrom kernel import Mask\n\nif True:\n    pass\n",
        "if True:\n\tpass\n",
        "",
    ]
    names = {"__name__": "script"}
    exec(build_kernel.script_text("a", [], [Plugin("mine.py", text) for text in texts]), names)
    assert [text for name, text in names["SOURCES"].items() if name.startswith("plugins/")] == texts


def test_data_files_in_the_package_are_bundled_and_change_the_solvers_digest(space):
    package, python = space.install_copy(), [sys.executable]
    space.env["TMPDIR"] = str(space.path)
    ask_digest = ("-c", "from kernel.pipeline.digest import solver_digest; print(solver_digest())")
    digests = {space.run(*ask_digest, command=python)}
    files = {"solver/weights.json": '{"a": "\\n"}', "fit/data/recipes.txt": "crop(input) → 'x'\n"}
    for name, text in files.items():
        space.write(package / name, text)
        digests.add(space.run(*ask_digest, command=python))
    assert len(digests) == 3
    space.run(shutil.copy(ROOT / "build_kernel.py", space.path), command=python)
    said = space.run("-c", "import script; print(*script.load().__path__)", command=python, cwd=space.out)
    unpacked = Path(said.strip())
    assert unpacked != package and {name: (unpacked / name).read_text("utf-8") for name in files} == files


@given(st.text("'\"\\\n xé→과"))
def test_any_source_survives_as_a_literal(source):
    assert ast.literal_eval(build_kernel.literal(source).encode("ascii").decode()) == source


def test_the_metadata_and_the_settings_follow_the_options(tmp_path):
    options = ["--competition", "arc-prize-2025", "--user", "ada", "--title", "My ARC 1", "--out", str(tmp_path)]
    build_kernel.main([*options, "--method", "ge", "--time-limit", "1h"])
    about = json.loads((tmp_path / "kernel-metadata.json").read_text())
    assert about.items() >= {"id": "ada/my-arc-1", "code_file": "script.py", "enable_internet": False}.items()
    assert about["competition_sources"] == ["arc-prize-2025"]
    assert runpy.run_path(tmp_path / "script.py")["OPTIONS"] == ["--method", "ge", "--time-limit", "3600.000000"]
    assert build_kernel.main([*options, "--title", "arc"]) == 2


@pytest.mark.parametrize("how", [(), AS_CELL], ids=["script", "cell"])
def test_with_no_arguments_it_writes_to_the_working_directory_and_exits_0_despite_faults(space, script, how):
    tasks = {id: mirror_task(id, answers=False) for id in ("a", "raise")} | {"bad": {"train": [], "test": [{}, {}]}}
    space.write("input/arc-prize-2025/arc-agi_test_challenges.json", tasks)
    said = space.run(script, command=(sys.executable, *how))
    assert set(whole_submission(space.path)) == {"a_0", "raise_0", "bad_0", "bad_1"}
    assert mirrored_ids(space.path) == {"a"} and "within 700.0 minutes" in said


def test_imported_it_solves_with_its_plugins_and_merges(space, script):
    plugin = space.write("mine.py", FLIP_PLUGIN + "# déjà vu\n")
    space.run("--plugin", plugin, "--out", ".", command=(sys.executable, ROOT / "build_kernel.py"))
    plugin.unlink()
    space.tasks("plugin-a", folder="input/abstraction-and-reasoning-challenge/test", answers=False)
    space.write("theirs.json", {"b": [{"attempt_1": mirror_task("b")["test"][0]["output"], "attempt_2": [[0]]}]})
    cell = "import script; script.merge(script.solve_set(out='ours', time_limit=600), 'theirs.json', out='both')"
    space.run("-c", cell, command=[sys.executable])
    assert mirrored_ids(space.path / "both") == {"plugin-a", "b"}
    space.run("script.py", command=[sys.executable])
    assert mirrored_ids(space.path) == {"plugin-a"}


def test_with_arguments_it_is_solve(space, script):
    space.tasks("a", "raise")
    space.run(script, "tasks", command=[sys.executable], status=1)
    assert mirrored_ids(space.out) == {"a"}
    assert "no competition's test tasks" in space.run(script, command=[sys.executable], status=2)


@pytest.mark.parametrize("mount", ["", "competitions/"])
@pytest.mark.parametrize(
    ("test", "rerun", "short"), [("ab", False, True), ("ab", True, False), ("ax", False, False), ("x", True, False)]
)
def test_only_placeholders_outside_the_scoring_run_get_the_short_budget(space, monkeypatch, mount, test, rerun, short):
    folder = f"mounted/{mount}abstraction-and-reasoning-challenge"
    space.tasks("a", folder=f"{folder}/training")
    space.tasks("b", folder=f"{folder}/evaluation")
    for id, content in zip("ba", test, strict=False):  # Ids do not count, only content does.
        space.write(f"{folder}/test/{id}.json", mirror_task(content, answers=False))
    monkeypatch.setattr(competitions, "KAGGLE_INPUT", space.path / "mounted")
    monkeypatch.delenv("KAGGLE_IS_COMPETITION_RERUN", raising=False)
    if rerun:
        monkeypatch.setenv("KAGGLE_IS_COMPETITION_RERUN", "1")
    arguments = kaggle.plan_run("arc-prize-2025", [])
    assert arguments.source == space.path / folder
    if short:
        assert (arguments.time_limit, arguments.seconds_per_task) == (600, 1)
    else:
        assert 8 * 3600 < arguments.time_limit < 9 * 3600 and arguments.seconds_per_task is None


def test_a_competition_that_is_not_listed_needs_its_time_limit_and_gets_a_margin(space, script, capsys):
    options = ["--out", str(script.parent), "--competition", "arc-at-school"]
    assert build_kernel.main(options) == 2 and "needs its --time-limit" in capsys.readouterr().err
    assert build_kernel.main([*options[:-1], "kaggle.com/c/arc", "--time-limit", "1h"]) == 2
    assert build_kernel.main([*options, "--time-limit", "20h"]) == 0
    assert json.loads(script.with_name("kernel-metadata.json").read_text())["competition_sources"] == ["arc-at-school"]
    space.tasks("a", folder="input/arc-at-school/test", answers=False)
    assert "within 1180.0 minutes" in space.run(script, command=[sys.executable])
    assert mirrored_ids(space.path) == {"a"}


@pytest.mark.parametrize(
    "how",
    [["script.py"], ["script.py", "--out", "."], ["-c", "import script; script.solve_set(out='.')"]],
    ids=["plain", "options", "imported"],
)
def test_of_several_mounted_competitions_it_solves_its_own(space, script, how):
    build_kernel.main(["--out", str(space.path), "--competition", "arc-prize-2025"])
    for year in ("2024", "2025"):
        space.write(f"input/arc-prize-{year}/arc-agi_test_challenges.json", {year: mirror_task(year, answers=False)})
    space.run(*how, command=[sys.executable])
    assert mirrored_ids(space.path) == {"2025"}


PLAN_IN_AN_OLD_NOTEBOOK = """
import sys, pathlib, psutil
from kernel import kaggle
from kernel.files import competitions

competitions.KAGGLE_INPUT = pathlib.Path("mounted")
notebook, created = psutil.Process().parent().ppid(), psutil.Process.create_time
psutil.Process.create_time = lambda self: created(self) - 60 * float(sys.argv[1]) * (self.pid == notebook)
print(kaggle.plan_run("arc-prize-2025", []).time_limit / 60)
"""


@pytest.mark.parametrize(
    ("launcher", "age", "minutes"),
    [
        ("ipykernel_launcher", 180, 520),
        ("ipykernel_launcher", 710, 9),
        ("ipykernel_launcher", 800, 10),
        ("a", 180, 700),
    ],
)
def test_run_from_a_notebooks_shell_it_counts_the_time_that_the_notebook_has_run(space, launcher, age, minutes):
    space.write("mounted/arc-prize-2025/arc-agi_test_challenges.json", {"a": mirror_task("a", answers=False)})
    space.write("plan.py", PLAN_IN_AN_OLD_NOTEBOOK)
    space.write(f"{launcher}.py", f"import os, sys; os.system(f'{{sys.executable}} plan.py {age}; true')")
    planned = float(space.run("-m", launcher, command=[sys.executable]).splitlines()[0])
    assert minutes - 2 < planned <= minutes
