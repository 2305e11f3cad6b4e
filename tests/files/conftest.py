import logging

import pytest


@pytest.fixture(scope="session")
def cases(examples):
    return examples.parent / "tests" / "fixtures" / "cases"


@pytest.fixture
def notices(caplog):
    caplog.set_level(logging.INFO, "clsi")
    return caplog


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def texts(marked):
    """Three of the example essays."""
    return marked[0][:3]
