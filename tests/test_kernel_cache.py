"""Numba's cache never stops a call. A small kernel in a folder of its own stands for an installation."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SMALL = """
import numba.core.event
from sqlmine.udfs.native.compiler import entry_point

@entry_point
def twice(number: int) -> int:
    return 2 * number

def main():
    with numba.core.event.install_recorder("numba:compile") as recorder:
        print(twice(21), "compiled" if recorder.buffer else "cached")
"""
COMPILED, CACHED = "42 compiled\n", "42 cached\n"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    Path("small.py").write_text(SMALL)


def start(before="pass"):
    command = [sys.executable, "-c", f"import small; {before}; small.main()"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def printed(process):
    return process.communicate(timeout=120)[0]


def forbid(folder):
    """A file in the folder's place. Unlike a mode, it stops root too."""
    Path(folder).touch()


def test_two_first_runs_at_once_and_then_a_torn_file():
    assert set(map(printed, [start(), start()])) <= {COMPILED, CACHED}
    (index,) = Path("__pycache__").glob("*.nbi")
    os.truncate(index, 0)
    assert [printed(start()), printed(start())] == [COMPILED, CACHED]


def test_a_read_only_install_uses_the_home_folder():
    forbid("__pycache__")
    assert [printed(start()), printed(start())] == [COMPILED, CACHED]


def test_a_read_only_install_works_without_a_home():
    forbid("__pycache__")
    forbid("home")
    assert printed(start("import sqlmine; sqlmine.connect()")) == COMPILED


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_full_disk():
    assert printed(start("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))")) == COMPILED
