"""A comment from what was found in an essay: what is good, what to mend, and a next step."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from clsi.feedback.comments import format_1
from clsi.feedback.comments.craft import crafts
from clsi.feedback.comments.habits import habits, repeats
from clsi.feedback.comments.mending import Mend, mends
from clsi.feedback.comments.merits import merits
from clsi.feedback.comments.next_steps import for_learners, for_pupils
from clsi.feedback.comments.patterns import pair, patterns
from clsi.feedback.comments.revision import closing_wish, is_addressed, second_looks
from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.praise.candidates import bars_praise
from clsi.feedback.prose import UNQUOTABLE, Prose, is_clear
from clsi.feedback.results import Edit, Praise, Vocabulary
from clsi.messages import Message

FEWEST = 10  # Chinese characters, for there to be a comment
BRIEF = 50  # with fewer, the next step is to write more
_SLIPS = ("character", "slip", "quotes", "punctuation")
_HABIT = 3  # slips of one kind
_PUPILS_PAIRS = ["even", "necessity", "correction", "addition"]  # the others are no feat for a native writer


def draft_comment(
    prose: Prose,
    edits: Sequence[Edit],
    praise: Sequence[Praise],
    vocabulary: Vocabulary | None = None,
    doubtful: Sequence[Edit] = (),
    is_format_1: bool = False,
) -> Message | None:
    """The same arguments give the same comment. A `vocabulary` makes it one for a learner.

    Nothing is praised in a sentence that has one of the `edits`, or a `doubtful` one.
    """
    if prose.han < max(FEWEST, prose.letters):
        return None
    faulty = prose.faulty([*edits, *filter(bars_praise, doubtful)])
    places = {one: prose.places(one.start, one.end) for one in praise}
    places = {one: span for one, span in places.items() if span[0] < span[1] and is_clear(*span, faulty)}
    voice = Voice(prose, faulty, list(places.values()), is_format_1)

    faults = (mend for mend in chain(repeats(voice), mends(voice, edits)) if _is_quotable(mend.said))
    to_mend = list(islice(faults, 2)) or list(
        islice((one for one in habits(voice) if _is_quotable(one.said)), 1)
    )
    good = list(islice(filter(_is_quotable, merits(voice, places)), 1 if len(to_mend) == 2 else 2))
    lesser = filter(_is_quotable, _lesser(voice, vocabulary))
    good += islice(lesser, max(2 - len(to_mend), 1, len(good)) - len(good))
    if is_format_1 and not good and faulty:
        lenient = format_1.lenient_voice(prose, edits)
        good += islice(chain(_lesser(lenient, vocabulary), format_1.any_idioms(lenient)), 1)

    said = good + [mend.said for mend in to_mend[:1]]
    said += [voice.say("comment.also", sentence=mend.said) for mend in to_mend[1:]]
    steps = filter(_is_quotable, _steps(voice, to_mend, edits, vocabulary is not None))
    said += islice(chain(steps, format_1.longest_paragraph(voice) if is_format_1 else ()), 1)
    if len(said) < 3:
        said += islice((step for step in steps if step.zh[0] != said[-1].zh[0]), 1)
    said[len(good) : len(good)] = islice(lesser, max(3 - len(said), 0))
    said = said or [voice.say("comment.try_reading")]
    zh, en = zip(*said, strict=True)
    return Message("common.translated", zh="".join(zh), en=" ".join(s[0].upper() + s[1:] for s in en))


def _is_quotable(said: Said) -> bool:
    return UNQUOTABLE not in said.zh


def _lesser(voice: Voice, vocabulary: Vocabulary | None) -> Iterator[Said]:
    if vocabulary is None:
        return chain(crafts(voice), pair(voice, _PUPILS_PAIRS))
    return patterns(voice, vocabulary)


def _steps(voice: Voice, to_mend: list[Mend], edits: Sequence[Edit], learner: bool) -> Iterator[Said]:
    """The best first. A slip or two of the pen calls for no drill, if there is anything new to try."""
    practice = [voice.say(f"comment.practise_{mend.topic}") for mend in to_mend[:1]]
    if voice.prose.han < BRIEF:
        yield from practice or (
            closing_wish(voice) if is_addressed(voice.prose) else [voice.say("comment.try_more")]
        )
        return
    new = for_learners(voice) if learner else for_pupils(voice, bool(to_mend))
    new = chain(new, second_looks(voice, edits, [mend.topic for mend in to_mend]))
    slips = to_mend and to_mend[0].topic in _SLIPS and to_mend[0].times < _HABIT
    yield from chain(new, practice) if slips else chain(practice, new)
