"""The per-user folder for things that can be made again."""

import atexit
import functools
import logging
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """`CLSI_CACHE`, or the platform's cache folder; where that is read-only, one that lasts for this run."""
    folder = Path(os.environ.get("CLSI_CACHE") or platformdirs.user_cache_dir("clsi"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return _passing_folder()
    return folder


@functools.cache
def _passing_folder() -> Path:
    logging.getLogger(__name__).info(
        "The cache folder is read-only, so nothing is kept after this run. Set CLSI_CACHE to another."
    )
    folder = tempfile.mkdtemp(prefix="clsi-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
