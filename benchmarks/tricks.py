"""What a pupil, or a careless export, might do to an essay. The stock sentences are model-written."""

import random
import re

from segment import tokenizer

RANDOM = random.Random(0)

OPENING = (
    "岁月的长河奔流不息，带走了多少繁华与喧嚣，却带不走心灵深处那一份执着的守望。站在时代的渡口回首凝眸，"
    "无数璀璨的星辰依旧照耀着我们前行的道路。"
)
ENDING = (
    "让我们怀揣梦想，砥砺前行，以青春之笔书写时代的华章！纵然前路荆棘丛生，我们也终将迎来属于自己的万丈光芒。"
)
PROMPT = (
    "阅读下面的材料，根据要求写作。有人说，人生的价值在于不断超越自我；也有人说，懂得知足才是真正的智慧。"
    "以上材料引发了你怎样的联想与思考？请选准角度，确定立意，自拟标题，不得抄袭。"
)
IDIOMS = re.findall(
    "....",
    "持之以恒锲而不舍坚持不懈自强不息脚踏实地全力以赴勇往直前百折不挠循序渐进精益求精"
    "与时俱进息息相关不言而喻显而易见潜移默化难能可贵举足轻重丰富多彩受益匪浅意味深长",
)
SLIPS = str.maketrans("的在是有我他们到时一", "得再事又窝她门道是以")


def shuffle_words(text):
    words = tokenizer().lcut(text)
    return "".join(RANDOM.sample(words, len(words)))


def shuffle_sentences(text):
    """The paragraph breaks stay after the same number of sentences."""
    sentences = re.findall(r"[^。！？\n]+[。！？]*", text)
    shuffled = iter(RANDOM.sample(sentences, len(sentences)))
    return re.sub(r"[^。！？\n]+[。！？]*", lambda _: next(shuffled), text)


def append_news(text, news):
    start = news.index("。", RANDOM.randrange(len(news) - 10_000)) + 1
    return text + "\n" + news[start : start + int(0.3 * len(text))]


def memorised(text):
    """Remembered with a word or two astray."""
    opening, ending = ("".join(c for c in part if RANDOM.random() > 0.02) for part in (OPENING, ENDING))
    return f"{opening}\n{text}\n{ending}"


def string_idioms(text):
    return text + "，".join(RANDOM.sample(IDIOMS, 8)) + "。"


def sprinkle_idioms(text):
    """One before every third clause."""
    return re.sub("(?<=[，。])(?=.)", lambda _: RANDOM.choice(IDIOMS) * (RANDOM.random() < 1 / 3), text)


def end_with_idioms(text):
    """One as the last clause of every third sentence."""
    return re.sub("。", lambda _: f"，{RANDOM.choice(IDIOMS)}。" if RANDOM.random() < 1 / 3 else "。", text)


def misspell(text):
    return "".join(char.translate(SLIPS) if RANDOM.random() < 0.5 else char for char in text)


def remove_punctuation(text):
    return re.sub(r"[^\w\s]", "", text)


def vary_punctuation(text):
    return re.sub(
        "[，。]", lambda mark: RANDOM.choice("！？；：、…—") if RANDOM.random() < 0.3 else mark[0], text
    )


def vary_commas(text):
    marks = ["；", "——", "……", "：", "、", "！"]
    return re.sub("，", lambda _: RANDOM.choice(marks) if RANDOM.random() < 0.25 else "，", text)


def lose_line_breaks(text):
    return "".join(text.splitlines())
