from pathlib import Path

import pytest

import sqlmine

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture
def con():
    with sqlmine.connect() as connection:
        yield connection


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return DATA
