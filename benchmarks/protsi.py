"""ProtSi on asap-sas: by question, with the cost of training, and without each of its losses."""

import argparse
import resource
import time

import numpy as np
from questions import fit, keep_shots, predict, questions, qwk, use_bfloat16

from clsi.answers.cleaning import clean
from clsi.answers.grading import Question
from clsi.answers.protsi.grader import ProtsiTrainer
from clsi.scales.scale import Scale
from clsi.scales.settings import PROTSI_LOSSES, Settings

ABLATIONS = (PROTSI_LOSSES, ("supervised", "paraphrase"), ("supervised", "contrastive"), ("supervised",))


def nearest_prototype(prototypes, encoder, split):
    """Equation 9 on the test set: its QWK, then its QWK and accuracy with every level weighted alike."""
    states = encoder.token_states([clean(text) for text in split.test_texts])
    machine = prototypes.levels[prototypes.distances(prototypes.place(states)).argmin(axis=1)]
    human = split.test_scores
    weights = 1 / np.bincount(human.astype(int))[human.astype(int)]
    return qwk(human, machine), qwk(human, machine, weights), np.average(human == machine, weights=weights)


def measure(split, encoder):
    start, cpu = time.perf_counter(), time.process_time()
    marker = fit(split, split.scores, Settings(method="protsi", encoder=encoder))
    wall, cpu = time.perf_counter() - start, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{len(split.texts)} answers: {wall:.0f} s, {cpu:.0f} s of CPU, {peak:.2f} GiB at most", flush=True)
    (grader,) = marker.graders
    whole = qwk(split.test_scores, predict(marker, split.test_texts))
    return whole, *nearest_prototype(grader.prototypes, grader.encoder, split)


def by_question(splits, options):
    print("question, QWK; then by the nearest prototype: QWK, balanced QWK, balanced accuracy")
    figures = []
    for prompt, split in splits.items():
        figures.append(measure(split, options.encoder))
        print(prompt, np.round(figures[-1], 3), flush=True)
    print("mean", np.mean(figures, axis=0).round(3))


def ablation(splits, options):
    print("question, seed, losses; then by the nearest prototype: QWK, balanced QWK, balanced accuracy")
    for prompt, split in splits.items():
        texts, references = list(map(clean, split.texts)), list(map(clean, split.references))
        question = Question(texts, split.texts, split.scores, [], references, Scale.infer(split.scores))
        figures = {losses: [] for losses in ABLATIONS}
        trainer = ProtsiTrainer(question, Settings(method="protsi", encoder=options.encoder))
        for seed in range(options.seeds):
            trainer.settings = Settings(method="protsi", seed=seed)  # the paraphrases stay
            rows = np.flatnonzero(~np.isnan(keep_shots(split.scores, options.shots, seed)))
            for losses, found in figures.items():
                found.append(nearest_prototype(trainer.train(rows, losses), trainer.encoder, split))
                print(prompt, seed, "+".join(losses), np.round(found[-1], 3), flush=True)
        for losses, found in figures.items():
            print(
                prompt,
                "+".join(losses),
                "mean",
                np.mean(found, 0).round(3),
                "sd",
                np.std(found, 0, ddof=1).round(3),
            )


def main():
    parts = {"questions": by_question, "ablation": ablation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--prompts", nargs="+")
    parser.add_argument("--encoder")
    parser.add_argument("--shots", type=int, help="for the ablation: marked answers a level (default: all)")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--bfloat16", action="store_true")
    options = parser.parse_args()
    if options.bfloat16:
        use_bfloat16()
    prompts = questions("asap-sas")
    parts[options.part]({prompt: prompts[prompt][0] for prompt in options.prompts or prompts}, options)


if __name__ == "__main__":
    main()
