"""Write frames.json: the chance that 的 is a slip in each frame, by Bayes' rule over counts in edited text.

python training/spelling/frames.py
"""

import json
from collections import Counter
from pathlib import Path

from sources import DATA

from clsi.feedback.spelling.frames import FRAMES, framed
from clsi.feedback.spelling.guards import working_copy
from clsi.feedback.spelling.particles import PARTICLES
from clsi.files.documents.reading import read_text
from clsi.wfst.confusions import TABLES, read_confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm

UNSEEN = 0.5  # added to each count


def main(*corpora: Path) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for corpus in corpora:
        text = working_copy(read_text(corpus).splitlines())
        places = framed(text, Decoder(open_lm(None)).decode(text))
        counts.update((name, chr(text.chars[place])) for place, name in places)
    costs, confidences = read_confusions().candidates("的"), {}
    for name, frame in FRAMES.items():
        print(name, {particle: counts[name, particle] for particle in PARTICLES})
        slips = counts[name, frame.particle] * 10 ** -costs[frame.particle]
        confidences[name] = round(slips / (slips + counts[name, "的"] + UNSEEN), 3)
    (TABLES / "frames.json").write_text(json.dumps(confidences) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*(DATA / "corpora" / f"{name}.txt.gz" for name in ("news", "mixture")))
