"""What every finder is given."""

from collections.abc import Sequence
from typing import NamedTuple

from clsi.encoders.characters import Reading
from clsi.feedback.spelling.guards import Survey
from clsi.files.essays.essay import Essay


class TextBatch(NamedTuple):
    surveyed: Survey  # the working copy, decoded
    given: Sequence[str]  # as typed, with blanks for what is not the writer's own
    reading: Reading | None = None  # the encoder's
    essays: Sequence[str | Essay] = ()  # as they were handed in
