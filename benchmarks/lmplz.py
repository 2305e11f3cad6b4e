"""`build-lm --segmented` beside KenLM's `lmplz` and `build_binary`, in time and peak memory.

python benchmarks/lmplz.py [--kenlm FOLDER] [--rounds 3]    (on an idle machine)

The two programs are in FOLDER, or on the PATH. To build them, with cmake and Boost, unpack what
`pip download --no-binary kenlm kenlm` fetches, and run there:
cmake -B build && cmake --build build --target lmplz build_binary
"""

import argparse
import gzip
import shutil

import numpy as np
from common import CLSI, CORPORA, WORK, compile_sources, corpus
from size import Cost, run

from clsi.lm.corpus import VOCABULARY_SIZE, limit_vocabulary, tokenise
from clsi.lm.ngrams import END, START


def segmented():
    """The three corpora in the words of the full LM, a sentence a line."""
    path = WORK / "segmented.txt"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        texts = (gzip.decompress(corpus(name).read_bytes()).decode() for name in CORPORA)
        found = limit_vocabulary(tokenise(texts, jobs=2), VOCABULARY_SIZE)
        words = np.array([f"{word} " for word in found.words], object)
        words[START], words[END] = "", "\n"
        path.write_text("".join(words[found.tokens]), encoding="utf-8")
    return path


def show(label, own, peer, its_name):
    seconds, cpu, memory = np.divide(own, peer)
    print(f"{label}, over {its_name}: time {seconds:.2f}, CPU time {cpu:.2f}, peak memory {memory:.2f}")
    print(f"  {own.seconds:.1f} s and {own.gigabytes:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kenlm", metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    lmplz, build_binary = (shutil.which(name, path=options.kenlm) for name in ("lmplz", "build_binary"))
    if not lmplz or not build_binary:
        parser.error("lmplz and build_binary were not found")
    compile_sources()
    text, arpa = segmented(), WORK / "lmplz.arpa"
    build = [*CLSI, "build-lm", text, "--segmented", "--force", "-o", WORK / "segmented.lm"]
    commands = [
        [lmplz, "-o", "3", "-S", "1G", "-T", WORK, "--text", text, "--arpa", arpa],
        [build_binary, arpa, WORK / "lmplz.binary"],
        build,
        [*build, "--arpa", WORK / "segmented.arpa"],
    ]
    rounds = [[run(*command) for command in commands] for _ in range(options.rounds)]
    estimating, packing, plain, with_arpa = (min(costs) for costs in zip(*rounds, strict=True))
    both = Cost(*np.add(estimating, packing)[:2], max(estimating.gigabytes, packing.gigabytes))
    show("build-lm", plain, both, "lmplz and build_binary")
    show("build-lm --arpa", with_arpa, estimating, "lmplz")


if __name__ == "__main__":
    main()
