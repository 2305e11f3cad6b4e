import pytest

from clsi.spelling.checker import Checker
from clsi.wfst.files import open_lm


@pytest.fixture(scope="session")
def checker(private_cache):
    return Checker(open_lm(None))
