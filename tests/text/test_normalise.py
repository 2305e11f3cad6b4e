import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.text.normalise import normalise, split

TEXT = "他说：“走吧！”我们就走了……路很远，有3.5公里。\n到了吗？到了。"


def paragraphs(text):
    normalised = normalise([text])
    return split(normalised.chars, normalised.paragraph_bounds)


def test_sentences():
    assert normalise([TEXT]).sentences() == [
        '他说："走吧！"',
        "我们就走了…",
        "路很远，有3。5公里。",
        "到了吗？",
        "到了。",
    ]


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.translate(str.maketrans("：“”！，。？", ':""!,.?')).replace("……", "..."),
        "\ufeff　　" + TEXT.replace("\n", "\r\n\r\n　　"),
        "\u200b".join(TEXT).replace("3", "３"),
        TEXT.replace("说", "說")
        .replace("们", "們")
        .replace("远", "遠")
        .replace("“", "「")
        .replace("”", "」"),
    ],
)
def test_ways_of_typing_it(typed):
    assert normalise([typed]).sentences() == normalise([TEXT]).sentences()
    assert paragraphs(typed) == paragraphs(TEXT)


def test_each_script_gets_its_own_conversion():
    assert normalise(
        ["他們穿著藍色的衣服", "效果显著，而且这个办法又简单又好用，大家都很喜歡它的样子"]
    ).strings() == [
        "他们穿着蓝色的衣服",
        "效果显著，而且这个办法又简单又好用，大家都很喜欢它的样子",
    ]


def test_a_wrap_after_a_full_stop_is_no_paragraph():
    first, second = "一二三四五六七八九十一二三。" + "一二三四五六七八九十" * 3 + "。", "一二三四五。"
    wrapped = "\n".join([first[:14], first[14:28], first[28:42], first[42:], second])
    assert paragraphs(wrapped) == [first, second]


def test_a_title_is_a_sentence_only_where_lines_count():
    text = "我的家\n我家在山脚下，门前有一条清清的小河。"
    assert len(normalise([text]).sentences()) == 1
    assert normalise([text], lines=True).sentences()[0] == "我的家"


@given(st.lists(st.text('好們a1 \n\r\u200b😀𠮷.。…—"！）\0', max_size=30), max_size=5), st.booleans())
def test_offsets_lead_back_to_the_text_as_given(texts, lines):
    together = normalise(texts, lines)
    assert "".join(together.sentences()) == "".join(together.strings())
    assert set(together.text_bounds) <= set(together.sentence_bounds) & set(together.paragraph_bounds)
    for index, (text, read) in enumerate(zip(texts, together.strings(), strict=True)):
        assert read == normalise([text]).strings()[0]
        offsets = together.offsets[together.text_bounds[index] : together.text_bounds[index + 1]].tolist()
        assert offsets == sorted(set(offsets))
        for char, offset in zip(read, offsets, strict=True):
            assert text[offset] in {"们": "們", "。": ".。", "…": ".。…"}.get(char, char)
        assert read.count("好") == text.count("好")
