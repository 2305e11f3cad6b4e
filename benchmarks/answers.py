"""Mean QWK per prompt of a short-answer method, over whole test sets, from few marks and from all."""

import argparse
import functools

import numpy as np
from joblib import Parallel, delayed
from questions import SETS, agreement, keep_shots, questions, use_bfloat16

from clsi.model.methods import METHODS
from clsi.scales.settings import Settings


def marked(split, shots, draw):
    return split.scores if shots == "all" else keep_shots(split.scores, int(shots), draw)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=SETS)
    parser.add_argument(
        "--method", choices=[name for name in METHODS if METHODS[name].for_answers], default="short-answer"
    )
    parser.add_argument("--encoder")
    parser.add_argument("--shots", nargs="+", default=["3", "10", "all"])
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--bfloat16", action="store_true")
    options = parser.parse_args()
    if options.bfloat16:
        use_bfloat16()
    settings = Settings(method=options.method, encoder=options.encoder)
    for name in options.sets:
        prompts = questions(name).values()
        for shots in options.shots:
            draws = range(1 if shots == "all" else options.draws)
            marks = [functools.partial(marked, shots=shots, draw=draw) for draw in draws]
            tasks = (delayed(agreement)(splits, settings, mark) for mark in marks for splits in prompts)
            kappas = np.reshape(Parallel(options.jobs, "multiprocessing")(tasks), (len(marks), -1))
            each = " ".join(f"{kappa:.3f}" for kappa in kappas.mean(axis=0))
            print(f"{name:9} {shots:>3} shots  QWK {kappas.mean():.3f}  by prompt: {each}", flush=True)


if __name__ == "__main__":
    main()
