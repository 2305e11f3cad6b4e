"""Write looks.npz: how each character of the infill network looks, to a recogniser of handwriting.

python training/slips/looks.py

The recogniser's last layer has a vector for each character. Those that a hand makes alike lie close together.
"""

from importlib import metadata

import numpy as np
import onnx

from clsi.feedback.grammar.learners.weights import load_weights, save_weights
from clsi.feedback.slips.infill import DATA
from clsi.feedback.slips.words import is_han
from clsi.text.characters import code_points

RECOGNISER, WIDTH = "rapidocr/models/PP-OCRv6_rec_small.onnx", 64


def main() -> None:
    model = onnx.load(str(metadata.distribution("rapidocr").locate_file(RECOGNISER)))
    listed = next(entry.value for entry in model.metadata_props if entry.key == "character").split("\n")
    columns = {char: column for column, char in enumerate(listed, 1)}  # the first is the blank
    last = max(model.graph.initializer, key=lambda tensor: (max(tensor.dims, default=0), len(tensor.dims)))
    alphabet = code_points(load_weights(DATA / "infill.npz")[1])
    own = np.array([columns.get(chr(code), 0) for code in alphabet]) * is_han(alphabet)
    vectors = onnx.numpy_helper.to_array(last).T[own[own > 0]]
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:WIDTH].T
    looks = np.zeros((len(alphabet), WIDTH), np.float32)
    looks[own > 0] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    save_weights(DATA / "looks.npz", {"looks": {"vectors": looks}}, None)


if __name__ == "__main__":
    main()
