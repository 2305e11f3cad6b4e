import json

import pytest

from clsi.text.prompts import match_references


@pytest.mark.parametrize(
    ("references", "prompts", "matched"),
    [
        ({"1": ["甲"], "１": ["乙"], "2": ["丙"]}, ["1", "2"], {"1": ["甲", "乙"], "2": ["丙"]}),
        ({"": ["甲"]}, ["1"], {"1": ["甲"]}),
        ({"1": ["甲"]}, [""], {"": ["甲"]}),
        ({"": ["甲"]}, ["1", "2"], {"": ["甲"]}),
        ({"2": ["甲"]}, ["1"], {"2": ["甲"]}),
    ],
)
def test_references_are_matched_to_prompts(references, prompts, matched):
    assert match_references(references, prompts) == matched


@pytest.fixture
def retyped(examples, tmp_path):
    """An example table with the prompt of its first rows typed another way."""

    def write(name, old, new, count):
        (tmp_path / name).write_text((examples / name).read_text("utf-8").replace(old, new, count), "utf-8")
        return tmp_path / name

    return write


def test_a_prompt_typed_in_two_widths_is_one_prompt(clsi, examples, retyped):
    def results(answers, references):
        clsi("fit", answers, "--method", "short-answer", "--references", references)
        scored = json.loads(clsi("score", examples / "answers.csv", "--format", "json").stdout)
        picked = json.loads(clsi("pick", answers, "--references", references, "--format", "json").stdout)
        audit = json.loads(clsi("evaluate", answers, "--format", "json").stdout)
        scored = [record | {"model": None} for record in scored]  # the file names its table
        return scored, [record["id"] for record in picked], audit.get("mean_qwk_per_prompt")

    clean = results(examples / "answers.csv", examples / "references.csv")
    answers = retyped("answers.csv", ",1,2,", ",１,2,", 4)
    assert results(answers, retyped("references.csv", "\n1,", "\n１,", 1)) == clean


@pytest.mark.parametrize(
    "command",
    [("fit", "--method", "short-answer"), ("compare", "--method", "short-answer"), ("pick",)],
    ids=lambda command: command[0],
)
def test_a_reference_to_no_known_prompt_gets_one_warning(clsi, examples, retyped, command):
    references = retyped("references.csv", "\n1,", "\n11,", 1)
    warnings = clsi(*command, examples / "answers.csv", "--references", references).stderr
    assert warnings.count("The references for the prompts 11 match no answer") == 1
