"""Diverse paraphrases of unlabelled answers."""

import functools
from typing import Any

import numpy as np
import torch

from clsi.answers.cleaning import clean
from clsi.encoders import pretrained
from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.progress import progress
from clsi.text.batches import batches

PARAPHRASES = 5  # Z
_REPLACED = 0.15  # the share of an answer's words that one paraphrase replaces
_CANDIDATES = 20
_CACHED = 4096  # answers, whose paraphrases then serve every fold and trait
_BEAMS_A_GROUP = 3  # 15 beams in all, as in the paper
_DIVERSITY_PENALTY = 0.5
_ANSWERS_A_BATCH = 8


def substitute(encoder: str, texts: list[str], limit: int, seed: int) -> list[list[str]]:
    """Paraphrases of each text's first `limit` tokens, from the encoder's masked-language head."""
    version = pretrained.version(encoder)
    return [
        _variants(encoder, version, text, limit, seed)
        for text in progress(texts, Message("progress.paraphrasing"), len(texts))
    ]


@functools.lru_cache(maxsize=1)
def _head(encoder: str, version: str) -> tuple[Any, Any]:
    try:
        return pretrained.load(encoder, "AutoModelForMaskedLM")
    except ClsiError as error:
        raise ClsiError(Message("answers.no_head", encoder=encoder)) from error


@functools.lru_cache(maxsize=_CACHED)
def _variants(encoder: str, version: str, text: str, limit: int, seed: int) -> list[str]:
    """Each variant replaces other words in turn, and no replacement is used twice in one place.

    The head reads the text unmasked. So one pass serves all the variants, and it offers words like the
    writer's, where behind a mask it would offer any that fits the sentence.
    """
    tokeniser, model = _head(encoder, version)
    limit = min(limit, pretrained.window(tokeniser, model))
    tokens = tokeniser(text, truncation=True, max_length=limit, return_offsets_mapping=True)
    spans, words = tokens["offset_mapping"], tokens.word_ids()
    places = [place for place, (start, end) in enumerate(spans) if text[start:end].isalnum()]
    places = [place for place in places if words.count(words[place]) == 1] or places  # whole words, if any
    if not places:
        return [text] * PARAPHRASES
    with torch.inference_mode():
        (logits,) = model(input_ids=torch.tensor([tokens["input_ids"]], device=model.device)).logits
    rng = np.random.default_rng([seed, *text.encode()])
    replaced = np.resize(rng.permutation(places), (PARAPHRASES, max(1, round(_REPLACED * len(places)))))
    taken = {place: {text[slice(*spans[place])]} for place in places}
    variants = []
    for chosen in replaced:
        variant = text[: max(end for _, end in spans)]
        for place in sorted(chosen.tolist(), reverse=True):
            word = _draw_word(logits[place], tokeniser, taken[place], rng) or text[slice(*spans[place])]
            taken[place].add(word)
            variant = variant[: spans[place][0]] + word + variant[spans[place][1] :]
        variants.append(variant)
    return variants


def _draw_word(logits: torch.Tensor, tokeniser: Any, taken: set[str], rng: np.random.Generator) -> str:
    """One of the likeliest words, drawn by its probability (the Gumbel-max trick). Empty if all are taken."""
    best = logits.topk(min(_CANDIDATES, len(logits)))
    order = np.argsort(-(best.values.float().cpu().numpy() + rng.gumbel(size=len(best.values))))
    words = (clean(tokeniser.decode([token])) for token in best.indices.cpu().numpy()[order].tolist())
    return next((word for word in words if word.isalnum() and word not in taken), "")


def rewrite(paraphraser: str, texts: list[str], limit: int) -> list[list[str]]:
    """Paraphrases from a sequence-to-sequence model, by diverse beam search."""
    tokeniser, model = pretrained.load(paraphraser, "AutoModelForSeq2SeqLM")
    pieces = [token for ids in tokeniser(texts, verbose=False).input_ids for token in ids]
    if pieces.count(tokeniser.unk_token_id) > len(pieces) / 5:
        raise ClsiError(Message("answers.foreign_paraphraser", name=paraphraser))
    task = "paraphrase: " if "t5" in model.config.model_type else ""  # T5 is told its task; BART is not
    families = []
    for batch in progress(
        batches(texts, _ANSWERS_A_BATCH), Message("progress.paraphrasing"), len(texts), len
    ):
        prompts = [task + text for text in batch]
        inputs = tokeniser(prompts, truncation=True, max_length=limit, padding=True, return_tensors="pt")
        groups = [
            tokeniser.batch_decode(ids, skip_special_tokens=True) for ids in _decode_groups(model, inputs)
        ]
        families += [[clean(group[row]) or text for group in groups] for row, text in enumerate(batch)]
    return families


def _decode_groups(model: Any, inputs: Any) -> list[torch.Tensor]:
    groups: list[torch.Tensor] = []

    def shun_earlier_groups(written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """Hamming diversity: a token costs more for each earlier group that has it at this position."""
        position, beams = written.shape[1], torch.arange(len(scores), device=scores.device)
        for group in groups:
            if position < group.shape[1]:
                scores[beams, group[:, position].repeat_interleave(_BEAMS_A_GROUP)] -= _DIVERSITY_PENALTY
        return scores

    with torch.inference_mode(), pretrained.quiet():
        for _ in range(PARAPHRASES):
            best = model.generate(
                input_ids=inputs.input_ids.to(model.device),
                attention_mask=inputs.attention_mask.to(model.device),
                num_beams=_BEAMS_A_GROUP,
                num_return_sequences=1,
                do_sample=False,
                max_new_tokens=inputs.input_ids.shape[1] + 8,
                logits_processor=[shun_earlier_groups],
            )
            groups.append(best)
    return groups
