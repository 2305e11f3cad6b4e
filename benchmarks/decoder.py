"""The decoder's speed beside jieba and KenLM, its search errors, and its use of two cores.

python benchmarks/decoder.py    (on an idle machine)
"""

import subprocess
import time

import kenlm
import numpy as np
import rjieba
from common import CLSI, CORPORA, WORK, corpus, essay_set, lm
from segment import tokenizer

from clsi.text.normalise import normalise
from clsi.wfst.confusions import read_confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm

ROUNDS = 5
EXACT_BEAM = 1000  # more than the states that any position reaches, with a margin of 500: nothing is pruned


def peer_model():
    path = WORK / "full.arpa"
    if not path.exists():
        command = [*CLSI, "build-lm", *map(corpus, CORPORA), "-o", WORK / "peer.lm", "--arpa", path]
        subprocess.run(command, check=True)
    return kenlm.Model(str(path))


def fastest(tasks):
    """Each task's best time. The tasks take turns, so that a slow spell falls on all alike."""
    times = dict.fromkeys(tasks, np.inf)
    for _ in range(ROUNDS):
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            times[name] = min(times[name], time.perf_counter() - start)
    return times


if __name__ == "__main__":
    texts, wfst, peer = essay_set("acea")[0], open_lm(lm()), peer_model()
    text = normalise(texts)
    sentences = text.sentences()  # all sides start from the same normalised sentences
    genuine, modified = Decoder(wfst), Decoder(wfst, read_confusions())

    def with_kenlm(cut):
        for sentence in sentences:
            list(peer.full_scores(" ".join(cut(sentence))))

    times = fastest(
        {
            "rjieba + kenlm": lambda: with_kenlm(rjieba.cut),
            "jieba + kenlm": lambda: with_kenlm(tokenizer().lcut),
            "genuine": lambda: genuine.decode(text, 1),
            "genuine, two cores": lambda: genuine.decode(text, 2),
            "modified": lambda: modified.decode(text, 1),
            "modified, two cores": lambda: modified.decode(text, 2),
        }
    )
    for name, seconds in times.items():
        print(f"{name}: {len(text.chars) / seconds / 1e6:.2f}M characters a second")
    sample = normalise(texts[::20])  # an exact search in Modified mode is very slow
    for name, decoder, rival in (
        ("genuine", genuine, "rjieba + kenlm"),
        ("modified", modified, "jieba + kenlm"),
    ):
        exact = Decoder(wfst, decoder.confusions, EXACT_BEAM, screen=None).decode(sample, 2).scores
        found = np.mean(decoder.decode(sample, 2).scores >= exact - 1e-6)
        print(
            f"{name}: {times[rival] / times[name]:.2f} times the speed of {rival}; "
            f"two cores {times[name] / times[f'{name}, two cores']:.2f} times one; "
            f"the best path in {found:.2%} of {len(exact):,} sentences"
        )
