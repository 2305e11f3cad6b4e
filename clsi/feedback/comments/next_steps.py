"""What to try next: a place that could be better, or else a technique that the essay has a use for."""

import re
from collections.abc import Iterator

from clsi.feedback.comments import format_1
from clsi.feedback.comments.habits import crutch, long_paragraph
from clsi.feedback.comments.revision import NOTICE, closing_wish, is_addressed
from clsi.feedback.comments.voice import Said, Voice

_DEGREE = "(?:很|非常|十分|特别|无比)"
_TOLD = re.compile(f"{_DEGREE}(?:高兴|开心|难过|伤心|生气|紧张|激动|害怕|感动|兴奋|着急|失望)(?=[，。！])")
_VAGUE = re.compile(f"{_DEGREE}(?:美丽?|漂亮|好看|好吃|好玩|有趣|有意思|可爱|热闹)(?=[。！])")
_NOT_SO = re.compile('[不没会要想你您祝"]|如果|一定|应该|希望|听说')
_NO_SOURCE = re.compile('(?:有人|名人|哲人|伟人)(?:曾经?说过?|说过)(?=：?")')
_MANY_DE = re.compile(r"的(?<![目真似有]的)\w{1,5}的\w{1,5}的(?!确)\w")
_LONGEST_CLAUSE = 30  # characters, to be quoted
_STORY = re.compile("那一?[天次刻时年]|有一[天次]|记得|突然|这时|小时候")
_I = re.compile("我(?![们国辈等]|认为|觉得|想|相信|的演讲)")
_ARGUMENT = re.compile("我们[应要]|应[当该]|因此|所以|可见|我认为|总之|才能|只有|让我们")
_CLAIM = re.compile("我们[也都]?[不更]?[应要]|应[当该]|可见|我认为|总之|总的来说")
_OBJECTION = re.compile("有人.?[说认会觉]|有[些的]人|人发?问|诚然|固然|或许|也许|当然|反对|反观|相反")
_TALK = re.compile("告诉|问我|[对跟]我说|[他她妈爸师着]说")
_COMPARISON = re.compile("[像似般]|仿佛|如(?![果今此何])|比作|好比")
_FEWEST_I, _FEWEST_ARGUING = 6, 2  # times that an essay says 我 to be a story, or a word of argument to argue
# An example from the writer's life is there already, or the subject is too grave for one.
_NEAR_HOME = re.compile("我们[一的]?家|同学|老师|身边|妈妈|爸爸|[战烈屠]")
_HEARING = re.compile("[声响听]")
_FILLERS = ("十分", "非常", "真的", "然后", "但是", "可是", "所以", "于是", "似乎", "仿佛", "好像", "突然")
_MANY_FILLERS = 4
_ADDRESS = 80  # characters in which a speech says that it is one
_FULL_PARAGRAPH = 270  # characters
_SHORT = 250  # characters of an essay
_NOTE = 120  # characters; a shorter text has no room for a new pattern
_ADDRESSED = 3  # times that a note says 你
_OFTEN = 6  # times that a learner writes 很

# A pattern to try: the word that shows a use for it, and what would show that the learner knows it.
_STEPS_UP = {
    "contrast": (re.compile("(?<=，)(?:可是|但是|不过)"), re.compile("虽然|尽管")),
    "addition": (re.compile("(?<=，)(?:而且|还有)"), re.compile("不但|不仅|不只")),
    "sequence": (re.compile("然后(?=.*然后)"), re.compile("先(?!生)|接着")),
    "cause": (re.compile("所以(?=.*所以)"), re.compile("因此|由于|于是")),
}
_TO_LEARN = {"contrast": _STEPS_UP["contrast"][1], "condition": re.compile("如果|要是|的话")}


def for_pupils(voice: Voice, mending: bool) -> Iterator[Said]:
    """The most particular first. Milder habits serve only a comment that is `mending` nothing else."""
    prose, text = voice.prose, voice.prose.text
    if source := _NO_SOURCE.search(text):
        yield voice.say("comment.try_source", quote=prose.quote(*source.span()))
    yield from closing_wish(voice)
    selves = len(_I.findall(text))
    tells = selves >= _FEWEST_I and _STORY.search(text) and "演讲" not in text[:_ADDRESS]
    claims = _CLAIM.findall(text)
    in_passing = claims in (["应该"], ["可见"]) and not voice.is_format_1  # a story may say one once
    argues = not tells and claims and not in_passing and len(_ARGUMENT.findall(text)) >= _FEWEST_ARGUING
    if selves >= _FEWEST_I:
        yield from _unshown(voice, _TOLD, "comment.try_showing")
    yield from _unshown(voice, _VAGUE, "comment.try_detail")
    for match in voice.sound(_MANY_DE):
        start, end = prose.clause(*match.span())
        if end - start <= _LONGEST_CLAUSE and "、" not in text[start:end]:
            yield voice.say("comment.try_fewer_de", quote=prose.quote(start, end))
            break
    if argues:
        if '"' not in text:
            yield voice.say("comment.try_quotation")
        if not _OBJECTION.search(text) and not is_addressed(prose):
            yield voice.say("comment.try_objection")
        if not selves and not _NEAR_HOME.search(text):
            yield voice.say("comment.try_own_life")
    elif tells:
        if '："' not in text and '。"' not in text and _TALK.search(text):
            yield voice.say("comment.try_dialogue")
        if not _COMPARISON.search(text):
            yield voice.say("comment.try_simile")
    yield from _more(voice)
    if not mending:
        yield from crutch(voice, _FILLERS, _MANY_FILLERS)
        yield from long_paragraph(voice, _FULL_PARAGRAPH)
        if argues and "？" not in text:
            yield voice.say("comment.try_question")
        if tells and not _HEARING.search(text):
            yield voice.say("comment.try_sounds")


def for_learners(voice: Voice) -> Iterator[Said]:
    """The most particular first."""
    prose = voice.prose
    yield from _unshown(voice, _VAGUE, "comment.try_detail")
    if (times := prose.text.count("很")) >= _OFTEN:
        yield voice.say("comment.try_degrees", times=times)
    yield from closing_wish(voice)
    to_learn = dict(_TO_LEARN) if prose.han >= _NOTE else {}
    for name, (use, known) in _STEPS_UP.items():
        if not known.search(prose.text) and (match := use.search(prose.text)):
            to_learn.pop(name, None)
            yield voice.say(f"comment.try_{name}", word=prose.quote(*match.span()))
    yield from _more(voice)
    yield from (
        voice.say(f"comment.learn_{name}") for name, known in to_learn.items() if not known.search(prose.text)
    )


def _more(voice: Voice) -> Iterator[Said]:
    """A note to somebody is as long as it needs to be."""
    text = voice.prose.text
    note = (
        is_addressed(voice.prose)
        or text.count("你") + text.count("您") >= _ADDRESSED
        or (format_1.NOTICE if voice.is_format_1 else NOTICE).search(text)
    )
    if voice.prose.han < _SHORT and not note:
        yield voice.say("comment.try_expanding", length=round(voice.prose.han, -1))


def _unshown(voice: Voice, pattern: re.Pattern[str], key: str) -> Iterator[Said]:
    """The first place that names a feeling or a quality as a fact, and leaves it at that."""
    prose = voice.prose
    for match in voice.sound(pattern):
        start = prose.clause(*match.span())[0]
        if start < match.start() and not _NOT_SO.search(prose.text, start, match.end()):
            yield voice.say(key, quote=prose.quote(*match.span()))
            return
