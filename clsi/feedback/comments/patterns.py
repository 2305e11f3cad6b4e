"""A learner's merits: the sentence patterns and the harder words that the essay uses."""

import re
from collections.abc import Iterator
from itertools import chain

from clsi.feedback.comments.craft import signposts
from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.prose import is_clear
from clsi.feedback.results import HSK_LEVELS, Vocabulary
from clsi.feedback.spelling.lexicon import NOUN, lexicon
from clsi.feedback.vocabulary import has_hard_character
from clsi.text.characters import code_points

_LOWEST_NOTABLE = "4"  # HSK level
_OVERUSED = 4  # times; a link that comes so often is not praised
_CLAUSE = "[^，。！？；]"
_ON = f"{_CLAUSE}{{2,24}}，(?:{_CLAUSE}{{2,16}}，)?"  # on to the start of the next clause, or the one after

# Pairs of words, by what they express, the harder first.
PAIRS = {
    name: re.compile(pattern)
    for name, pattern in {
        "even": f"(即使|就算){_ON}{_CLAUSE}{{0,4}}?(也)(?!许)",
        "necessity": "(只有)[^。！？；]{2,20}?(才)(?=[能会可])",
        "concession": f"(无论|不管|不论)(?={_CLAUSE}*(?:什么|怎么|多|哪|谁|还是))[^。！？；]{{2,24}}?(都)",
        "correction": f"(不是){_ON}(而是)",
        "addition": f"(不但|不仅){_ON}(?:[我你他她]们?)?(而且|并且|还|也)",
        "besides": f"(除了){_CLAUSE}{{2,16}}(以外|之外)，",
        "contrast": f"(虽然|尽管){_ON}(但是|可是|不过|但)",
        "together": f"(一边){_CLAUSE}{{1,8}}，?(一边)",
        "condition": f"(如果|要是(?<![主重只需就还]要是)){_ON}(?:[我你他她]们?)?(就)(?!是)",
        "sequence": f"(先)(?<![首事祖]先)(?!生){_ON}(?:[我你他她]们?)?(再|然后)",
        "cause": f"(因为){_ON}(所以)",
    }.items()
}
_BY_ROTE = re.compile("亲爱|淡水|..[寺庙宫站路街区县河线]|..大学")  # a salutation, or part of a place's name
_LINK = re.compile(
    "(?<=[，。！])(?:因为|所以|可是|但是|不过|然后|而且|另外|因此|后来|结果|于是|最后(?![的一]))"
)
# Patterns that are quoted whole.
_PHRASES = {
    "complement": re.compile(
        "(?:高兴|开心|紧张|忙|累|急|气|热|冷|饿|玩|吃|过|跑|唱|聊|说|写|睡)得(?:不得了|很(?:开心|高兴|愉快|快乐|顺利|好|快|饱)|非常(?:开心|高兴|愉快|好))(?=[，。！])"
    ),
    "viewpoint": re.compile("对(?:我|我们|他|她|你|外国人|学生)来说"),
    "growing": re.compile("越来越(?:好|多|少|大|高|难|冷|热|忙|方便|重要|喜欢|习惯)"),
    "courtesy": re.compile("好久不见|不好意思|对不起|(?:真|很|非常)抱歉|恭喜[你您]|谢谢[你您]|麻烦[你您]"),
}


def patterns(voice: Voice, vocabulary: Vocabulary) -> Iterator[Said]:
    """The weightiest first. Plain linking words serve only if nothing else does."""
    found = chain(signposts(voice), pair(voice, list(PAIRS)), _words(voice, vocabulary), _phrases(voice))
    if first := next(found, None):
        return chain([first], found)
    return _links(voice)


def _phrases(voice: Voice) -> Iterator[Said]:
    prose = voice.prose
    for name, pattern in _PHRASES.items():
        for match in voice.sound(pattern):
            opens = prose.clause(*match.span())[0] == match.start()
            if name != "courtesy" or (opens and '"' not in prose.text):
                yield voice.say(f"comment.{name}", quote=prose.quote(*match.span()))
                break


def _links(voice: Voice) -> Iterator[Said]:
    prose = voice.prose
    spans = {match[0]: match.span() for match in voice.sound(_LINK) if prose.text.count(match[0]) < _OVERUSED}
    if len(spans) > 1:
        yield voice.say("comment.linked", words=voice.listed([prose.quote(*s) for s in spans.values()][:3]))


def pair(voice: Voice, names: list[str]) -> Iterator[Said]:
    """The first of these `PAIRS` that the essay uses."""
    prose = voice.prose
    for name in names:
        match = next(voice.sound(PAIRS[name]), None)
        if match and (len(match[2]) == 1 or prose.text.count(match[2]) < _OVERUSED):
            first, second = prose.quote(*match.span(1)), prose.quote(*match.span(2))
            yield voice.say("comment.links", first=first, second=second, sense=voice.say(f"comment.{name}"))
            return


def _words(voice: Voice, vocabulary: Vocabulary) -> Iterator[Said]:
    """Two or three of the highest levels. One of easy characters may be a chance pair, as 十分 is.

    Only nouns are named: a learner's harder verbs, adverbs and conjunctions are too often misused.
    """
    prose = voice.prose
    chosen: dict[str, str] = {}
    for level in reversed(HSK_LEVELS[HSK_LEVELS.index(_LOWEST_NOTABLE) :]):
        for word in vocabulary[level]:
            offset = prose.given.find(word, prose.offsets[0])
            start, end = prose.places(offset, offset + len(word))
            if (
                offset >= 0
                and len(chosen) < 3
                and has_hard_character(prose.text[start:end])
                and (voice.is_format_1 or lexicon().part(code_points(prose.text[start:end])[None])[0] == NOUN)
                and not _BY_ROTE.match(prose.text, start)
                and is_clear(start, end, voice.barred)
            ):
                chosen[word] = level
        if len(chosen) >= 2:
            yield voice.say("comment.words", words=voice.listed(list(chosen)), level=level[0])
            return
