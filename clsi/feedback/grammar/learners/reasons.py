"""Which message goes with an edit. A reason is given only where the words around the edit bear it out."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_MEASURE = "[个件部家辆堂场只间条张本位种双顶座首份封次趟遍台支杯碗瓶块片篇节门所棵朵把套项段名顿句颗枝幅栋]"
_COUNTED = "[一二两三四五六七八九十百千几半这那哪每某0-9]"
_PRONOUN = "[我你您他她]们?"
_IN_CLAUSE = "[^，。！？；：]"
_STOP = "[，。！？；]|$"
_VERB, _ADJECTIVE = "v", "a"


class EditContext(NamedTuple):
    """An edit in its sentence. For a swap, `written` and `fix` are the parts that come first and second."""

    type: str
    written: str
    fix: str
    before: str
    after: str
    parts: str  # of speech: of the word before, the first word written, and the word after or moved forward


class _Reason(NamedTuple):
    """Patterns for an `EditContext`. `before` must reach the edit, and `after` start from it."""

    key: str
    written: str = ".*"
    fix: str = ".*"
    before: str = ""
    after: str = ""
    parts: str = "..."


def _paired(partners: str, fix: str, between: str = ".") -> _Reason:
    """The second word of a pair, after a first that has no second yet."""
    return _Reason("paired", fix=fix, before=f"(?P<partner>{partners})(?:(?!{fix}){between})+")


REASONS = {
    "missing": (
        _Reason("paired", fix="了", before=f"(?P<partner>太|快要|就要|已经){_IN_CLAUSE}+", after=_STOP),
        _Reason("le_change", fix="了", after=_STOP),
        _Reason("le_completed", fix="了", before="^(?!.*(?:要|会|想|打算|明天|下次)).*", parts=f"{_VERB}.."),
        _Reason("guo", fix="过", parts=f"{_VERB}.."),
        _Reason("zhe", fix="着", parts=f"{_VERB}.."),
        _Reason(
            "paired", fix="的", before=f"(?<![但可还于总就要或])(?P<partner>是){_IN_CLAUSE}+", after=_STOP
        ),
        _Reason("de_attribute", fix="的", parts="..n"),
        _Reason("de_adverbial", fix="地", parts=f"[adiz].{_VERB}"),
        _Reason("de_complement", fix="得", parts=f"{_VERB}.[ad]"),
        _Reason("measure_missing", fix=_MEASURE, before=_COUNTED, parts="..n"),
        _Reason("hen", fix="很", after=f"(?!多)\\w{{1,2}}(?:{_STOP})", parts=f"[nr].{_ADJECTIVE}"),
        _Reason("hui", fix="会", before="(?:如果|要是|假如|将来|明天|一定|可能|也许).*"),
        _Reason("locative", fix="[上里中]|[上里]面", before=f"(?<![现正实])[在从]{_IN_CLAUSE}+", parts="n.."),
        _Reason("ma", fix="吗", after="？"),
        _Reason("who", fix=_PRONOUN),
        _Reason("rang", fix="[让使]", after=f"{_PRONOUN}|人"),
        _paired("如果|要是|假如|只要|既然", "就"),
        _paired("只有", "才"),
        _paired("因为", "所以"),
        _paired("虽然|尽管", "但是|可是|但|却"),
        _paired("不但|不仅|不只", "而且|也|还"),
        _paired("即使|就算|哪怕", "也"),
        _paired("除了", "也|还|以外"),
        _paired("不管|无论|不论", "都"),
        _paired("每|所有|任何", "都", _IN_CLAUSE),
        _paired("对", "来说", _IN_CLAUSE),
        _paired("跟|像", "一样", _IN_CLAUSE),
    ),
    "redundant": (
        _Reason("le_negated", "了", before=r"没有?\w{1,2}(?<!有)", parts=f"{_VERB}.."),
        _Reason(
            "le_habit", "了", before=f"(?:常常|经常|总是|每天){_IN_CLAUSE}*", after=r"\w", parts=f"{_VERB}.."
        ),
        _Reason(
            "shi_adjective",
            "是",
            before="(?<![但可还于总就要或真])",
            after=f"(?:很|非常)\\w{{1,2}}(?<!的)(?:{_STOP})",
        ),
        _Reason(
            "hen_compared", "很|非常", before=f"比(?![较赛如方例]){_IN_CLAUSE}+", after="(?!多)", parts="..a"
        ),
        _Reason("ma_asked", "吗", before=f"(?:是不是|有没有|要不要|好不好|能不能|会不会){_IN_CLAUSE}*"),
        _Reason(
            "men_counted", "们", before=r"(?:很多|许多|[两三四五六七八九十几][个位名])\w{1,3}", parts="n.."
        ),
    ),
    "word": (
        _Reason("measure_wrong", _MEASURE, _MEASURE, before=_COUNTED),
        _Reason("mei", "不", "没有?", parts=f"..{_VERB}", after="(?!有)"),
        _Reason("bu", "没有?", "不"),
        _Reason("liang", "二", "两", after=f"{_MEASURE}|[天年]"),
        _Reason("result", r"[看听找买想学遇收做写吃]", r"[看听找买想学遇收做写吃][到见完懂好]"),
        _Reason("neng", "会", "能够?|可以"),
        _Reason("qu", "[回进出过]?来", "[回进出过]?去"),
        _Reason("lai", "[回进出过]?去", "[回进出过]?来"),
        _Reason("huozhe", "还是", "或者?|或是", after="[^？]*$"),
        _Reason("you_again", "再", "又"),
        _Reason("zai_again", "又", "再"),
        _Reason("aspect_le", "[过着]", "了", parts=f"{_VERB}.."),
        _Reason("aspect_guo", "[了着]", "过", parts=f"{_VERB}.."),
        _Reason("aspect_zhe", "[了过]", "着", parts=f"{_VERB}.."),
        _Reason("complement", "了", "得", parts=f"{_VERB}.[ad]"),
    ),
    "order": (
        _Reason("subject_first", "[也都就才还又却]", _PRONOUN),
        _Reason("phrase_first", fix="[在跟对从和给为].+", parts=f".{_VERB}."),
        _Reason("adverb_first", fix="一起|一定|常常|已经|一直|马上|[也都就才还又再先]", parts=f".{_VERB}."),
        _Reason("time_first", fix="[今明昨每][天年].*|.+点[半钟]?", parts=f".{_VERB}[tmr]"),
    ),
}


def explain(context: EditContext) -> tuple[str, Mapping[str, str]]:
    """The catalogue key of the message, and its parameters."""
    for reason in REASONS[context.type]:
        whole = (reason.written, context.written), (reason.fix, context.fix), (reason.parts, context.parts)
        fits = all(re.fullmatch(*pair) for pair in whole) and re.match(reason.after, context.after)
        if fits and (match := re.search(f"(?:{reason.before})$", context.before)):
            return f"learners.{reason.key}", match.groupdict()
    twice = context.before.endswith(context.written) or context.after.startswith(context.written)
    if context.type == "redundant" and twice:
        return "learners.repeated", {}
    return f"learners.{context.type}", {}
