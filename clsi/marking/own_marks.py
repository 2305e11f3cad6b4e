"""The teacher's marks, where no model says what their scale is."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from clsi.errors import ClsiError
from clsi.files.essays.teachers_mark import own_mark
from clsi.files.tables.mark_cells import parse_marks
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.scales.scale import Scale

_log = logging.getLogger(__name__)


def with_own_marks(scripts: Sequence[Script], column: str | None) -> tuple[Sequence[Script], Scale | None]:
    """With her marks, if the essays' table or the roster has them, and their scale if they are grades."""
    cells = [own_mark(script.essay.cells, column, "", ()) or "" for script in scripts]
    if not any(map(str.strip, cells)):
        return scripts, None
    try:
        values, grades = parse_marks(cells, None, [script.label for script in scripts])
    except ClsiError as error:
        _log.warning(Message("hand_back.no_marks", cause=error.args[0]))
        return scripts, None
    _log.info(Message("hand_back.own_marks"))
    marked = [replace(script, mark=mark) for script, mark in zip(scripts, values.tolist(), strict=True)]
    return marked, Scale.of_grades(grades) if grades else None
