"""An outsider's conversion of the public data gets our folds. The texts here are made up."""

import runpy
from pathlib import Path
from types import SimpleNamespace

script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "prepare.py")))
OURS = [{"text": f"第{n % 5}篇。", "score": str(n % 5), "fold": str(n % 3 + 1)} for n in range(6)]


def test_rows_in_any_order_get_our_folds_and_a_difference_is_told(tmp_path):
    (theirs := tmp_path / "converted" / "essays").mkdir(parents=True)
    rows = [{"text": f" {row['text']}\n", "score": row["score"]} for row in OURS[::-1]]
    script.write(theirs / "same.csv", [*rows, {"text": "另一篇。", "score": "1"}])
    script.write(theirs / "short.csv", [rows[0] | {"score": "9"}, *rows[1:]])
    script.write(theirs / "whole.csv", rows)
    known = dict.fromkeys(
        ["essays/same.csv", "essays/short.csv", "essays/none.csv"], script.fingerprint(OURS)
    )
    told = script.prepare(theirs.parent, tmp_path / "new", known | {"essays/whole.csv": script.digest(*OURS)})
    assert [line.split(": ")[1] for line in told] == [
        "6 of our 6 rows",
        "5 of our 6 rows",
        "missing",
        "differs from ours",
    ]
    found = script.read(tmp_path / "new" / "data" / "essays" / "same.csv")
    assert [row | {"text": row["text"].strip()} for row in found] == OURS
