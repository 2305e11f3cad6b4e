"""Write the weights behind the error rates that `fit --writers learner` scores by.

python training/errors/train.py ../shared build/benchmarks/full.lm --leave-out 1
"""

import argparse
from pathlib import Path

import numpy as np
from rates import RateLearner

from clsi.essays.features.errors import WEIGHTS
from clsi.wfst.files import open_lm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder of the public data")
    parser.add_argument("lm", type=Path, help="the full LM")
    parser.add_argument(
        "--leave-out", type=int, nargs="*", default=[1], help="folds that nothing learns from"
    )
    options = parser.parse_args()
    rates = RateLearner(options.shared, [open_lm(None), open_lm(options.lm)]).without(options.leave_out)
    fields = dict(vars(rates))
    contexts = {
        name: value for name, value in vars(fields.pop("contexts")).items() if isinstance(value, np.ndarray)
    }
    np.savez_compressed(WEIGHTS / "errors.npz", **fields, **contexts)


if __name__ == "__main__":
    main()
