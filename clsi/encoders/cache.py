"""What a pretrained model made of each text, kept on disk so that it is computed once."""

import hashlib
import io
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.progress import progress
from clsi.storage.cache import cache_folder
from clsi.text.batches import batches

_LOCK_WAIT = 600  # seconds
_unkept = threading.Event()


@contextmanager
def keeping_nothing() -> Iterator[None]:
    """Meanwhile, in every thread, nothing that is made of a text is written to the disk."""
    _unkept.set()
    try:
        yield
    finally:
        _unkept.clear()


def cached_arrays(
    recipe: str,
    texts: Sequence[str],
    compute: Callable[[list[str]], Iterable[np.ndarray]],
    at_once: int = 128,
) -> list[np.ndarray]:
    """An array for each text, from the cache or from `compute`. `recipe` names all else that it depends on.

    Texts are filed by their hashes, `at_once` at a time. SQLite's locks let processes share the cache.
    """
    path = cache_folder() / f"encoder-{_digest(recipe).hex()[:24]}.sqlite"
    found: dict[str, np.ndarray] = {}
    try:
        with closing(
            sqlite3.connect(":memory:" if _unkept.is_set() else path, timeout=_LOCK_WAIT)
        ) as database:
            database.execute("CREATE TABLE IF NOT EXISTS arrays (key BLOB PRIMARY KEY, array BLOB)")
            for text in set(texts):
                for (blob,) in database.execute("SELECT array FROM arrays WHERE key = ?", [_digest(text)]):
                    found[text] = np.load(io.BytesIO(blob))
            new = sorted(set(texts) - found.keys(), key=lambda text: (len(text), text))
            for part in progress(batches(new, at_once), Message("encoders.embedding"), len(new), len):
                found.update(zip(part, compute(part), strict=True))
                with database:
                    rows = [(_digest(text), _as_bytes(found[text])) for text in part]
                    database.executemany("INSERT OR IGNORE INTO arrays VALUES (?, ?)", rows)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
            raise ClsiError(Message("disk.cache_full", folder=path.parent)) from error
        raise ClsiError(Message("encoders.bad_cache", path=path, cause=error)) from error
    return [found[text] for text in texts]


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


def _as_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()
