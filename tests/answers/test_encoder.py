import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clsi import ClsiError, Scorer
from clsi.encoders.cache import cached_arrays
from clsi.encoders.states import embed, pool, token_states


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLSI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_text_is_computed_once_for_a_recipe_and_is_not_stored(cache):
    asked = []

    def lengths(texts):
        asked.extend(texts)
        return [np.array([len(text)]) for text in texts]

    assert np.ravel(cached_arrays("one", ["secret", "ab", "secret"], lengths)).tolist() == [6, 2, 6]
    assert np.ravel(cached_arrays("one", ["c", "ab"], lengths)).tolist() == [1, 2]
    cached_arrays("two", ["ab"], lengths)
    assert asked == ["ab", "secret", "c", "ab"]
    assert not any(b"secret" in file.read_bytes() for file in cache.iterdir())


def test_writers_share_the_cache():
    def numbers(_):
        found = cached_arrays(
            "shared", list(map(str, range(600))), lambda texts: [np.array(int(t)) for t in texts]
        )
        return np.ravel(found).tolist()

    with ThreadPoolExecutor(4) as writers:
        assert list(writers.map(numbers, range(4))) == [list(range(600))] * 4


def test_a_damaged_cache_is_named(cache):
    cached_arrays("one", ["a"], lambda texts: [np.zeros(1)])
    (file,) = cache.iterdir()
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(ClsiError, match="safe to delete"):
        cached_arrays("one", ["a"], lambda texts: [np.zeros(1)])


def test_without_the_extra_the_message_names_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ClsiError, match=r"clsi\[neural\]"):
        embed(str(tmp_path), ["水"])


@pytest.mark.neural
def test_pooled_states_are_those_of_transformers_whatever_the_batch(bert):
    import transformers

    inputs = transformers.AutoTokenizer.from_pretrained(bert)("水蒸气", return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(bert)(**inputs, output_hidden_states=True).hidden_states
    expected = np.stack([states[layer][0].detach().numpy() for layer in (2, 3, 4)])
    found = pool(bert, ["瓶子漏水了" * 4, "水蒸气", "", "\ud800"])
    assert found[1] == pytest.approx(np.stack([expected.mean(axis=1), expected.max(axis=1)]), abs=1e-5)
    assert np.isfinite(found).all()
    assert token_states(bert, ["水蒸气遇冷"], 5)[0] == pytest.approx(expected[-1], abs=5e-3)
    assert embed(bert, []).shape == (0, 3, 16)


@pytest.mark.neural
def test_a_long_text_is_read_to_its_end_in_equal_chunks(bert):
    first, second = "水蒸气遇冷" * 4, "瓶子漏水了" * 4
    whole, *halves = embed(bert, [first + second, first, second])
    assert whole == pytest.approx(np.mean(halves, axis=0), abs=1e-5)
    short, whole, *halves = token_states(bert, ["水", first + second, first, second])
    assert len(short) == 3
    assert whole == pytest.approx(np.concatenate(halves), abs=5e-3)


@pytest.mark.neural
def test_a_changed_folder_is_not_served_from_the_cache(make_bert, tmp_path):
    before, after = (embed(make_bert(tmp_path / "bert", seed), ["水"]) for seed in (0, 1))
    assert np.abs(before - after).max() > 0.1


@pytest.mark.neural
def test_embedding_prints_nothing_and_a_cached_text_needs_no_torch(bert):
    script = "import sys; from clsi.encoders.states import embed; embed(sys.argv[1], ['a']);"
    script += "print('torch' in sys.modules)"
    runs = [
        subprocess.run([sys.executable, "-c", script, bert], capture_output=True, text=True) for _ in "12"
    ]
    assert [(run.stdout, run.stderr) for run in runs] == [("True\n", ""), ("False\n", "")]


@pytest.mark.neural
def test_what_is_no_whole_model_is_refused(make_bert, tmp_path):
    make_bert(tmp_path / "wordless")
    (tmp_path / "wordless" / "vocab.txt").unlink()
    (tmp_path / "empty").mkdir()
    for name in ("absent", "empty", "wordless"):
        with pytest.raises(ClsiError, match=f"cannot load .*{name}"):
            embed(str(tmp_path / name), ["水"])


@pytest.mark.neural
def test_an_essay_model_finds_its_folder_from_anywhere_and_refuses_another(
    make_bert, marked, essay, tmp_path, monkeypatch
):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    make_bert(tmp_path / "bert")
    Scorer(encoder="bert").fit(*marked).save(tmp_path / "m")

    def raw():
        return Scorer.load(tmp_path / "m").assess([essay])[0].estimates["score"].raw

    expected = raw()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert raw() == expected
    (tmp_path / "bert").rename(tmp_path / "elsewhere" / "bert")
    assert raw() == pytest.approx(expected, abs=1e-3)
    make_bert(tmp_path / "elsewhere" / "bert", seed=1)
    with pytest.raises(ClsiError, match="has changed"):
        raw()
