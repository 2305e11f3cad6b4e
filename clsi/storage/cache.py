"""The per-user folder for things that can be made again."""

import atexit
import functools
import logging
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

from clsi.messages import Message, cause_of
from clsi.storage.disk import try_writing


def cache_folder() -> Path:
    """`CLSI_CACHE`, or the platform's cache folder; where that is read-only, one that lasts for this run."""
    folder = Path(os.environ.get("CLSI_CACHE") or platformdirs.user_cache_dir("clsi"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try_writing(folder)
    except OSError as error:
        return _passing_folder(folder, cause_of(error))
    return folder


@functools.cache
def _passing_folder(wanted: Path, cause: str) -> Path:
    logging.getLogger(__name__).info(Message("disk.no_cache", folder=wanted, cause=cause))
    folder = tempfile.mkdtemp(prefix="clsi-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
