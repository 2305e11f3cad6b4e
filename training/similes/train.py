"""Fit the weights that tell a simile from a literal 像, and write clsi/feedback/praise/data/similes.json.

python training/similes/train.py

It reads rhetoric/similes-train alone (Liu et al. 2018), and needs clsi[neural]. The model is a logistic
regression on `similes.features`, each scaled by how unevenly it falls between the classes. In some roles a
character also brings its input vector from bert-base-chinese, so that 珠 learns from 玉. That is linear too,
and is added into the character's own weight: checking needs no vectors. The threshold has the best F1 in
five-fold cross-validation.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

from common import rows

from clsi.encoders.characters import NAME
from clsi.feedback.praise.similes import WEIGHTS, features
from clsi.feedback.spelling.guards import working_copy

C = 0.15
DIMENSIONS = 192
WITH_VECTORS = ("left", "before", "after", "vehicle", "head", "head_characters")
SMALLEST = 0.015  # a weight below this is not stored
FOLDS = 5


def character_vectors():
    """Unit vectors for the 3,755 common characters of GB 2312."""
    from transformers import AutoModel, AutoTokenizer

    ids = AutoTokenizer.from_pretrained(NAME).get_vocab()
    common = [c for c in ids if len(c) == 1 and b"\xb0" <= c.encode("gb2312", "ignore") < b"\xd8"]
    common.sort()
    table = AutoModel.from_pretrained(NAME).get_input_embeddings().weight.detach().numpy()
    vectors = table[[ids[char] for char in common]]
    vectors = unit(vectors - vectors.mean(axis=0))
    return common, unit(vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def named(text):
    before, _, after = text.partition("像")
    return [(role, string) for role, strings in features(before, after).items() for string in strings]


def fit(counts, labels, vectors, columns):
    """A weight for each column, and the bias. `columns` has, by role, the column of each vector."""
    similes, others = (counts[labels == label].sum(axis=0).A1 for label in (1, 0))
    ratios = np.log((similes + 1) / (similes + 1).sum() * (others + 1).sum() / (others + 1))
    scales = (np.sqrt(np.abs(ratios)) + 0.2) * (similes + others > 1)
    width = len(scales)

    def weights(free):
        own = free[:width] * scales
        own[columns] += free[width:-1].reshape(len(columns), -1) @ vectors.T
        return own

    def loss(free):
        margins = counts @ weights(free) + free[-1]
        errors = expit(margins) - labels
        slopes = counts.T @ errors
        penalty = np.append(free[:-1], 0) / C
        value = (np.logaddexp(0, margins) - labels * margins).sum() + penalty @ free / 2
        return value, np.r_[slopes * scales, (slopes[columns] @ vectors).ravel(), errors.sum()] + penalty

    start = np.zeros(width + len(columns) * DIMENSIONS + 1)
    free = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    fitted = weights(free)
    return np.where(np.abs(fitted) < SMALLEST, 0, fitted), free[-1]


def main():
    table = rows("rhetoric/similes-train")
    labels = np.array([int(row["simile"]) for row in table])
    samples = list(map(named, working_copy([row["text"] for row in table]).strings()))
    characters, vectors = character_vectors()
    embedded = [[(role, char) for char in characters] for role in WITH_VECTORS]
    counter = CountVectorizer(analyzer=list, binary=True, dtype=float).fit(samples + embedded)
    counts = counter.transform(samples)
    columns = np.array([[counter.vocabulary_[name] for name in names] for names in embedded])

    margins, folds = np.zeros(len(labels)), np.arange(len(labels)) % FOLDS
    for fold in range(FOLDS):
        weights, bias = fit(counts[folds != fold], labels[folds != fold], vectors, columns)
        margins[folds == fold] = counts[folds == fold] @ weights + bias
    score, threshold = max((f1_score(labels, margins > t), t) for t in np.arange(-0.5, 0.55, 0.1))
    print(f"cross-validated F1 {score:.3f} at a threshold of {threshold:.1f}")

    weights, bias = fit(counts, labels, vectors, columns)
    weights[counter.vocabulary_["sentence", "^"]] += bias - threshold  # every sentence has it
    stored = {role: {} for role in features("", "")}
    for (role, string), column in sorted(counter.vocabulary_.items()):
        if weights[column]:
            stored[role][string] = round(1000 * weights[column])
    WEIGHTS.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
