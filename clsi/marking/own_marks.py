"""The teacher's marks, where no model says what their scale is."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

from clsi.errors import ClsiError
from clsi.files.essays.teachers_mark import MarkReader
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.scales.scale import Scale

_log = logging.getLogger(__name__)


def with_own_marks(
    scripts: Sequence[Script], column: str | None, full_mark: float | None = None
) -> tuple[Sequence[Script], Scale | None]:
    """With her marks, if the essays' table or the roster has them, and their scale if they are grades."""
    reader, marked = MarkReader.for_essays((script.essay for script in scripts), column), []
    if full_mark and not reader.grades:
        reader = reader._replace(limits=(0, full_mark))
    if not any((reader.cell(script.essay) or "").strip() for script in scripts):
        return scripts, None
    for script in scripts:
        try:
            marked.append(replace(script, mark=reader(script.essay)))
        except ClsiError as error:
            _log.warning(Message("own_marks.refused", place=script.essay.place, why=error.args[0]))
            marked.append(replace(script, mark=math.nan))
    if any(script.is_marked for script in marked):
        _log.info(Message("hand_back.own_marks"))
    return marked, Scale.of_grades(reader.grades) if reader.grades else None
