import pytest

from clsi.feedback.checker import Checker
from clsi.wfst.files import open_lm


@pytest.fixture(scope="session")
def checker(private_cache):
    return Checker(open_lm(None))
