"""A Word file for each pupil, and one of them all."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.documents.hand_back_seal import class_file_name, is_handed_back, sealed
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
    """The name and the content of each file, with that of them all last. A script with no text has none."""
    copies = _copies(scripts, lang)
    *own, whole = _file_names(copies, lang)
    for name, copy in zip(own, copies, strict=True):
        yield name, sealed(word_file(copy.name, [copy], scale, lang, full_mark))
    yield whole, sealed(word_file(Path(whole).stem, copies, scale, lang, full_mark))


def check_hand_back(folder: Path, roll: Roll, inputs: Sequence[Path]) -> Roll:
    """Refuse, before the long work, what `write_hand_back` would. The essays are read, and given back."""
    essays, lang = list(roll.essays), report_language()
    check_output_folder(
        folder, _file_names(_copies(map(Script, essays), lang), lang), kinds.HAND_BACK, inputs
    )
    return roll._replace(essays=essays)


def write_hand_back(
    folder: Path,
    scripts: Sequence[Script],
    scale: Scale | None = None,
    lang: str = "zh",
    full_mark: float | None = None,
) -> None:
    """Nothing is written if any file is in the way, other than an earlier one that nobody has edited."""
    names = _file_names(_copies(scripts, lang), lang)
    check_output_folder(folder, names, kinds.HAND_BACK, ())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    files = hand_back_files(scripts, scale, lang, full_mark)
    for name, content in progress(files, Message("hand_back.writing"), len(names)):
        with atomic_write(folder / name) as file:
            file.write(content)
    logger.info(Message("hand_back.written", count=len(names) - 1, folder=folder))
    written = set(map(_name_key, names))
    others = (path for path in sorted(folder.glob("*.docx")) if _name_key(path.name) not in written)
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


def _file_names(copies: list[Copy], lang: str) -> list[str]:
    """Names that any system allows, and that differ even where case does not count."""
    names, taken = [], {_name_key(class_file_name(lang))}
    for copy in copies:
        seen = "".join(c for c in copy.name if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
        stem = re.sub(r'[<>:"/\\|?*]', "_", seen).lstrip(". ~$-")[:_LONGEST_STEM].rstrip(". ") or "_"
        stem = f"_{stem}" if _DEVICE.match(stem) else stem
        name, number = f"{stem}.docx", 1
        while _name_key(name) in taken:
            number += 1
            name = f"{stem} ({number}).docx"
        taken.add(_name_key(name))
        names.append(name)
    return [*names, class_file_name(lang)]


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
