"""Texts as the hidden states of a frozen pretrained encoder. Only a new text needs torch."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.scoring import pretrained
from clsi.scoring.remembered import remembered

DEPTHS = (0.5, 0.75, 1.0)  # the layers that are read, as shares of the encoder's depth
_LONGEST_CHUNK = 512
_TOKENS_A_BATCH = 2048


def embed(name: str, texts: Sequence[str]) -> np.ndarray:
    """The mean hidden state of each text, as (texts, layers, hidden). `name` is a hub name or a folder."""
    return np.ascontiguousarray(pool(name, texts)[:, 0])


def pool(name: str, texts: Sequence[str]) -> np.ndarray:
    """The mean and the maximum over each text's tokens, as (texts, 2, layers, hidden)."""
    version = pretrained.version(name)
    pooled = remembered(
        f"pooled {DEPTHS} {version}", texts or [""], lambda new: _Encoder.of(name, version).pool(new)
    )
    return np.stack(pooled)[: len(texts)]


def token_states(name: str, texts: Sequence[str], limit: int | None = None) -> list[np.ndarray]:
    """The last layer's states for each text's tokens, or the first `limit`: (tokens, hidden) in float16."""
    version = pretrained.version(name)
    return remembered(
        f"tokens {limit} {version}", texts, lambda new: _Encoder.of(name, version).read(new, limit)
    )


def check_encoder(name: str, found: np.ndarray, expected: np.ndarray) -> None:
    """Refuse an encoder whose reading of a text is no longer what the model was fitted on."""
    if found.shape != expected.shape or np.linalg.norm(found - expected) > 0.05 * np.linalg.norm(expected):
        raise ClsiError(
            f"the encoder {name} has changed since this model was fitted. Restore it, or fit again."
        )


class _Encoder:
    def __init__(self, name: str) -> None:
        self.tokeniser, self.model = pretrained.load(name, "AutoModel")
        config = self.model.config
        if config.is_encoder_decoder:
            self.model = self.model.get_encoder()
        if self.model.main_input_name != "input_ids":
            raise ClsiError(f"cannot use {name} as an encoder: it is not a model of text.")
        pretrained.use_onednn(self.model)
        positions = getattr(config, "max_position_embeddings", _LONGEST_CHUNK)
        self.window = min(_LONGEST_CHUNK, self.tokeniser.model_max_length, positions)
        self.layers = [math.ceil(depth * config.num_hidden_layers) for depth in DEPTHS]
        # The special tokens that go round a text, such as [CLS] and [SEP].
        framed = self.tokeniser("a", return_special_tokens_mask=True)
        ids, special = framed["input_ids"], framed["special_tokens_mask"]
        self.opening, self.closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]

    @staticmethod
    @functools.lru_cache(maxsize=1)
    def of(name: str, version: str) -> "_Encoder":
        return _Encoder(name)

    def pool(self, texts: list[str]) -> list[np.ndarray]:
        chunks = [(row, chunk) for row, text in enumerate(texts) for chunk in self._chunks(text)]
        shape = len(texts), len(DEPTHS), self.model.config.hidden_size
        sums, peaks, counts = np.zeros(shape), np.full(shape, -np.inf), np.zeros((len(texts), 1, 1))
        for position, states in self._states([chunk for _, chunk in chunks]):
            row = chunks[position][0]
            sums[row] += states.sum(axis=0)
            peaks[row] = np.maximum(peaks[row], states.max(axis=0))
            counts[row] += len(states)
        return list(np.stack([sums / counts, peaks], axis=1).astype(np.float32))

    def read(self, texts: list[str], limit: int | None) -> list[np.ndarray]:
        chunked = [[self._start(text, limit)] if limit else self._chunks(text) for text in texts]
        states = self._states([chunk for chunks in chunked for chunk in chunks])
        last = {position: found[:, -1].astype(np.float16) for position, found in states}
        ordered = (last.pop(position) for position in range(len(last)))
        return [np.concatenate([next(ordered) for _ in chunks]) for chunks in chunked]

    def _tokens(self, text: str) -> list[int]:
        text = text.encode("utf-8", "replace").decode()  # tokenisers refuse a lone surrogate
        return self.tokeniser(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        ).input_ids

    def _framed(self, tokens: list[int]) -> list[int]:
        return [*self.opening, *tokens, *self.closing] or [self.tokeniser.unk_token_id or 0]

    def _start(self, text: str, limit: int) -> list[int]:
        room = min(limit, self.window) - len(self.opening) - len(self.closing)
        return self._framed(self._tokens(text)[:room])

    def _chunks(self, text: str) -> list[list[int]]:
        """The fewest chunks that fit the window, of equal length so that none is a stub without context."""
        tokens = np.array(self._tokens(text), int)
        count = math.ceil(len(tokens) / (self.window - len(self.opening) - len(self.closing)))
        return [self._framed(part.tolist()) for part in np.array_split(tokens, max(count, 1))]

    def _states(self, chunks: list[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
        """Each chunk's position in the list, and its states as (tokens, layers, hidden)."""
        waiting = sorted(range(len(chunks)), key=lambda position: -len(chunks[position]))
        while waiting:
            size = _TOKENS_A_BATCH // len(chunks[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            states = self._forward([chunks[position] for position in batch])
            for position, padded in zip(batch, states, strict=True):
                yield position, padded[: len(chunks[position])]

    def _forward(self, chunks: list[list[int]]) -> Any:
        import torch

        ids = torch.full((len(chunks), len(chunks[0])), self.tokeniser.pad_token_id or 0)
        mask = torch.zeros_like(ids)
        for row, chunk in enumerate(chunks):
            ids[row, : len(chunk)], mask[row, : len(chunk)] = torch.tensor(chunk), 1
        device = self.model.device
        with torch.inference_mode():
            output = self.model(
                input_ids=ids.to(device), attention_mask=mask.to(device), output_hidden_states=True
            )
            return (
                torch.stack([output.hidden_states[layer] for layer in self.layers], dim=2)
                .float()
                .cpu()
                .numpy()
            )
