import gzip
import re
from pathlib import Path

import pytest

from clsi.lm.arpa import parse_arpa
from clsi.text.normalise import normalise
from clsi.wfst.building import held_out_tokens
from clsi.wfst.compile import compile_wfst
from clsi.wfst.decoder import Decoder

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
SIMPLIFIED = (CASES / "arpa-gbk.arpa").read_text(encoding="gbk")
TRADITIONAL = (CASES / "arpa-traditional.arpa").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (SIMPLIFIED.encode("gbk"), ["--encoding", "gbk"]),
        (gzip.compress(SIMPLIFIED.encode("gbk")), ["--encoding", "gbk"]),
        (TRADITIONAL.encode("big5"), ["--encoding", "big5"]),
        (SIMPLIFIED.encode("utf-16"), []),
        (SIMPLIFIED.replace("\n", "\r\n").encode("utf-8-sig"), []),
        (("Made by SRILM\n" + SIMPLIFIED.replace("\t", "  ").replace("\n\n", "\n")).encode(), []),
    ],
    ids=["gbk", "gzipped", "big5", "utf-16", "notepad", "spaces"],
)
def test_a_model_is_verified_however_it_was_saved(clsi, kenlm, content, flags):
    Path("模型.arpa").write_bytes(content)
    assert "Verified" in clsi("build-lm", "模型.arpa", "--verify", *flags).stdout


def test_a_probability_above_one_is_named(clsi):
    assert "1.2e-07, which is above 0" in clsi("build-lm", CASES / "arpa-positive.arpa", status=1).stderr


@pytest.mark.parametrize("flags", [[], ["--segmented"]])
@pytest.mark.parametrize("text", ["我们 学习 汉语", "我們 學習 漢語"])
def test_a_traditional_model_has_the_perplexity_of_its_simplified_twin(clsi, text, flags):
    Path("test.txt").write_text(text, encoding="utf-8")
    result = clsi("build-lm", CASES / "arpa-traditional.arpa", "--test", "test.txt", *flags)
    assert re.search("Perplexity of test.txt: (.*)", result.stdout)[1] == f"{10**0.2:.2f}"


@pytest.mark.parametrize(
    ("model", "word", "text"),
    [
        (TRADITIONAL, "穿著", "穿着"),
        (TRADITIONAL, "穿著", "穿著"),
        (SIMPLIFIED, "，", ","),
        (SIMPLIFIED, "Ａ", "A"),
    ],
    ids=["simplified", "traditional", "comma", "letter"],
)
def test_a_word_is_found_as_the_decoder_finds_it(model, word, text):
    wfst = compile_wfst(parse_arpa(re.sub("学习|學習", word, model).split("\n")))
    text = f"我們{text}漢語"
    assert held_out_tokens(wfst, text, False, 1).tolist() == [1, 3, 4, 5, 2]
    assert Decoder(wfst).decode(normalise([text])).steps["word"].tolist() == [3, 4, 5]
