from pathlib import Path

import pytest

import sqlmine
from sqlmine.shell import build
from tests.caps import capping

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture
def con():
    with sqlmine.connect() as connection:
        yield connection


@pytest.fixture(autouse=True)
def sharing_small_inputs(request, monkeypatch):
    """A twin's inputs are too small for threads to share their lines, as they do those of large ones."""
    if request.path.stem.endswith(("against_twin", "wide_baskets")):
        monkeypatch.setattr("sqlmine.udfs.core.runner._STEPS_WORTH_A_THREAD", 1)


@pytest.fixture
def capped(request):
    """Caps this process, and any server that the test uses, so that a refusal must be quick and small."""
    servers = [request.getfixturevalue(name).process.pid for name in request.fixturenames if name.endswith("server")]
    with capping(servers):
        yield


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return DATA


@pytest.fixture
def libpython():
    from tests.client_helpers import require

    try:
        build._libpython()
    except build.Unavailable:
        require(False, "a shared libpython")


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    from tests.client_helpers import make_shop  # It imports this module.

    return make_shop(tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="session")
def server(shop_file):
    from tests.client_helpers import serving

    with serving(shop_file) as started:
        yield started
