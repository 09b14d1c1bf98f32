"""What only a real process shows: signals, pipes, terminals and imports."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli_helpers import COMMAND, folder  # noqa: F401

pty = pytest.importorskip("pty")
# A search that runs for hours, and finds too little to reach max_results.
ENDLESS = [
    "maximal-itemsets",
    "SELECT t.range AS tid, i.range AS item FROM range(3000) t, range(300) i "
    "WHERE hash(t.range * 300 + i.range) % 10 < 8",
    *("--min-count", "30", "--min-length", "200"),
]


def read_until(terminal, words):
    text = b""
    while words.encode() not in text:
        text += os.read(terminal, 4096)
    return text.decode(errors="replace")


def test_help_imports_nothing_slow():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sqlmine", "--help"], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numba", "pyarrow", "rich"}


def test_a_closed_pipe_ends_cleanly():
    command = [*COMMAND, "sql", "FROM range(1000000)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_terminal_gets_a_table():
    terminal, screen = pty.openpty()
    subprocess.run([*COMMAND, "association-rules", "lines.csv", "--min-count", "1"], stdout=screen, check=True)
    os.close(screen)
    assert "jam → tea" in read_until(terminal, "2 rows.")
    os.close(terminal)


@pytest.mark.parametrize("stage", ["branches searched", "compiling"])
def test_ctrl_c_ends_the_command_and_leaves_nothing(stage, tmp_path_factory):
    environment = os.environ | {"TMPDIR": os.getcwd()}
    if stage == "compiling":
        environment["NUMBA_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    terminal, screen = pty.openpty()
    # A test run in the background would pass on an ignored SIGINT.
    with subprocess.Popen(
        [*COMMAND, *ENDLESS, "-o", "out.csv"],
        stderr=screen,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(screen)
        try:
            read_until(terminal, stage)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()
            os.close(terminal)
    assert [path.name for path in Path().iterdir()] == ["lines.csv"]
