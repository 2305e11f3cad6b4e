import string

import pytest

CHARACTERS = "水蒸气遇冷液化成珠瓶子漏了不知道很空中的。,"


@pytest.fixture(scope="session")
def make_bert():
    """Write a tiny BERT with random weights and a window of 32 tokens."""

    def make(folder, seed=0, kind="BertForMaskedLM"):
        import torch
        import transformers

        folder.mkdir(exist_ok=True)
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, *string.ascii_lowercase]
        (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
        config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=32, **sizes)
        torch.manual_seed(seed)
        getattr(transformers, kind)(config).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def bert(make_bert, tmp_path_factory):
    return make_bert(tmp_path_factory.mktemp("bert"))
