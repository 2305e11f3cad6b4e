import json
import re
from re import _parser

import pytest

from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.grammar.natives.finder import COUNTS, REVERSED, UNPAIRED, confidence, faults, find
from clsi.feedback.grammar.natives.patterns import rules
from clsi.feedback.results import TYPES
from clsi.feedback.spelling.guards import working_copy
from clsi.messages import LANGUAGES, render

each_rule = pytest.mark.parametrize("rule", rules(), ids=lambda rule: rule.name)


def plain(example):
    return re.sub("[【】]", "", example)


def found(text, rule=None):
    return [fault.finding for fault in faults(working_copy([text]), [text]) if rule in (None, fault.rule)]


@each_rule
def test_a_rule_marks_its_examples_and_its_fix_mends_them(rule):
    assert rule.type in TYPES
    for example in rule.examples:
        text = plain(example)
        (finding,) = found(text, rule.name)
        before, marked, after = text[: finding.start], text[finding.start : finding.end], text[finding.end :]
        assert f"{before}【{marked}】{after}" == example
        if finding.suggested is not None:
            assert found(before + finding.suggested + after) == []
        for lang in LANGUAGES:
            words = {"found": marked, "suggested": finding.suggested, **finding.parameters}
            assert "None" not in render(lang, finding.message, words)


@each_rule
def test_no_rule_marks_a_counterexample(rule):
    assert rule.counterexamples
    assert [text for text in rule.counterexamples if found(text)] == []


@each_rule
def test_each_pattern_has_an_example(rule):
    lines = "\n".join(["", *working_copy(list(map(plain, rule.examples))).sentences(), ""])
    assert [pattern for pattern in rule.patterns if not re.search(pattern, lines)] == []


@each_rule
def test_every_repeat_is_bounded(rule):
    for pattern in filter(None, [*rule.patterns, rule.unless]):
        assert "MAXREPEAT" not in repr(_parser.parse(pattern))


def test_each_rule_has_its_counts():
    names = [rule.name for rule in rules()]
    assert sorted(json.loads(COUNTS.read_bytes())) == sorted([*names, REVERSED, UNPAIRED])
    assert confidence("prevent-not") > confidence("even-if-but") > MIN_CONFIDENCE


def test_one_fault_gets_one_fix():
    text = "他之所以迟到的原因，是因为路上堵车。"
    assert len(found(text)) == 2
    assert len(find(working_copy([text]), [text], MIN_CONFIDENCE)) == 1


def test_a_title_is_not_the_pupils_wording():
    assert found("我读过《凯旋归来》。") == []


@pytest.mark.parametrize(
    "example",
    [
        "他说：【“】我来了。我们就走了。",
        "他说：我来了。【”】我们就走了。",
        "“走吧。”他说：【“】快点。她答：“好。”",
        "“走吧。”他说：快点。【”】她答：“好。”",
        '他说：【"】我来了。她答："好。"',
        "他說：【「】我來了。",
        "【“】做'就是行动。",
        "“他叫我【‘】小胖。”",
        "他说：【“】我来了。\n她答：“好。”",
        "他说：“我来了。”她叫我”小胖”。",
        "他说：“第一段话。\n“第二段话。\n“第三段话。”",
        "他念道：“床前明月光。\n疑是地上霜。\n低头思故乡。”",
        "他说：“I don’t know。”",
    ],
)
def test_a_quote_without_its_other_half_is_marked(example):
    places = [finding.start for finding in found(plain(example), UNPAIRED)]
    assert places == [match.start() for match in re.finditer("【", example)]


def test_quotes_do_not_pair_across_texts():
    texts = ["他说：“我来了。", "", "走吧。”"]
    assert [fault.finding.start for fault in faults(working_copy(texts), texts)] == [3, 11]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("他说：”我来了。“我们就走了。", "他说：“我来了。”我们就走了。"),
        ("大家叫他“小胖“，也叫他”班长”。", "大家叫他“小胖”，也叫他“班长”。"),
        ("“走吧。“”好啊。”", "“走吧。”“好啊。”"),
        ("他說：」我來了。「", "他說：「我來了。」"),
        ("“他叫我’小胖‘。”", "“他叫我‘小胖’。”"),
        ("他说：“大家叫我“小胖”。”", None),
        ("他说：“我来了。她答：“好。", None),
        ('他说："我来了。"她答：“好。”', None),
    ],
)
def test_a_quote_that_faces_the_wrong_way_is_turned(written, meant):
    turned = {finding.start: finding.suggested for finding in found(written, REVERSED)}
    assert "".join(turned.get(place, char) for place, char in enumerate(written)) == (meant or written)


def test_the_same_word_twice_is_not_called_a_synonym():
    assert [finding.message for finding in found("下雨了，所以所以我没去。")] == ["faults.typed_twice"]
