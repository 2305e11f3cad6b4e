"""Lesser merits: ways of writing that an essay's own words show.

They quote a few words and never a sentence, since only praise is known to be the writer's own.
"""

import re
from collections.abc import Iterator

from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.prose import is_clear

_SIGNPOSTS = re.compile(
    r"(?<!\w)(首先).{8,400}?(?<!\w)(其次|然后|接着|再来).{8,400}?(?<!\w)(最后)(?![一的])"
    r"|(?<!\w)(第一)，.{8,400}?(第二)，|(其一)，.{8,400}?(其二)，"
    r"|(?<!\w)(一)、.{8,400}?(?<!\w)(二)、.{8,400}?(?<!\w)(三)、|(?<!另)(一方面).{6,200}?(另一方面)"
)
_DOUBLED = re.compile(
    "金灿灿|黄澄澄|红彤彤|红扑扑|绿油油|白茫茫|白花花|黑漆漆|黑乎乎|灰蒙蒙|亮晶晶|水灵灵|水汪汪|湿漉漉"
    "|湿淋淋|毛茸茸|胖乎乎|胖嘟嘟|圆滚滚|圆溜溜|软绵绵|沉甸甸|热腾腾|热乎乎|暖洋洋|暖烘烘|冷冰冰|冷飕飕"
    "|香喷喷|甜滋滋|甜丝丝|火辣辣|光秃秃|空荡荡|空落落|静悄悄|孤零零|慢悠悠|急匆匆|笑眯眯|笑盈盈|笑嘻嘻"
    "|乐呵呵|兴冲冲|气冲冲|懒洋洋|皱巴巴|脏兮兮|乱糟糟|硬邦邦|阴沉沉|直挺挺|眼巴巴|密密麻麻|星星点点|歪歪扭扭"
    "|摇摇晃晃|蹦蹦跳跳|颤颤巍巍"
)
_SOUNDS = re.compile(
    "哗啦啦?|哗哗|淅淅沥沥|叽叽喳喳|滴滴答答|噼里啪啦|轰隆隆?|扑通|咔嚓|哐当|叮铃铃|沙沙|怦怦|咕噜咕噜|嘎吱|潺潺|叮叮当当"
)
_COLOURS = re.compile("金黄|碧绿|翠绿|嫩绿|墨绿|雪白|洁白|火红|粉红|鲜红|蔚蓝|湛蓝|乌黑|淡黄|淡紫|银白")
_DICTION = re.compile(
    "余晖|晨曦|暮色|苍穹|涟漪|斑驳|朦胧|氤氲|璀璨|皎洁|静谧|深邃|澄澈|葱茏|婆娑|摇曳|荡漾|弥漫|萦绕|蜿蜒|绽放|凋零|浸润"
    "|凛冽|和煦|绚烂|巍峨|浩瀚|馥郁|晶莹|蹒跚|佝偻|憔悴|黝黑|哽咽|呢喃|凝望|凝视|端详|摩挲|依偎|伫立|徘徊|徜徉|蜷缩"
    "|惬意|惆怅|忐忑|愧疚|眷恋|憧憬|酸涩|彷徨|懵懂|镌刻|铭记|砥砺|磨砺|蜕变|沉淀|积淀|诠释|彰显|熏陶|汲取|摒弃|秉持"
    "|铸就|桎梏|羁绊|喧嚣|豁达|坚毅|赤诚|真谛|底蕴|抉择|慰藉|呵护|捍卫|领略|沉浸|驻足|瞥见|嗫嚅|簇拥"
)
_DIALOGUE = re.compile('[说问道答]："[^"]{0,40}[你吗呢吧啊呀啦了！？]')
_ACTIONS = re.compile(
    "[拽攥蹲眯瞪瞥捧搂扛拎挪蹿捂揉搓抿咧踮掏捏擦扑扶拧撅掀搀掰蜷跺趴捡递挤爬牵按托拍咬](?:着|住|起(?!来)|下(?!来)|了(?=[一几])|[到上出进](?![来去]))"
)
_BODY = re.compile(
    "鼻[子头尖]一酸|眼[眶圈]一?[红热湿]了?|[手腿声音].{0,3}发[抖软颤]|(?:胸口|头皮)发麻|手心.{0,3}汗|脸.{0,2}发烫|喉咙.{0,2}发[涩紧]|嗓子眼"
)
# By catalogue key: the words, and how many different ones make a merit.
_DESCRIPTIONS = {
    "body": (_BODY, 1),
    "actions": (_ACTIONS, 2),
    "doubled": (_DOUBLED, 1),
    "sounds": (_SOUNDS, 1),
    "colours": (_COLOURS, 2),
    "diction": (_DICTION, 2),
}
_SPEECH = re.compile('："')
_MANNER_OF_SPEECH = re.compile(
    "(?:微?笑着|哭着|[轻低柔大小]声地?"
    "|(?:温柔|温和|严肃|亲切|平静|焦急|着急|兴奋|激动|得意|坚定|无奈|生气|耐心|关切|好奇|疑惑|不解|自豪|认真)地)"
    '(?:[对跟向]我们?)?[说问喊]道?(?=：")'
)
_RHETORICAL = re.compile("(难道|何尝|岂不|怎能|不正是)[^。！？]{3,30}？")
_OPENING_QUESTION = re.compile('[^"]{0,60}?(为什么|什么|如何|怎样|怎么)[^。！"]{0,20}？')
_EXAMPLE = re.compile("(?:例如|比如|举个(?=例子))(?<![一-鿿]..)(?:说|例子)?")
_WORDS = re.compile("[一-鿿]{5,12}(?![一-鿿])")
_ONE_LINE_IN = 400  # characters; a longer essay needs more lines to be said to have dialogue
_SIGNPOSTS_WITHIN = 2000  # characters
_LONGEST_FRAME = 150  # characters of a first or last paragraph, for an echo to be heard
_TOPIC_WORDS = re.compile("(?![我他她它]的|[我他她]们?[在是就也还]|在)[一-鿿]{3,8}")


def crafts(voice: Voice) -> Iterator[Said]:
    """For a native writer, the weightiest first."""
    for find in (
        signposts,
        _topic_sentences,
        _echo,
        _description,
        _speech,
        _questions,
        _example,
        _dialogue,
    ):
        yield from find(voice)


def signposts(voice: Voice) -> Iterator[Said]:
    text = voice.prose.text
    if any(word in text for word in ("首先", "第一，", "其一", "二、", "一方面")) and (
        match := _SIGNPOSTS.search(text, 0, _SIGNPOSTS_WITHIN)
    ):
        spans = [span for span in match.regs[1:] if span[0] >= 0]
        yield voice.say("comment.signposts", words=voice.listed([voice.prose.quote(*s) for s in spans]))


def _topic_sentences(voice: Voice) -> Iterator[Said]:
    """Three paragraphs in a row that begin with the same words."""
    prose, starts = voice.prose, voice.prose.paragraphs[:-1]
    for first, second, third in zip(starts, starts[1:], starts[2:], strict=False):
        words = _TOPIC_WORDS.match(prose.text, first)
        for length in range(len(words[0]) if words else 0, 2, -1):
            head = prose.text[first : first + length]
            if prose.text.startswith(head, second) and prose.text.startswith(head, third):
                yield voice.say("comment.topic_sentences", quote=prose.quote(first, first + length))
                return


def _echo(voice: Voice) -> Iterator[Said]:
    """The title, or a clause of the first paragraph, that returns in the last one and not before."""
    prose, bounds = voice.prose, voice.prose.paragraphs
    if len(bounds) <= 3 or bounds[-1] - bounds[-2] > _LONGEST_FRAME:
        return
    for clause in _WORDS.finditer(prose.text, 0, min(bounds[1], _LONGEST_FRAME)):
        whole = prose.clause(*clause.span()) == clause.span()
        if (
            whole
            and prose.text.find(clause[0], clause.end()) >= bounds[-2]
            and is_clear(*clause.span(), voice.barred)
        ):
            yield voice.say("comment.echo", quote=prose.quote(*clause.span()))
            return
    if _WORDS.fullmatch(prose.title) and (place := prose.text.find(prose.title, bounds[1])) >= bounds[-2]:
        yield voice.say("comment.title", quote=prose.quote(place, place + len(prose.title)))


def _description(voice: Voice) -> Iterator[Said]:
    for key, (pattern, fewest) in _DESCRIPTIONS.items():
        fewest = 1 if key == "diction" and voice.is_format_1 else fewest
        spans = {match[0][0]: match.span() for match in voice.sound(pattern)}  # 爬上 and 爬到 are one
        if len(spans) >= fewest:
            words = [voice.prose.quote(*span) for span in spans.values()]
            yield voice.say(f"comment.{key}", words=voice.listed(words[: fewest + 1]))


def _speech(voice: Voice) -> Iterator[Said]:
    prose = voice.prose
    lines = (line.start() for line in voice.sound(_SPEECH))
    manners = (_MANNER_OF_SPEECH.search(prose.text, max(end - 8, 0), end + 2) for end in lines)
    if match := next(filter(None, manners), None):
        yield voice.say("comment.speech", quote=prose.quote(*match.span()))


def _questions(voice: Voice) -> Iterator[Said]:
    prose = voice.prose
    if "？" not in prose.text:
        return
    if (match := _OPENING_QUESTION.match(prose.text, 0, prose.paragraphs[1])) and len(prose.paragraphs) > 3:
        yield voice.say("comment.opening_question", quote=prose.quote(*match.span(1)))
    for match in voice.sound(_RHETORICAL):
        if not _is_speech(voice, match.start()):
            yield voice.say("comment.rhetorical", quote=prose.quote(*match.span(1)))
            return


def _is_speech(voice: Voice, place: int) -> bool:
    return voice.prose.text.count('"', 0, place) % 2 == 1


def _dialogue(voice: Voice) -> Iterator[Said]:
    if len(_DIALOGUE.findall(voice.prose.text)) > len(voice.prose.text) // _ONE_LINE_IN:
        yield voice.say("comment.dialogue")


def _example(voice: Voice) -> Iterator[Said]:
    if (match := _EXAMPLE.search(voice.prose.text)) and not _is_speech(voice, match.start()):
        yield voice.say("comment.example", quote=voice.prose.quote(*match.span()))
