"""The tagger's first schooling: edited text with errors put in."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from embeddings import choose_vocabulary, embed
from network import CHARACTER_WIDTH, WORD_WIDTH, Lessons, Network, lessons_of, teach
from spoiling import Spoiler
from tagged import Essay, Sentence, segmented

from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary
from clsi.text.characters import code_points
from clsi.wfst.transducer import Wfst

ROUNDS, PASSAGES_A_ROUND = 24, 12_000


@dataclass
class Corpus:
    passages: list[Essay]
    weights: np.ndarray

    def draw(self, count: int, chance: random.Random) -> list[Essay]:
        return chance.choices(self.passages, self.weights.tolist(), k=count)


def mended(essays: list[Essay]) -> list[Essay]:
    texts = ([sentence.corrected().text for sentence in essay] for essay in essays)
    return [[Sentence(text, []) for text in own if text] for own in texts]


def pretrain(wfst: Wfst, corpus: Corpus, essays: list[Essay]) -> tuple[TaggerVocabulary, Network]:
    torch.manual_seed(0)
    vocabulary, network = _untaught(wfst, corpus, essays)
    spoiler, right = Spoiler(wfst, vocabulary, essays), mended(essays)

    def lessons() -> Lessons:
        passages = corpus.draw(PASSAGES_A_ROUND, spoiler.chance)
        passages += spoiler.chance.sample(right, len(right) // 8)
        return lessons_of(wfst, vocabulary, spoiler.spoil(passages, (0.5, 1.5, 2, 2.5)))

    teach(network, lessons, ROUNDS, rate=4e-3, dropout=0)
    return vocabulary, network


def _untaught(wfst: Wfst, corpus: Corpus, essays: list[Essay]) -> tuple[TaggerVocabulary, Network]:
    kept = np.random.default_rng(0).random(len(corpus.weights)) < 2 * corpus.weights
    passages = [passage for passage, keep in zip(corpus.passages, kept, strict=True) if keep] + mended(essays)
    texts = [sentence.text for passage in passages for sentence in passage]
    sentences = segmented(wfst, texts)
    vocabulary = choose_vocabulary(sentences, essays)
    network = Network(vocabulary)
    words = np.array([vocabulary.word_ids.get(word, 0) for sentence in sentences for word in sentence])
    characters = vocabulary.character_ids(code_points("".join(texts)))
    network.words.weight.data = torch.from_numpy(embed(words, len(vocabulary.words), WORD_WIDTH))
    network.characters.weight.data = torch.from_numpy(
        embed(characters, len(vocabulary.characters), CHARACTER_WIDTH)
    )
    return vocabulary, network
