"""`--scheduler`, on a real Dask scheduler and worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys

import psutil
import pytest
from distributed import Client

from harness import FLIP_PLUGIN, PATIENCE, mirrored_ids, wait_until, whole_submission


@pytest.fixture
def address(space):
    def start(module, *arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        space.start(
            "--host", "127.0.0.1", "--no-dashboard", *arguments, command=(sys.executable, "-m", module), **quiet
        )

    space.env["DASK_TEMPORARY_DIRECTORY"] = str(space.path)
    space.env["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
    file, loopback = space.path / "scheduler.json", ("--dashboard-address", "127.0.0.1:0")
    start("distributed.cli.dask_scheduler", "--port", 0, "--scheduler-file", file, *loopback)
    wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
    address = json.loads(file.read_text())["address"]
    for _ in range(2):
        start("distributed.cli.dask_worker", address, "--nthreads", 1, "--no-nanny", *loopback)
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=PATIENCE)
    return address


def test_a_run_outlives_a_killed_worker_and_a_crashing_task(space, address):
    good = {"a", "b", "c", "d", "wait", "z"}
    space.tasks(*good, "crash")
    process = space.start("solve", "tasks", "--scheduler", address)
    wait_until(lambda: "wait" in space.searched())
    [searcher] = [event["pid"] for event in space.events("search") if event["id"] == "wait"]
    dask_worker = psutil.Process(searcher).parent()
    assert "distributed.cli.dask_worker" in dask_worker.cmdline() and dask_worker.ppid() == os.getpid()
    dask_worker.kill()
    wait_until(lambda: space.searched().count("wait") == 2)
    space.release()
    assert "task crash failed" in space.finish(process, status=1)
    assert mirrored_ids(space.out) == good
    wait_until(lambda: not space.living_workers())

    space.tasks("plugin-a", folder="elsewhere/tasks")
    space.write("elsewhere/mine.py", FLIP_PLUGIN)  # The workers' folder has no such file.
    space.run("solve", "tasks", "--scheduler", address, "--plugin", "mine.py", cwd=space.path / "elsewhere")
    assert mirrored_ids(space.path / "elsewhere" / "submission") == {"plugin-a"}

    space.tasks("doubtful", folder="later")
    space.run("solve", "later", "--scheduler", address, "--time-limit", "1h")
    assert space.events("search")[-1]["known"] == ["flipud"] and mirrored_ids(space.out) == {"doubtful"}

    with (space.install_copy() / "grid.py").open("a") as source:
        source.write("# another version\n")
    assert "another version" in space.run("solve", "tasks", "--scheduler", address, status=2)


def test_the_time_limit_holds_when_the_scheduler_is_silent(space):
    space.tasks("a")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "The time is used up" in space.run("solve", "tasks", "--scheduler", address, "--time-limit", "3s")
    assert set(whole_submission(space.out)) == {"a_0"}


def test_a_mistyped_address_gets_one_line(space):
    space.tasks("a")
    [line] = space.run("solve", "tasks", "--scheduler", "tpc://127.0.0.1:1", status=2).splitlines()
    assert "not an address like" in line
