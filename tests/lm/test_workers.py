import os
import subprocess
import sys

import psutil
import pytest

from clsi import ClsiError
from clsi.lm.workers import in_processes


def test_workers_end_when_their_parent_is_killed():
    code = "import time; from clsi.lm.workers import in_processes\n"
    code += "for _ in in_processes(time.sleep, [0, 600, 600], 2): print(flush=True)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=-1, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
        assert len(workers) >= 2
        assert parent.communicate(timeout=120)[0] == b""  # the pipe closes with the last of them


def test_a_worker_that_dies_is_reported():
    with pytest.raises(ClsiError, match="--jobs 1"):
        list(in_processes(os._exit, [1], 2))
