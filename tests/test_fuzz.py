"""Each fuzzer runs in a process of its own, where a crash or a hang is a failure."""

import re
import sys

import pytest

from tests.client_helpers import run


@pytest.mark.parametrize("fuzzer", ["readers", "udfs"])
def test_nothing_crashes_or_hangs(fuzzer, tmp_path):
    command = sys.executable, "-X", "faulthandler", "-m", f"tests.fuzz.{fuzzer}"
    result = run(*command, "--cases", 200, "--seconds", 20, cwd=tmp_path, timeout=900)
    last_line = result.stdout.rstrip().rpartition("\n")[2]
    assert result.returncode == 0, f"{last_line}\n{result.stderr}"
    assert re.fullmatch(r"accepted \d+ refused \d+", last_line)
