import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.files.documents.essay_parts import find_parts, split_essays
from clsi.files.essays.essay import Essay

BODY = (
    "　　去年暑假，爸爸带我到小区后面的空地上学骑自行车，我一连摔了三跤。\n"
    "　　歇了一会儿，我咬咬牙又上了车。这回我盯着远处的路灯，车子越来越稳。"
)


@pytest.mark.parametrize(
    ("above", "title", "bylines"),
    [
        ("学骑车\n", "学骑车", []),
        ("\n    家的味道\r\n\r\n", "家的味道", []),
        *(
            (f"{title}\n", title, [])
            for title in (
                "一件难忘的事",
                "我的妈妈",
                "我爱我家",
                "成长，需要挫折",
                "假如我是一只鸟",
                "温暖的太阳",
            )
        ),
        ("　　　　　　　　那一刻，我长大了\n", "那一刻，我长大了", []),
        ("《我学会了！》\n", "《我学会了！》", []),
        ("题目：谁的错？\n", "题目：谁的错？", []),
        ("学骑车\n——记一件小事\n", "学骑车\n——记一件小事", []),
        ("学骑车\n张伟\n", "学骑车", ["张伟"]),
        ("张伟\n学骑车\n", "学骑车", ["张伟"]),
        ("我长大了\n初二（3）班 张伟\n", "我长大了", ["初二（3）班 张伟"]),
        ("高山\n八年级3班张伟\n", "高山", ["八年级3班张伟"]),
        ("姓名：张伟　班级：七(2)班　学号：12\n学骑车\n", "学骑车", ["姓名：张伟　班级：七(2)班　学号：12"]),
        ("班級：五年二班\r姓名：林美美\r", None, ["班級：五年二班", "姓名：林美美"]),
        ("20240301 李娜\n", None, ["20240301 李娜"]),
        ("期中作文\n学骑车\n实验中学 302班 买买提\n", "学骑车", ["期中作文", "实验中学 302班 买买提"]),
    ],
)
def test_lines_above_the_body(above, title, bylines):
    essay = Essay("1", above + BODY)
    assert (essay.title, essay.body) == (title, BODY)
    assert [span.of(essay.text) for span in essay.parts.bylines] == bylines


@pytest.mark.parametrize(
    "comment",
    [
        "评语：叙事完整。",
        "【教师点评】\n语言生动。\n结尾稍弱。",
        "得分：45\n老師評語：很好。",
        "得分：45",
        "评语：读了你的文章，我很感动。\n1. 多用短句\n王老师\n2024年3月5日",
        "点评：写“我”学车的经过，细节生动。",
    ],
)
def test_a_comment_below_the_body(comment):
    essay = Essay("1", f"{BODY}\n（初二3班 张伟）\n\n{comment}\n")
    assert (essay.body, essay.parts.comment.of(essay.text)) == (BODY, comment)


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{line}\n{BODY}\n"
            for line in (
                "我永远忘不了那一天。",
                "今天天气很好",
                "天渐渐黑了",
                "时间过得真快，转眼又是一年",
                "时间过得真快",
                "光阴似箭日月如梭",
                "光阴似箭，日月如梭",
                "我有一个幸福的家",
                "每个人都有自己的梦想",
                "人生就像一场旅行",
                "母爱是伟大的",
                "我的家乡很美",
                "夜深了，人静了",
                "放学后，我回到家",
                "窗外下着小雨",
                "叮铃铃",
                "我喜欢打篮球",
                "什么是勇气？",
                "亲爱的妈妈",
                "王老师：",
                "初二（3）班的同学们：",
                "我是初二（3）班的张伟",
                "3月4日 星期一 晴",
                "一、起步",
                "路在脚下——题记",
                "路在脚下\n——题记",
                "小小的船\n弯弯的月",
            )
        ),
        f"李大明\n你好！{BODY}",
        "去年暑假，爸爸带我到小区\n后面的空地上学骑自行车。\n歇了一会儿，我咬咬牙又上\n了车，车子越来越稳，我很\n高兴。",
        f"{BODY}\n本子上写着：\n评语：有进步。",
        f"{BODY}\n老师评语：你写得很真诚。\n我看了一遍又一遍，眼泪流了下来。",
        f"{BODY}\n老师评语：你写得很真诚。看到这里，我哭了。",
        f"{BODY}\n評語：很有進步。\n小明捧著本子，笑得合不攏嘴。",
        f"{BODY}\n翻开本子，最后有一行红字。\n老师评语：你写得很真诚。",
        f"作文本发下来了。\n评语：有进步。\n{BODY}",
        f"{BODY}\n您的学生\n张伟\n2024年3月5日",
        "学骑车",
        "姓名：张伟",
        "",
    ],
)
def test_a_line_in_doubt_stays_in_the_body(text):
    assert Essay("1", text).body == text


def test_a_row_knows_its_own_title():
    assert Essay("1", f"谁的错？\n{BODY}", cells={"标题": "谁的错？"}).body == BODY


@pytest.mark.parametrize(
    "form",
    [
        "学骑车\n初二（3）班 {}\n{}\n\n",
        "姓名：{}\n{}\n评语：好。\n",
        "学骑车\n{}\n{}\n",
        "{1}\n（三班 {0}）\n",
    ],
)
def test_a_whole_class_is_split(form):
    essays = [form.format(name, BODY) for name in ("张伟", "李娜", "王芳")]
    assert split_essays("".join(essays)) == essays


def test_an_essay_with_sections_is_not_split():
    text = f"四季\n初二（3）班 张伟\n春\n{BODY}\n李白\n{BODY}\n指导老师：王芳"
    assert split_essays(text) == [text]


@given(st.lists(st.sampled_from([BODY, "学骑车", "张伟", "姓名：张伟", "评语：好", "《春》", "——记春", " "])))
def test_the_parts_hold_every_line_once(lines):
    text = "\n".join(lines)
    parts = find_parts(text)
    spans = sorted(filter(None, [parts.body, parts.title, *parts.bylines, parts.comment]))
    assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())
    assert "".join(split_essays(text)) == text
