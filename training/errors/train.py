"""Write the weights behind the error rates that `fit --writers learner` scores by.

python training/errors/train.py [--no-probe]
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from probes import ProbeLearner
from rates import RateLearner

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from common import SHARED, lm

from clsi.encoders.characters import CharacterEncoder
from clsi.essays.features.errors import WEIGHTS
from clsi.wfst.files import open_lm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--leave-out", type=int, nargs="*", default=[1], help="folds that nothing learns from"
    )
    parser.add_argument("--no-probe", action="store_true", help="leave the probe of the encoder's states")
    options = parser.parse_args()
    rates = RateLearner(SHARED, [open_lm(None), open_lm(lm())]).without(options.leave_out)
    fields = dict(vars(rates))
    contexts = {
        name: value for name, value in vars(fields.pop("contexts")).items() if isinstance(value, np.ndarray)
    }
    np.savez_compressed(WEIGHTS / "errors.npz", **fields, **contexts)
    if not options.no_probe:
        probe = ProbeLearner(SHARED, CharacterEncoder()).without(options.leave_out)
        np.savez_compressed(WEIGHTS / "probe.npz", **vars(probe))


if __name__ == "__main__":
    main()
