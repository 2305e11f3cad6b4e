"""Lines that say who wrote an essay: a name, a class, a school.

The patterns are slow to compile, which is left until a line needs one.
"""

import re
import unicodedata

_LONGEST = 80
_LONGEST_NAME = 12
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟"
    "姜崔谭陆范汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖"
    "文施洪庄温倪柳俞章鲁葛伍詹游萧颜柯翁張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮蔣葉蘇呂盧鍾譚陸賈鄒龍賀顧龔萬錢嚴湯"
    "賴莊蕭顏"
)
_NAME = f"(?:[{SURNAMES}]|欧阳|歐陽|司马|司馬|上官|诸葛|諸葛) ?[一-鿿]{{1,2}}"
_COUNT = r"[\d一二三四五六七八九十]"
_GRADE = f"(?:[初高小国國]中?{_COUNT}(?:年[级級])?|{_COUNT}年[级級]?|\\d{{2,4}}[级級届屆])"
_CLASS = (
    f"(?:(?:{_GRADE}|{_COUNT}) ?)?(?:\\( ?{_COUNT}{{1,2}} ?\\)|{_COUNT}{{1,4}}|[A-Z甲乙丙丁忠孝仁]) ?班"
    f"|{_GRADE} ?\\({_COUNT}{{1,2}}\\)"
)
_SCHOOL = f"[一-鿿]{{1,16}}(?:小学|中学|学校|小學|中學|學校|附中|附小|國中|國小|{_COUNT}中)"
_WHO = "姓 ?名|班 ?[级級别別]|[学學考座] ?[号號]|作 ?者|[学學] ?校|年 ?[级級]|[学學]生|指[导導][老教][师師]"
_FIELD = f"(?:[学學考]生)?(?:{_WHO}|日 ?期|得 ?分|分 ?[数數]|成 ?[绩績]|字 ?[数數])"
_DATE = r"\d{2,4}[年./-]\d{1,2}[月./-]\d{1,2}日?"
_GAP = r"[ _,、/|;·—-]*"

_FIELD_LABEL = f"{_FIELD}(?: ?:|[ _]+)"
_NAMES_SOMEONE = f"(?:{_WHO})(?: ?:|[ _]+)"
_VALUE = r"[^。!?,;:“”]{0,20}"
_PLAIN = f"(?:(?:{_SCHOOL}|{_CLASS}|{_GRADE}|{_DATE}|\\d{{1,20}}[号號.]?(?!\\d)|{_NAME}){_GAP}){{1,6}}"
_CLASS_AND_NAME = f"(?:{_SCHOOL})?{_GAP}(?:{_CLASS}) +[一-鿿·]{{2,4}}"
_SURE_SIGN = f"{_CLASS}|{_GRADE} +{_NAME}$|{_SCHOOL} +{_NAME}$|\\d{{5}} ?{_NAME}|{_NAME} ?\\d{{5}}"
_BARE_NAME = f"(?:\\d{{1,3}}[.、 号號] ?|[文/—-]+ ?)?{_NAME}"
_ADDRESSED = "的|同[学學]们|同學們|全[体體]"


def is_byline(line: str) -> bool:
    """`姓名：张伟`, or `初二（3）班 张伟`. A name with nothing beside it is not enough."""
    if "。" in line or len(line) > 2 * _LONGEST or len(line := _plain(line)) > _LONGEST:
        return False
    before, *values = (piece.strip(" _,;/|") for piece in re.split(_FIELD_LABEL, line))
    if values:
        return (
            bool(re.search(_NAMES_SOMEONE, line))
            and (not before or bool(re.fullmatch(_PLAIN, before)))
            and all(re.fullmatch(_VALUE, value) for value in values)
        )
    return bool(
        re.search(_SURE_SIGN, line)
        and not re.search(_ADDRESSED, line)
        and (re.fullmatch(_PLAIN, line) or re.fullmatch(_CLASS_AND_NAME, line))
    )


def is_name(line: str) -> bool:
    """Whether the line could be a name and no more. So could many a short title."""
    return len(line) <= _LONGEST_NAME and bool(re.fullmatch(_BARE_NAME, _plain(line)))


def is_detail(line: str) -> bool:
    """A date, a school or another field of a cover sheet, which counts only beside a byline."""
    line = _plain(line)
    field = re.match(_FIELD_LABEL, line)
    return len(line) <= 30 and bool(
        re.fullmatch(_VALUE, line[field.end() :]) if field else re.fullmatch(_PLAIN, line)
    )


def _plain(line: str) -> str:
    line = " ".join(unicodedata.normalize("NFKC", line).split())
    return line[1:-1] if line[:1] + line[-1:] in ("()", "【】", "[]") else line
