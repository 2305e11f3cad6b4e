"""Where the files that a score sheet names are: beside it, or anywhere below."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

from clsi.files.cells import shorten
from clsi.files.documents.hand_back_seal import is_handed_back
from clsi.files.documents.reading import ESSAY_SUFFIXES
from clsi.files.folders import visible_files
from clsi.files.source import Source, Unreadable
from clsi.messages import Message


class SheetFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for file in visible_files(self.folder):
            if file.suffix.lower() in ESSAY_SUFFIXES:
                files[file.name.casefold()].append(file)
                files[file.stem.casefold()].append(file)
        return files

    def find(self, name: str) -> list[Path]:
        name = name.strip().replace("\\", "/")
        path = self.folder / name
        try:
            if path.suffix.lower() in ESSAY_SUFFIXES and path.is_file():
                return [path]
        except OSError:  # too long to be a file's name
            return []
        matches = self._by_name.get(name.rpartition("/")[2].casefold(), [])
        matches = [file for file in matches if not is_handed_back(Source(file))]
        if "/" not in name or Path(name).is_absolute() or name[1:2] == ":":
            return matches
        return [file for file in matches if file.parent == path.parent]

    def only(self, name: str) -> Path:
        files, name = self.find(name), shorten(name, 100)
        if not files:
            raise Unreadable(Message("unreadable.not_found", name=name, folder=str(self.folder)))
        if len(files) > 1:
            raise Unreadable(
                Message("unreadable.found_twice", name=name, one=str(files[0]), other=str(files[1]))
            )
        return files[0]
