"""The child process."""

import multiprocessing
from contextlib import closing

import pytest

from clsi import ClsiError
from clsi.web.marking.background import Background


def test_a_lost_child_is_told_of_and_replaced(teacher, until):
    teacher.create({"a.txt": "那天下午，我以经写完了作业。"})
    with closing(Background(teacher.book, None)) as background:
        teacher.site.background = background
        teacher.view(1)
        until(multiprocessing.active_children)[0].kill()
        until(lambda: background.failures)
        assert "has stopped" in teacher.view(1)["parts"]["suggestion"]
        teacher.post("/assignments/1/retry")
        until(lambda: "<rt>已" in teacher.view(1)["parts"]["manuscript"])
        with pytest.raises(ClsiError, match="no model yet"):
            background.model_file(1)
    assert multiprocessing.active_children() == []


def test_an_encoder_that_fails_is_told_of_once_and_marking_goes_on(teacher, caplog, until):
    teacher.create({"a.txt": "那天下午，我以经写完了作业。"})
    with closing(Background(teacher.book, None, "gpt2")) as background:
        teacher.site.background = background
        until(lambda: "<rt>已" in teacher.view(1)["parts"]["manuscript"])
        until(lambda: "The encoder has stopped" in caplog.text)
        assert not background.failures
