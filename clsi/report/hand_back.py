"""A file for each pupil, and one of them all: Word for typed essays, and PDF for handwritten ones."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.documents.hand_back_seal import SUFFIXES, class_file_name, is_handed_back, sealed
from clsi.files.notices import listed
from clsi.files.outputs import kinds
from clsi.files.outputs.guard import check_output_folder
from clsi.files.rosters.reading import Roll
from clsi.files.source import Source
from clsi.marking.script import Script
from clsi.messages import Message, render, report_language
from clsi.progress import progress
from clsi.report.names import pupil_names
from clsi.report.word import Copy, word_file
from clsi.scales.scale import Scale
from clsi.storage.atomic import atomic_write, unwritable

logger = logging.getLogger(__name__)

MAX_COPIES = 2_000
_LONGEST_STEM = 60  # characters, of up to four bytes
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)")  # to Windows


def hand_back_files(
    scripts: Iterable[Script], scale: Scale | None = None, lang: str = "zh", full_mark: float | None = None
) -> Iterator[tuple[str, bytes]]:
    """The name and the content of each file, with those of them all last. A script with no text has none."""
    for name, copies in _files(scripts, lang).items():
        is_whole = name == class_file_name(lang, Path(name).suffix)
        title, write = Path(name).stem if is_whole else copies[0].name, word_file
        if name.endswith(".pdf"):
            from clsi.report.marked_pages import pdf_file as write
        yield name, sealed(write(title, copies, scale, lang, full_mark))


def check_hand_back(folder: Path, roll: Roll, inputs: Sequence[Path]) -> Roll:
    """Refuse, before the long work, what `write_hand_back` would. The essays are read, and given back."""
    essays, lang = list(roll.essays), report_language()
    check_output_folder(folder, _files(map(Script, essays), lang), kinds.HAND_BACK, inputs)
    return roll._replace(essays=essays)


def write_hand_back(
    folder: Path,
    scripts: Sequence[Script],
    scale: Scale | None = None,
    lang: str = "zh",
    full_mark: float | None = None,
) -> None:
    """Nothing is written if any file is in the way, other than an earlier one that nobody has edited."""
    names = _files(scripts, lang)
    check_output_folder(folder, names, kinds.HAND_BACK, ())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    files = hand_back_files(scripts, scale, lang, full_mark)
    for name, content in progress(files, Message("hand_back.writing"), len(names)):
        with atomic_write(folder / name) as file:
            file.write(content)
    logger.info(
        Message("hand_back.written", count=sum(bool(one.text.strip()) for one in scripts), folder=folder)
    )
    written = set(map(_name_key, names))
    others = (path for path in sorted(folder.glob("*.*")) if _name_key(path.name) not in written)
    withheld = [script for script in scripts if script.estimate and script.pupils_mark is None]
    for key, found in {
        "no_text": [script.label for script in scripts if not script.text.strip()],
        "flagged": [script.label for script in withheld if script.assessment.beats_guess],
        "unearned": [script.label for script in withheld if not script.assessment.beats_guess],
        "earlier": [path.name for path in others if is_handed_back(Source(path))],
    }.items():
        if found:
            logger.warning(Message(f"hand_back.{key}", names=listed(found), folder=folder))


def _copies(scripts: Iterable[Script], lang: str) -> list[Copy]:
    written = [script for script in scripts if script.text.strip()]
    if not written:
        raise ClsiError(Message("hand_back.nothing"))
    if len(written) > MAX_COPIES:
        raise ClsiError(Message("hand_back.too_many", count=len(written), most=MAX_COPIES))
    unnamed = render(lang, "hand_back.unnamed", {})
    return [
        Copy(name.strip("-") or unnamed, e)
        for name, e in zip(pupil_names([one.essay for one in written]), written, strict=True)
    ]


def _files(scripts: Iterable[Script], lang: str) -> dict[str, list[Copy]]:
    """What goes into each. Any system allows their names, which differ even where case does not count."""
    files, wholes = {}, defaultdict(list)
    taken = {_name_key(class_file_name(lang, suffix)) for suffix in SUFFIXES}
    for copy in _copies(scripts, lang):
        suffix = ".pdf" if copy.script.essay.pages else ".docx"
        seen = "".join(c for c in copy.name if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
        stem = re.sub(r'[<>:"/\\|?*]', "_", seen).lstrip(". ~$-")[:_LONGEST_STEM].rstrip(". ") or "_"
        stem = f"_{stem}" if _DEVICE.match(stem) else stem
        name, number = f"{stem}{suffix}", 1
        while _name_key(name) in taken:
            number += 1
            name = f"{stem} ({number}){suffix}"
        taken.add(_name_key(name))
        files[name] = [copy]
        wholes[class_file_name(lang, suffix)].append(copy)
    return files | wholes


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
