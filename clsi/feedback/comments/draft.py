"""A comment from what was found in an essay."""

from collections.abc import Sequence

from clsi.feedback.praise.choice import unspoiled
from clsi.feedback.results import Edit, Praise, Vocabulary
from clsi.files.essays import Essay
from clsi.messages import Message


def draft_comment(
    essay: str | Essay, edits: Sequence[Edit], praise: Sequence[Praise], vocabulary: Vocabulary | None = None
) -> Message | None:
    """The same arguments give the same comment. None if there is nothing to say."""
    text = essay if isinstance(essay, str) else essay.text
    said = [
        Message("comment.good", quote=text[one.start : one.end]) for one in unspoiled(text, praise, edits)[:1]
    ]
    said += [Message("comment.mend", reason=edit.message) for edit in edits if edit.confidence >= 0.8][:2]
    if not said:
        return None
    return Message(
        "common.translated", zh="".join(s.to("zh") for s in said), en=" ".join(s.to("en") for s in said)
    )
