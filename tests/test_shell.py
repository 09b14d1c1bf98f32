"""DuckDB's own shell, started as a user would."""

import shutil
import signal
import subprocess
import sysconfig

import pytest

from sqlmine.catalogue import FUNCTIONS
from tests.cli_helpers import COMMAND, fail
from tests.client_helpers import (
    ENDLESS_SEARCH,
    ENVIRONMENT,
    examples,
    json_rows,
    json_script,
    output,
    program,
    python_rows,
    run,
)

pytestmark = pytest.mark.usefixtures("libpython")
SHELL = [*COMMAND, "shell"]
BARE = ["-list", "-noheader"]
COUNT = "WITH t(tid, item) AS (VALUES (1, 'a'), (1, 'b')) SELECT count(*) FROM frequent_itemsets('t');"


def test_every_function_gives_pythons_rows(shop_file):
    printed = output(
        *SHELL, shop_file, "-readonly", *BARE, input=json_script(examples(FUNCTIONS)), cwd=shop_file.parent
    )
    assert json_rows(printed) == python_rows(shop_file, examples(FUNCTIONS))


def test_a_large_result_is_whole(shop_file):
    query = "SELECT count(*), sum(count), sum(len(items)) FROM frequent_itemsets('noise', min_count := 60)"
    printed = output(*SHELL, shop_file, "-readonly", *BARE, "-c", query)
    assert [printed.strip().split("|")] == python_rows(shop_file, {"sums": query})["sums"]


def test_dot_commands_and_an_error(tmp_path):
    result = run(*SHELL, input=f".mode csv\n.headers off\nFROM frequent_itemsets('nowhere');\n{COUNT}\n")
    assert (result.returncode, result.stdout) == (1, "3\n")
    assert "nowhere does not exist" in result.stderr


def test_the_file_is_closed_and_holds_nothing_of_ours(shop_file, tmp_path):
    db = shutil.copy(shop_file, tmp_path / "shop.duckdb")
    output(*SHELL, db, "-c", "CREATE TABLE kept AS FROM rules")
    assert list(tmp_path.iterdir()) == [db]
    query = "SELECT count(*) > 0, (SELECT count(*) FROM duckdb_functions() WHERE NOT internal) FROM kept"
    assert output(program("duckdb"), db, *BARE, "-c", query) == "true|0\n"


def test_loading_into_a_running_shell_and_again_after_open(tmp_path):
    environment = ENVIRONMENT | {"XDG_CACHE_HOME": str(tmp_path / 'it\'s "a" caché')}
    read = output(*SHELL, "--setup", env=environment)
    script = f"{read}{read}{COUNT}\n.open {tmp_path / 'other.duckdb'}\n{read}{COUNT}\n"
    assert output(program("duckdb"), "-unsigned", *BARE, input=script) == "3\n3\n"


def test_ctrl_c_stops_a_search(shop_file):
    command = [*SHELL, shop_file, "-readonly", "-interactive", *BARE]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, env=ENVIRONMENT, **pipes) as shell:
        try:
            shell.stdin.write(f"SELECT 'warm' || count(*) FROM closed_itemsets('orders');\n{ENDLESS_SEARCH};\n")
            shell.stdin.flush()
            assert any("warm1" in line for line in shell.stdout)
            with pytest.raises(subprocess.TimeoutExpired):
                shell.wait(2)
            shell.send_signal(signal.SIGINT)
            printed, _ = shell.communicate("SELECT 'after' || count(*) FROM closed_itemsets('orders');\n", timeout=60)
        finally:
            shell.kill()
    assert "after1" in printed


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CC", "no-such-compiler")
    assert "needs a C compiler" in fail("shell --setup")


def test_a_missing_libpython_is_named(monkeypatch):
    monkeypatch.setattr(sysconfig, "get_config_var", {"py_version_short": "3.14", "INSTSONAME": "libpython.a"}.get)
    assert "needs a shared libpython" in fail("shell --setup")


def test_a_second_start_renders_and_compiles_nothing(tmp_path):
    def files_after_a_start():
        output(*SHELL, "--setup", env=ENVIRONMENT | {"XDG_CACHE_HOME": str(tmp_path)})
        return {path: path.stat().st_ino for path in tmp_path.rglob("*.*") if path.name != "shell.sql"}

    first = files_after_a_start()
    assert len(first) == len(FUNCTIONS) + 1
    assert files_after_a_start() == first
