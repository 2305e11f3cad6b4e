"""Write second.npz: a second opinion for the head that reads the encoder's states.

python training/learners/second.py

The first head learned from errors put into edited text before it met the encoder. This one starts from
nothing but the base tagger's embeddings, so the two go wrong in different places. It learns from folds 2-5.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from network import Network, lessons_of, teach
from tagged import joined, read_tocfl

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from common import SHARED

from clsi.encoders.characters import CharacterEncoder
from clsi.encoders.quantisation import Quantisation
from clsi.feedback.grammar.learners.detector import WEIGHTS, load_detector
from clsi.feedback.grammar.learners.weights import save_weights
from clsi.wfst.files import open_lm

FOLDS, PROJECTED, ROUNDS = [2, 3, 4, 5], 112, 5
_BORROWED = ("characters", "words", "shapes")
_FIXES = ("inserted", "substituted")  # it learns these too, but the first head is better at them


def main() -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    base, essays = load_detector(WEIGHTS, False), read_tocfl(SHARED, FOLDS)
    states = CharacterEncoder(quantisation=Quantisation()).read(joined(essays)[0]).states
    lessons = lessons_of(open_lm(None), base.vocabulary, essays)._replace(
        states=states.reshape(len(states), -1)
    )
    network = Network(base.vocabulary, lessons.states[::40].astype(np.float32), PROJECTED)
    network.start_from({f"{name}.weight": base.tagger.weights[f"{name}.weight"] for name in _BORROWED})
    for name in _BORROWED:
        getattr(network, name).requires_grad_(False)
    teach(network, lambda: lessons, ROUNDS, rate=2.5e-3, dropout=0.2, size=1536)
    own = {name: array for name, array in network.arrays().items() if not name.startswith(_BORROWED + _FIXES)}
    save_weights(WEIGHTS / "second.npz", {"tagger": own}, None)


if __name__ == "__main__":
    main()
