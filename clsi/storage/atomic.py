"""Writing that never leaves half a file."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clsi.errors import ClsiError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    if path.is_char_device() or path.is_fifo():  # /dev/null or a pipe: there is no file to replace
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".clsi-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise ClsiError(f"cannot write {path}: {error.strerror}. Any earlier file is unchanged.") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work is done, outputs that cannot be written or that would replace an input."""
    sources = [path for path in inputs if path and path.exists()]
    taken: set[Path] = set()
    for output in filter(None, outputs):
        if output.resolve() in taken:
            raise ClsiError(f"{output} is named for two outputs. Give each its own name.")
        taken.add(output.resolve())
        if output.is_dir():
            raise ClsiError(f"cannot write {output}: it is a folder. Name a file.")
        if not output.resolve().parent.is_dir():
            raise ClsiError(f"cannot write {output}: the folder {output.parent} does not exist.")
        if output.is_file() and any(output.samefile(source) for source in sources):
            raise ClsiError(f"{output} is an input of this command. Choose another name for the output.")
