import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from clsi import ClsiError
from clsi.lm.arpa import read_arpa
from clsi.lm.arpa_writing import format_arpa, write_arpa
from clsi.lm.corpus import limit_vocabulary, tokenise
from clsi.lm.kneser_ney import estimate
from clsi.text.characters import as_text
from clsi.text.normalise import normalise
from clsi.wfst.compile import compile_wfst
from clsi.wfst.confusions import Confusions, read_confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm

LETTERS = "天田今好人"


@pytest.fixture(scope="module")
def tiny():
    return compile_wfst(read_arpa(Path(__file__).parents[1] / "fixtures" / "tiny.arpa"))


def random_model(rng):
    words = ["".join(rng.choices(LETTERS, k=rng.choice([1, 1, 2, 2, 3]))) for _ in range(12)]
    lines = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(40)]
    return estimate(
        limit_vocabulary(tokenise(["\n".join(lines)], True), None), rng.choice([(0, 0, 0), (0, 1, 1)])
    )


def brute_force(model, sentence, costs, most):
    """The best score over every segmentation and substitution, straight from the ARPA text."""
    lines = [line.split("\t") for line in b"".join(format_arpa(model)).decode().split("\n") if "\t" in line]
    table = {tuple(line[1].split()): (float(line[0]), float([*line, 0][2])) for line in lines}

    def weight(ngram):
        return table[ngram][0] if ngram in table else table.get(ngram[:-1], (0, 0))[1] + weight(ngram[1:])

    def readings(written):
        if len(written) == 1 and (written,) not in table:
            yield "<unk>", 0
        for chars in product(
            *([char, *(meant for seen, meant in costs if seen == char)] for char in written)
        ):
            changes = [pair for pair in zip(written, chars, strict=True) if pair[0] != pair[1]]
            if len(changes) <= most and ("".join(chars),) in table:
                yield "".join(chars), sum(map(costs.get, changes))

    def best(history, rest):
        if not rest:
            return weight((*history[-2:], "</s>"))
        return max(
            weight((*history[-2:], word)) - cost + best((*history, word), rest[size:])
            for size in range(1, min(len(rest), 3) + 1)
            for word, cost in readings(rest[:size])
        )

    return best(("<s>",), sentence)


@pytest.mark.parametrize("most", [0, 1, 2])
@pytest.mark.parametrize("seed", range(8))
def test_wide_beam_finds_what_brute_force_does(seed, most):
    rng = random.Random(seed)
    model = random_model(rng)
    costs = {tuple(rng.sample(LETTERS, 2)): rng.choice([0.25, 0.5, 1.5]) for _ in range(5)}
    table = Confusions.of([(*pair, cost) for pair, cost in costs.items()]) if most else None
    sentences = ["".join(rng.choices(LETTERS + "龘", k=rng.randint(1, 6))) for _ in range(12)]
    text = normalise(sentences)
    wfst = compile_wfst(model)
    paths = Decoder(wfst, table, beam=200, substitutions=most, caution=0).decode(text)
    assert paths.scores == pytest.approx(
        [brute_force(model, one, costs, most) for one in sentences], abs=1e-4
    )
    # The path that is handed back is the one that has that score.
    spent = sum(
        costs.get(pair, 0) for pair in zip(as_text(text.chars), as_text(paths.corrected), strict=True)
    )
    words = np.split(paths.steps["word"], paths.sentence_bounds[1:-1])
    assert sum(map(wfst.sentence_weight, words)) - spent == pytest.approx(paths.scores.sum(), abs=1e-4)


def test_path_weights_are_kenlms(kenlm, examples, marked, tmp_path):
    corpus = (examples.parent / "lm" / "sample.txt").read_text(encoding="utf-8")
    model = estimate(limit_vocabulary(tokenise([corpus]), 300))
    write_arpa(model, tmp_path / "sample.arpa")
    peer = kenlm.Model(str(tmp_path / "sample.arpa"))
    paths = Decoder(compile_wfst(model)).decode(normalise([corpus[:300], *marked[0][:5]]))
    sentences = np.split(np.array(model.words)[paths.steps["word"]], paths.sentence_bounds[1:-1])
    scored = [entry for words in sentences for entry in list(peer.full_scores(" ".join(words)))[:-1]]
    assert paths.punished(2) == pytest.approx([weight for weight, _, _ in scored], abs=1e-4)
    assert paths.steps["order"].tolist() == [order for _, order, _ in scored]
    assert paths.scores == pytest.approx([peer.score(" ".join(words)) for words in sentences], abs=1e-3)


@pytest.mark.parametrize(
    ("rule", "weights"), [(1, [-0.5 - 1, -1 - 0.25]), (2, [-0.5, -1 - 1]), (3, [-0.5, -1])]
)
def test_punishment_rules_by_hand(tiny, rule, weights):
    # The second 今天 backs off twice (-0.75, -0.25), and </s> once (-0.25).
    assert Decoder(tiny).decode(normalise(["今天今天"])).punished(rule).tolist() == weights


@pytest.mark.parametrize(("cost", "read"), [(1, "今天好"), (9, "今田好")])
def test_a_substitution_must_pay_its_cost(tiny, cost, read):
    paths = Decoder(tiny, Confusions.of([("田", "天", cost)])).decode(normalise(["今田好"]))
    assert as_text(paths.corrected) == read


def test_everything_passes_through_with_its_offsets():
    given = "　我買了 iPhone15😀，𠮷野家\r\n很好。"
    text, wfst = normalise([given]), open_lm(None)
    steps = Decoder(wfst).decode(text).steps
    words = [given[text.offsets[step["start"]] : text.offsets[step["end"] - 1] + 1] for step in steps]
    assert "".join(words) == "".join(given.split())
    assert wfst.words[steps["word"][words.index("買")]] == "买"
    assert wfst.words[steps["word"][words.index("😀")]] == "<unk>"


def test_threads_change_nothing(marked):
    decoder, text = Decoder(open_lm(None), read_confusions()), normalise(marked[0] * 5)
    one, two = decoder.decode(text, 1), decoder.decode(text, 2)
    np.testing.assert_array_equal(one.steps, two.steps)
    np.testing.assert_array_equal(one.corrected, two.corrected)


def test_no_text(tiny):
    assert len(Decoder(tiny).decode(normalise(["", " "])).steps) == 0


def test_shipped_table():
    table = read_confusions()
    assert np.count_nonzero(np.diff(table.bounds)) >= 6674
    assert "再" in table.candidates("在")


def test_users_table(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("# mine\r\n在 再，載\r\n做\t1.5:作\t4:坐座\r\n", encoding="utf-16")
    table = read_confusions(path)
    assert table.candidates("再") == {"在": 3, "载": 3}
    assert table.candidates("做") == {"作": 1.5, "坐": 4, "座": 4}
    path.write_text("在再\n做 x:作\n", encoding="utf-8")
    with pytest.raises(ClsiError, match="line 2"):
        read_confusions(path)
