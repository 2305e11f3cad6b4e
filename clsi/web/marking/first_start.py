"""Building the starter LM at the first start, in a child process, so that the page can show how far it is."""

import multiprocessing
from contextlib import suppress
from typing import Any

from clsi.errors import ClsiError
from clsi.processes import follow_parent

STEPS = ("segmenting", "counting", "compiling", "trying")

_TRIAL = "今天天气很好，我们一起去公园散步。" * 20


class FirstStart:
    """Whatever needs the LM meanwhile waits for its lock. If this fails, that tries again and says why."""

    def __init__(self) -> None:
        self._child: Any = None
        self._step: Any = None

    def begin(self) -> None:
        """Unless the LM is in the cache."""
        from clsi.wfst.files import has_starter

        if has_starter():
            return
        context = multiprocessing.get_context("spawn")
        self._step = context.RawValue("i", 0)
        self._child = context.Process(target=_prepare, args=[self._step], daemon=True)
        self._child.start()

    @property
    def progress(self) -> tuple[int, int, str] | None:
        """The step's number, how many there are, and its name. None unless it is under way."""
        if not (self._child and self._child.is_alive()):
            return None
        return self._step.value + 1, len(STEPS), STEPS[self._step.value]


def _prepare(step: Any) -> None:
    from clsi.feedback.checker import Checker
    from clsi.wfst.files import open_starter

    def tell(name: str) -> None:
        step.value = STEPS.index(name)

    follow_parent()
    with suppress(ClsiError):
        wfst = open_starter(tell)
        tell("trying")  # which compiles the kernels that her first essays would wait for
        list(Checker(wfst, jobs=1).stream([_TRIAL]))
