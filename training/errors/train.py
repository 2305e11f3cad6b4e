"""Write the weights behind the error rates that `fit --writers learner` scores by.

python training/errors/train.py ../shared build/benchmarks/full.lm --leave-out 1 --probe
"""

import argparse
from pathlib import Path

import numpy as np
from probes import ProbeLearner
from rates import RateLearner

from clsi.encoders.characters import CharacterEncoder
from clsi.essays.features.errors import WEIGHTS
from clsi.wfst.files import open_lm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder of the public data")
    parser.add_argument("lm", type=Path, help="the full LM")
    parser.add_argument(
        "--leave-out", type=int, nargs="*", default=[1], help="folds that nothing learns from"
    )
    parser.add_argument("--probe", action="store_true", help="also the probe of the encoder's states")
    options = parser.parse_args()
    rates = RateLearner(options.shared, [open_lm(None), open_lm(options.lm)]).without(options.leave_out)
    fields = dict(vars(rates))
    contexts = {
        name: value for name, value in vars(fields.pop("contexts")).items() if isinstance(value, np.ndarray)
    }
    np.savez_compressed(WEIGHTS / "errors.npz", **fields, **contexts)
    if options.probe:
        probe = ProbeLearner(options.shared, CharacterEncoder()).without(options.leave_out)
        np.savez_compressed(WEIGHTS / "probe.npz", **vars(probe))


if __name__ == "__main__":
    main()
