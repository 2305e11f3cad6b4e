import numpy as np
import pytest

from clsi.encoders.characters import LAYERS, NAME, CharacterEncoder, is_supported
from clsi.text.normalise import normalise

pytestmark = pytest.mark.neural

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"我去学校了你好。a1⋯"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("masked")
    (folder / "vocab.txt").write_text("\n".join(TOKENS), encoding="utf-8")
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8, "initializer_range": 0.5}
    config = transformers.BertConfig(vocab_size=len(TOKENS), **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return CharacterEncoder(str(folder))


def plain_pass(encoder, text):
    return encoder.model(**encoder.tokeniser(text, return_tensors="pt"), output_hidden_states=True)


def test_states_are_those_of_a_plain_pass_whatever_else_is_in_the_batch(encoder):
    reading = encoder.read(normalise(["你好", "", "我去学校了。"]))
    plain = plain_pass(encoder, "你好")
    assert reading.states.shape == (8, len(LAYERS), 8)
    for column, layer in enumerate(LAYERS):
        assert reading.states[:2, column] == pytest.approx(plain.hidden_states[layer][0, 1:-1], abs=0.01)
    wanted = plain.logits[0, 2].log_softmax(-1)
    assert reading.log_probabilities(np.array([1]))[0] == pytest.approx(wanted, abs=0.02)


def test_each_character_is_one_token(encoder):
    assert [TOKENS[token] for token in encoder.tokens("A11龘…")] == ["a", "1", "1", "[UNK]", "⋯"]


def test_a_text_is_read_once(encoder, monkeypatch):
    first = encoder.read(normalise(["我好。"])).states
    monkeypatch.setattr(encoder, "model", None)
    assert np.array_equal(encoder.read(normalise(["我好。"])).states, first)


def test_no_text_has_no_states(encoder):
    assert encoder.read(normalise([""])).states.shape == (0, len(LAYERS), 8)


def test_only_the_named_model_is_supported(encoder):
    assert is_supported(NAME)
    assert not is_supported("google-bert/bert-base-uncased")
    assert not is_supported(encoder.name)
