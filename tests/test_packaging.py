"""The package installs whole, and runs outside the checkout. Its dependencies are those of this environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip"]
OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def sources(package):
    return {
        Path(folder, name).relative_to(package)
        for folder, _, names in os.walk(package, followlinks=True)
        for name in names
        if name.endswith((".py", ".sql", ".typed", ".html", ".css", ".js"))
    }


@pytest.fixture
def project(tmp_path):
    """A copy, since building writes into the tree."""
    leftovers = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    return shutil.copytree(ROOT, tmp_path / "project", symlinks=True, ignore=leftovers)


def install(requirement, project):
    """Installs into a folder of its own and removes the project. Returns a function that runs the command."""
    target = project.parent / "installed"
    run(*PIP, "install", *OFFLINE, "--target", target, requirement)
    shutil.rmtree(project)
    assert sources(target / "sqlmine") == sources(ROOT / "sqlmine")

    outside = {"cwd": target.parent, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert run(sys.executable, "-c", "import sqlmine; print(sqlmine.__file__)", **outside).startswith(str(target))
    (target.parent / "baskets.dat").write_text("1 2\n1\n")
    return lambda line: run(target / "bin" / "sqlmine", *line.split(), **outside)


def test_a_wheel(project, tmp_path):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, project)
    (wheel,) = tmp_path.glob("sqlmine-*.whl")
    sqlmine = install(wheel, project)
    assert sqlmine("frequent-itemsets baskets.dat --min-count 2") == "items,count,support\n[1],2,1.0\n"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url(project):
    git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ("init", "add .", "commit --no-gpg-sign --no-verify --message copy"):
        run(*git, *command.split())
    sqlmine = install(f"git+{project.as_uri()}", project)
    # The same files as in the wheel, so the kernels need not be compiled once more.
    assert sqlmine("read-fimi baskets.dat") == "tid,item\n1,1\n1,2\n2,1\n"


def test_an_editable_install_is_not_hidden_by_the_folder_that_an_uninstall_left(project, tmp_path):
    target = tmp_path / "installed"
    (target / "sqlmine" / "udfs").mkdir(parents=True)
    run(*PIP, "install", *OFFLINE, "--target", target, "--editable", project)
    script = f"import importlib.util as u, site; site.addsitedir({str(target)!r}); print(u.find_spec('sqlmine').origin)"
    assert run(sys.executable, "-I", "-S", "-c", script).strip() == str(project / "sqlmine" / "__init__.py")
