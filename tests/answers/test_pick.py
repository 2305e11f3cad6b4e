import csv
import json

from clsi.answers.picking import pick_answers

KINDS = ["水蒸气遇冷液化", "瓶子漏水了", "不知道为什么"]
ANSWERS = [kind + ending for kind in KINDS for ending in ("", "。", "吧", "啊")]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_each_kind_of_answer_is_picked_before_any_twice():
    assert sorted(row // 4 for row in pick_answers(ANSWERS, 3)) == [0, 1, 2]


def test_a_kind_that_is_marked_already_comes_last():
    assert sorted(row // 4 for row in pick_answers(ANSWERS, 2, [True] + [False] * 11)) == [1, 2]


def test_blank_marked_and_equal_answers_are_never_picked():
    texts = ["液化", "液 化", "", "漏水", "漏水", "不会"]
    assert sorted(pick_answers(texts, 9, [False, False, False, True, False, False])) == [0, 5]


def test_the_command_picks_for_each_prompt_and_passes_over_marked_rows(clsi, tmp_path):
    rows = [(f"{prompt}{row}", prompt, "", text) for prompt in "ab" for row, text in enumerate(ANSWERS[:2])]
    table = write(
        tmp_path / "a.csv", [("id", "prompt", "score", "text"), *rows[1:], ("a0", "a", 2, ANSWERS[0])]
    )
    result = clsi("pick", table, "-n", 2, "--format", "json")
    picked = json.loads(result.stdout)
    assert picked[0] == {"id": "a1", "prompt": "a", "rank": 1, "text": ANSWERS[1]}
    assert [(record["prompt"], record["rank"]) for record in picked[1:]] == [("b", 1), ("b", 2)]
    assert "Prompt a has only 1" in result.stderr


def test_a_table_needs_only_texts_and_a_file_keeps_its_columns(clsi, tmp_path):
    table = write(tmp_path / "a.csv", [("班级", "text"), *(("三班", text) for text in ANSWERS)])
    clsi("pick", table, "-n", 3, "-o", "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["班级"], row["rank"]) for row in rows] == [("三班", rank) for rank in "123"]
    assert all(ANSWERS[int(row["id"]) - 1] == row["text"] for row in rows)


def test_a_fully_marked_table_is_picked_from_afresh(clsi, tmp_path):
    table = write(tmp_path / "a.csv", [("score", "text"), *((1, text) for text in ANSWERS)])
    result = clsi("pick", table, "-n", 3, "--format", "json")
    assert len(json.loads(result.stdout)) == 3
    assert "as if none had" in result.stderr


def test_bad_requests(clsi, tmp_path):
    table = write(tmp_path / "a.csv", [("id", "text"), (1, " ")])
    assert "every text is blank" in clsi("pick", table, status=1).stderr
    assert "is an input" in clsi("pick", table, "-o", table, status=1).stderr
    clsi("pick", table, "-n", 0, status=2)
