import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from clsi import ClsiError, Scorer
from clsi.encoders import pretrained
from clsi.encoders.cache import cached_arrays
from clsi.encoders.quantisation import Quantisation, like_lengths
from clsi.encoders.states import Encoder, QuantisedEncoder, _Network

TINY_BERT = Path(__file__).parents[1] / "fixtures" / "tiny-bert"
ALWAYS = Quantisation("水蒸气遇冷液化成水珠瓶子漏了", fewest_tokens=8)
TEXTS = ["瓶子漏水了" * 4, "水蒸气遇冷" * 4, "水蒸气遇冷液化成珠"]


def make_encoder(folder, kind="Bert", seed=0, characters="水蒸气遇冷液化成珠瓶子漏了a", **settings):
    """A tiny model of any architecture, with random weights and a tokeniser that states no limit."""
    import torch
    import transformers

    folder.mkdir(exist_ok=True)
    words = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *characters]
    (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
    settings = settings or {"max_position_embeddings": 32}
    config = getattr(transformers, f"{kind}Config")(vocab_size=len(words), **(sizes | settings))
    torch.manual_seed(seed)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("bert"))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLSI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def embed(name, texts):
    return Encoder(name, (0.5, 0.75, 1.0)).embed(texts)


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


def test_a_full_cache_is_named_by_its_folder(cache, monkeypatch):
    def connect(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 5")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(ClsiError, match="No space left") as caught:
        cached_arrays("one", ["a"], lambda texts: [np.zeros(100_000)])
    assert str(cache) in str(caught.value)


@pytest.mark.parametrize(
    "name",
    [r"C:\Users\张老师\编码器", "D:/模型/编码器/", r"\\学校\共享\编码器", "/nowhere/编码器", r".\编码器"],
)
def test_a_folder_named_on_another_system_is_found_in_the_working_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("编码器").mkdir()
    assert Path(pretrained.anchored(name)) == tmp_path / "编码器"


def test_a_folder_that_was_left_behind_is_asked_for():
    with pytest.raises(ClsiError, match="Copy the encoder's folder, 编码器, into"):
        embed(r"C:\Users\张老师\编码器", ["水"])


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
    found = embed(bert, ["瓶子漏水了" * 4, "水蒸气", "", "\ud800"])
    assert found[1] == pytest.approx(expected.mean(axis=1), abs=1e-5)
    assert np.isfinite(found).all()
    assert Encoder(bert, limit=5).token_states(["水蒸气遇冷"])[0] == pytest.approx(expected[-1], abs=5e-3)
    assert embed(bert, []).shape == (0, 3, 16)


@pytest.mark.neural
def test_a_long_text_is_read_to_its_end_in_equal_chunks(bert):
    first, second = "水蒸气遇冷" * 4, "瓶子漏水了" * 4
    whole, *halves = embed(bert, [first + second, first, second])
    assert whole == pytest.approx(np.mean(halves, axis=0), abs=1e-5)
    short, whole, *halves = Encoder(bert).token_states(["水", first + second, first, second])
    assert len(short) == 3
    assert whole == pytest.approx(np.concatenate(halves), abs=5e-3)


@pytest.mark.neural
def test_a_changed_folder_is_not_served_from_the_cache(tmp_path):
    before, after = (embed(make_encoder(tmp_path / "bert", seed=seed), ["水"]) for seed in (0, 1))
    assert np.abs(before - after).max() > 0.1


@pytest.mark.neural
def test_embedding_prints_nothing_and_a_cached_text_needs_no_torch(bert):
    script = "import sys; from clsi.encoders.states import Encoder;"
    script += "Encoder(sys.argv[1]).embed(['水蒸气遇冷液化成水珠']);"
    script += "print('torch' in sys.modules)"
    runs = [
        subprocess.run([sys.executable, "-c", script, bert], capture_output=True, text=True) for _ in "12"
    ]
    assert [(run.stdout, run.stderr) for run in runs] == [("True\n", ""), ("False\n", "")]


@pytest.mark.neural
def test_what_is_no_whole_model_is_refused(tmp_path):
    shutil.copytree(TINY_BERT, tmp_path / "wordless", ignore=shutil.ignore_patterns("vocab.txt"))
    (tmp_path / "empty").mkdir()
    for name in ("absent", "empty", "wordless"):
        with pytest.raises(ClsiError, match=f"cannot load .*{name}"):
            embed(str(tmp_path / name), ["水"])


@pytest.mark.neural
def test_an_essay_model_finds_its_folder_from_anywhere_and_refuses_another(
    marked, essay, tmp_path, monkeypatch
):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    make_encoder(tmp_path / "bert")
    Scorer(encoder="bert").fit(*marked).save(tmp_path / "m")

    def raw():
        return Scorer.load(tmp_path / "m").assess([essay])[0].estimates["score"].raw

    expected = raw()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert raw() == expected
    (tmp_path / "bert").rename(tmp_path / "elsewhere" / "bert")
    assert raw() == pytest.approx(expected, abs=1e-3)
    make_encoder(tmp_path / "elsewhere" / "bert", seed=1)
    with pytest.raises(ClsiError, match="has changed"):
        raw()


@pytest.mark.neural
@pytest.mark.parametrize(
    ("kind", "settings", "window"),
    [
        ("Bert", {"max_position_embeddings": 512}, 512),
        ("Roberta", {"max_position_embeddings": 512}, 510),
        ("Roberta", {"max_position_embeddings": 514}, 512),
        ("XLMRoberta", {"max_position_embeddings": 64}, 62),
        ("MPNet", {"max_position_embeddings": 64}, 62),
        ("XLNet", {"d_model": 16, "n_head": 2, "d_head": 8, "d_inner": 32}, 512),
        ("T5", {"d_ff": 32, "d_kv": 8, "num_decoder_layers": 1}, 512),
    ],
)
def test_the_window_is_as_long_as_the_model_can_read(tmp_path, kind, settings, window):
    encoder = Encoder(make_encoder(tmp_path / kind, kind, **settings))
    fits, overflows = encoder.token_states(["水" * (window - 2), "水" * (window - 1)])
    assert (len(fits), len(overflows)) == (window, window - 1 + 4)  # each chunk has two special tokens


@pytest.mark.neural
def test_an_encoder_without_chinese_gets_a_warning_on_chinese_alone(tmp_path, bert, caplog):
    english = make_encoder(tmp_path / "english", characters="abc水")
    embed(bert, ["水蒸气遇冷液化成水珠"])
    embed(
        english,
        ["Water is 水, and steam is 水蒸气, and a drop of water is 水珠. So: 水蒸气遇冷, then drops."],
    )
    assert not caplog.records
    for count in (1, 2):  # the second time from the cache
        embed(english, ["水蒸气遇冷液化成水珠"])
        assert caplog.text.count("few or no Chinese characters") == count


@pytest.mark.neural
def test_torch_obeys_jobs():
    script = "import click; from clsi.commands.options import jobs_option\n"
    script += "show = lambda jobs: print(__import__('torch').get_num_threads())\n"
    script += "click.command('show')(jobs_option(show))(['--jobs', '1'])"
    env = os.environ | {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2"}
    assert subprocess.run([sys.executable, "-c", script], env=env, capture_output=True).stdout.strip() == b"1"


def test_batches_are_of_like_or_of_equal_length():
    lengths = [3, 5, 5, 4, 20, 5]
    assert list(like_lengths(lengths, 10, padded=True)) == [[4], [1, 2], [5, 3], [0]]
    assert list(like_lengths(lengths, 10, padded=False)) == [[4], [1, 2], [5], [3], [0]]


@pytest.mark.neural
@pytest.mark.parametrize(
    ("kind", "settings"),
    [("Bert", {}), ("Albert", {}), ("T5", {"d_ff": 32, "d_kv": 8, "num_decoder_layers": 1})],
)
def test_integers_give_nearly_the_same_states_whatever_the_batch(tmp_path, kind, settings):
    name = make_encoder(tmp_path / kind, kind, **settings)
    encoder = QuantisedEncoder(name, (0.5, 1.0), quantisation=ALWAYS)
    exact, rough = Encoder(name, (0.5, 1.0)).embed(TEXTS), encoder.embed(TEXTS)
    network = _Network(name, 1.0, ALWAYS)
    assert np.linalg.norm(rough - exact) < 0.05 * np.linalg.norm(exact)
    assert np.array_equal(rough, exact) != network.quantised
    assert network.means(encoder, TEXTS[:1])[0] == pytest.approx(rough[0], abs=1e-6)
    assert encoder.embed(["水珠"]) == pytest.approx(Encoder(name, (0.5, 1.0)).embed(["水珠"]), abs=1e-5)


@pytest.mark.neural
def test_a_feature_that_is_huge_in_every_token_leaves_the_others_their_precision():
    import torch

    from clsi.encoders.int8 import Int8Linear

    if not hasattr(torch.ops.onednn, "qlinear_prepack"):
        pytest.skip("this build of torch has no oneDNN")
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 32).requires_grad_(False), torch.randn(2, 50, 64)
    inputs[..., 0] += 500
    errors = Int8Linear(layer, inputs[0], 1)(inputs[1:]) - layer(inputs[1:])
    assert errors.abs().max() < 0.05


@pytest.mark.neural
def test_layers_past_the_deepest_that_is_read_are_dropped(tmp_path):
    name = make_encoder(tmp_path / "bert")
    assert len(_Network(name, 0.5, None).model.encoder.layer) == 2
    whole = Encoder(name, (0.25, 0.5, 1.0)).embed(TEXTS)
    assert Encoder(name, (0.25, 0.5)).embed(TEXTS) == pytest.approx(whole[:, :2], abs=1e-6)
