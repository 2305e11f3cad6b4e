"""The words that people put at the top of a column."""

import re
import unicodedata

from clsi.messages import data_language
from clsi.messages.catalogue import table

_LONGEST_HEADING = 60
_TO_SIMPLIFIED = str.maketrans(
    "學號編題內數績總評級準證稱檔標參寫範優絕無請試棄違紀記錄計輸貼處這麼語圖過傳頻見匯統實應體組眾時間開來寶兒員類",
    "学号编题内数绩总评级准证称档标参写范优绝无请试弃违纪记录计输贴处这么语图过传频见汇统实应体组众时间开来宝儿员类",
)
_ASIDE = re.compile(r"[(\[【].*[)\]】]")
_NUMBERING = re.compile(r"^\*?(?:第[\d一二三四五六七八九十]+题|[q题]?\d+(?=[.、:_)]|[^\x00-\x7f]))")
_ASKING = re.compile(
    "^(?:请?(?:在此处?|在这里|在下方)?(?:输入|填写|粘贴|写下|提交|上传|选择)|请问|whatis|pleaseenter)?(?:[你您][的家]?|your)?"
    "|(?:是什么|是多少|是)$"
)


def _tiers(*tiers: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(tier.split()) for tier in tiers)


_FILES = (
    "file filename filepath path essayfile document 文件 文件名 文件名称 文件路径 作文文件 档案 档名 档案名称"
)
_STUDENTS = "studentid studentno studentnumber 学号 学生学号 学生编号 学工号"
_CANDIDATES = ("candidateid candidateno candidatenumber 考号 考生号 考生编号", "准考证号 准考证号码")
_NAMES = (  # in a form that parents fill in, a bare 姓名 may be the parent's
    "studentname studentsname pupilname childname childsname "
    + " ".join(
        f"{who}{of}{name}"
        for who in ("学生", "考生", "孩子", "小孩", "子女", "儿童", "宝贝", "学员", "作者")
        for of in ("", "的")
        for name in ("姓名", "名字")
    ),
    "name fullname student 姓名 学生",
    "名字 真实姓名 班级姓名 学号姓名 班级和姓名 班级及姓名 学号和姓名 学号及姓名",
    "提交人 提交者 填写人 填表人 答题人",
)
SERIAL_HEADINGS = frozenset({"序号", "答题序号", "答卷序号"})
SUBMITTED_HEADINGS = _tiers(  # an online form's own columns
    "提交时间 提交答卷时间 开始答题时间 开始时间 完成时间 填写时间 时间戳记 来自ip 提交人 提交者 "
    "timestamp starttime completiontime submittedat"
)[0]
_NOT_THE_PUPILS = re.compile(
    r"[(（](?:家[长長]|[父母爸妈媽]|[监監][护護]|[老教][师師]|parent|guardian|teacher)(?!.*[填写寫])"
)

# For each role, a heading of an earlier tier wins over one of a later tier. Two of one tier are ambiguous.
HEADINGS = {
    "id": _tiers(
        "id",
        "essayid answerid responseid textid 作文编号",
        _STUDENTS,
        *_CANDIDATES,
        "学籍号",
        "工号",
        "编号",
        "身份证号 身份证号码 身份证",
        *_NAMES,
        _FILES,
        "no number 序号 座号",
    ),
    "text": _tiers(
        "text essay essaytext fulltext content body composition answer answertext studentanswer response "
        "作文 内容 正文 文本 文章 全文 作文内容 作文正文 作文文本 作文原文 文章内容 学生作文 习作 作文全文 "
        "答案 回答 作答 学生答案 学生作答 作答内容 答题内容",
    ),
    "score": _tiers(
        "score scores mark marks grade total totalscore finalscore humanscore essayscore overallscore "
        "分数 得分 成绩 总分 评分 等级 等第 级分 总成绩 作文分 作文分数 作文得分 作文成绩 最终得分 最终成绩 "
        "人工评分 教师评分",
        "label rating points overall 分值",
    ),
    "prompt": _tiers(
        "prompt",
        "promptid questionid essayset 题号 题目编号",
        "question 题目 作文题 作文题目 试题 问题",
    ),
    "number": _tiers(
        _STUDENTS, *_CANDIDATES, "学籍号", "座号 座位号", "id", "工号", "编号", "no number 序号"
    ),
    "name": _tiers(*_NAMES, "中文名 中文姓名 作者"),
    "file": _tiers(_FILES),
    "reference": _tiers("reference referenceanswer modelanswer 参考答案 标准答案"),
    "other": (),
}
TITLE_HEADINGS = frozenset({"title", "essaytitle", "标题", "作文标题", "文章标题", "篇名"})
_KNOWN = TITLE_HEADINGS.union(*(tier for tiers in HEADINGS.values() for tier in tiers))


def heading(key: str, lang: str | None = None) -> str:
    """A result's key as a column's heading. In English, which programs read, it is the key itself."""
    return table(lang or data_language(), "headings").get(key, key)


def fold(word: str) -> str:
    """A heading or a mark without its case, width, spaces, invisible characters or traditional forms."""
    word = unicodedata.normalize("NFKC", word).casefold().translate(_TO_SIMPLIFIED)
    return "".join(c for c in word if not c.isspace() and unicodedata.category(c) != "Cf")


def heading_key(heading: str) -> str:
    """What a heading is looked up by: `Student_ID` is `studentid`, and `得分（满分60）` is `得分`."""
    if len(heading) > _LONGEST_HEADING:
        return ""
    return re.sub(r"[\W_]", "", _ASIDE.sub("", fold(heading)))


def asked_key(heading: str) -> str:
    """The same for a form's question: `2、请输入您的学号：` and `学号/工号` are both `学号`."""
    if len(heading) > _LONGEST_HEADING:
        return ""
    question = _NUMBERING.sub("", re.sub(r"\(.*?\)|\[.*?]|【.*?】", "", fold(heading)))
    keys = [_ASKING.sub("", heading_key(choice)) for choice in re.split("[/或]", question)]
    return next((key for key in keys if key in _KNOWN), "")


def names_an_adult(heading: str) -> bool:
    """Such as `姓名（家长）`, whose note in brackets cannot be passed over."""
    return bool(_NOT_THE_PUPILS.search(heading.casefold()))


def is_heading(cell: str) -> bool:
    return heading_key(cell) in _KNOWN or bool(asked_key(cell))
