"""Format 1 to format 2. Format 1 left its constants to the code, so here they are written into the tree."""

import math
from functools import partial
from typing import Any

import numpy as np

from clsi.storage.migrations import Cached
from clsi.storage.migrations.trees import Fields, new_array, record, renamed, rewrite

Arrays = list[np.ndarray]

_DEPTHS = (0.5, 0.75, 1.0)
_MARK_NAMES = (
    "comma full_stop exclamation question enumeration quote colon semicolon ellipsis title dash bracket"
)
_MARKS = dict(zip(_MARK_NAMES.split(), '，。！？、"：；…《—（', strict=True))
_CUTS = {
    "characters": record("runs", shortest=1, longest=2, spaced=False),
    "letters": record("runs", shortest=2, longest=5, spaced=True),
    "pairs": record("pairs", stem=5, reach=4),
}
_TERMS = {"glsa": "trigrams", "lsi": "words", "rlsi": "words", "lda": "words"}
_SHALLOW = 1e-4  # a step with this steepness is a straight line, to eight digits


def upgrade(tree: Any, arrays: Arrays, cached: Cached) -> Any:
    return rewrite(
        tree,
        {
            "wfst": _wfst,
            "model": partial(_model, arrays),
            "desk": lambda old: record("prompt-model", **old),
            "reader": _analyser,
            "norms": _norms,
            "essay-marker": partial(_essay_marker, arrays),
            "topic": lambda old: old,  # `_norms` finishes it
            "calibration": lambda old: record("linear-calibration", **old),
            "terms": lambda old: record("term-weights", **old),
            "topics": lambda old: record("lda-space", **old, rounds=20),
            "measures": lambda old: record("measures", **old, furthest=3.0),
            "embedding": lambda old: record("embedding", **old, furthest=3.0),
            "curves": lambda old: record(
                "curves", **old, slope=0.25, bumps=(-2.5, -1.5, -0.5, 0.5, 1.5, 2.5)
            ),
            "answer-calibration": lambda old: record("curve-calibration", **old),
            "answer-fragments": lambda old: record("fragments", cut=_CUTS[old.pop("kind")], **old),
            "answer-reader": lambda old: record("featuriser", **old, popularity=0.25),
            "answer-landmarks": lambda old: record("landmarks", **old),
            "answer-token-meaning": _meaning,
            "answer-meaning": partial(_pooled_meaning, arrays),
            "answer-ladder": lambda old: record("steps", levels=old["rungs"], steepness=5.0),
            "answer-focus": partial(_focus, arrays),
            "answer-regression": partial(_gaussian_process, arrays),
            "protsi-grader": _protsi_grader,
        },
    )


def _wfst(old: Fields) -> Any:
    arrays = renamed(old["arrays"]["dict"], arc_sieve="arc_bloom", trie_sieve="trie_bloom")
    return record("wfst", **old | {"arrays": {"dict": arrays}})


def _model(arrays: Arrays, old: Fields) -> Any:
    new = renamed(old, reader="analyser", desks="by_prompt")
    scales = [scale["fields"] for scale in new["scales"]["dict"].values()]
    markers = [own["fields"]["marker"]["fields"] for own in new["by_prompt"]["dict"].values()]
    options = _scale_options(arrays, new, scales)
    new["settings"] = record("settings", **new["settings"]["fields"], **options, spread="human")
    copies = record("copy-finder", training=new.pop("sketches"), alike=0.4, fewest_shingles=12, neighbours=2)
    for marker in () if new["analyser"] else markers:  # format 1 gave a blank the lowest mark of its prompt
        marker["blank_scores"] = [
            scale["low"]
            if scale["grades"]["tuple"] or (options["limits"] and not trait)
            else min(scale["low"], 0)
            for trait, scale in enumerate(scales)
        ]
    return record(
        "model", **new, copies=copies if new["analyser"] else None, register=None, passages=None, strays=None
    )


def _scale_options(arrays: Arrays, model: Fields, scales: list[Fields]) -> Fields:
    """The range, step and grades were not kept. They were given where the marks alone imply other ones."""
    main = scales[0]
    grades = next((scale["grades"] for scale in scales if scale["grades"]["tuple"]), None)
    if main["grades"]["tuple"]:
        return {"limits": None, "step": None, "grades": grades}
    marks, wider = arrays[model["validation"]["fields"]["human"]["array"]][:, 0], False
    for prompt in model["by_prompt"]["dict"].values():
        scale = prompt["fields"]["marker"]["fields"]["scales"][0]["fields"]
        seen = arrays[prompt["fields"]["scores"]["array"]]
        wider |= bool(scale["low"] <= seen[0] - main["step"] or scale["high"] > seen[-1])
    ends = (main["low"], main["high"])
    implied = np.gcd.reduce(np.rint(np.append(marks, ends if wider else []) * 1000).astype(np.int64)) / 1000
    step = None if math.isclose(implied or 1, main["step"]) else main["step"]
    return {"limits": ends if wider else None, "step": step, "grades": grades}


def _encoder(name: str, depths: tuple[float, ...] = (1.0,), limit: int | None = None) -> Any:
    return record("encoder", name=name, depths=depths, longest_chunk=512, limit=limit)


def _analyser(old: Fields) -> Any:
    settings = old["settings"]["fields"]
    combined = settings["method"] == "combined"
    search = {"beam": settings["beam"], "substitutions": 1, "caution": 2.0, "slack": 0.5, "head_start": 0.4}
    return record(
        "analyser",
        decoder=record("decoder", wfst=old["wfst"], confusions=old["confusions"], **search),
        rule=settings["rule"],
        terms=_TERMS.get(settings["method"], "contexts"),
        drops_repeats=combined,
        scores_corrected=False,
        character_ngrams=2 if combined else 0,
        encoder=_encoder(settings["encoder"], _DEPTHS) if combined and settings["encoder"] else None,
        probe="今天天气很好,我们在水边读书。",
        probe_states=old.get("witness_states"),
        conventions=record(
            "conventions", traditional_share=0.05, narrowest_wrap=12, full_line=0.8, wrapped_share=0.4
        ),
        shingling=record("shingling", repeat_length=12, sketch_length=5, ngram_bits=20),
        groups=(
            record("length-features"),
            record("paragraph-features"),
            record("sentence-features"),
            record(
                "punctuation-features",
                marks={"dict": _MARKS},
                endings='。！？…"',
                earned="",
                most_surprisal=0.0,
            ),
            record("fluency-features", gain_limits=(-1, -0.5, 0, 0.5, 1, 2)),
            record("vocabulary-features", rarity_limits=(3.3, 3.8, 4.3, 4.8, 5.3), idiom_length=4),
        ),
        word_order=record("word-order", decoys=(3, 4, 6), largest_gain=2.0),
        letters_per_character=3,
        least_chinese=0.5,
    )


def _essay_marker(arrays: Arrays, old: Fields) -> Any:
    nothing = new_array(arrays, np.zeros(0, np.uint64))
    held_out = record("held-out", digests=nothing, starts=nothing, points={"dict": {}})
    return record("essay-marker", **old, held_out=held_out, novelty=None)


def _norms(old: Fields) -> Any:
    usual = round(math.exp(old["medians"]["dict"]["length.characters"]))
    bars = {"fluent": 0.55, "disfluent": 0.45, "nonsense": 0.3, "fewest_pairs": 10, "least_gain": 0.1}
    windows = {"function_word": 10**-2.8, "windows": 17, "window_share": 0.2, "fewest_words": 40}
    weights = {"from_rest": 0.25, "from_training": 0.5, "strongest": 2.0, "contrast": 0.5}
    flags = [
        record("odd-length", shortest=old["shortest"], longest=old["longest"], usual=usual),
        record("repetition", most=0.15),
        record("disfluency", order_gain=old["order_gain"], **bars),
        record("relevance", **old["topic"], shortest=old["shortest"], **windows, **weights),
    ]
    return record("norms", flags=flags, medians=old["medians"])


def _meaning(old: Fields) -> Any:
    new = renamed(old, witness="probe", witness_mean="probe_mean")
    return record("meaning", **new | {"encoder": _encoder(old["encoder"])})


def _pooled_meaning(arrays: Arrays, old: Fields) -> Any:
    """Mean and peak states of three layers: a meaning with no landmarks. Its centre moved no distance."""
    spreads, states = (arrays[old[name]["array"]].reshape(2, -1) for name in ("spread", "witness_states"))
    nowhere = new_array(arrays, np.zeros((0, spreads.shape[1])))
    return record(
        "meaning",
        encoder=_encoder(old["encoder"], _DEPTHS),
        landmarks=record("landmarks", centre=0.0, spread=1.0, directions=nowhere),
        probe=old["witness"],
        probe_mean=new_array(arrays, states[0]),
        spreads=[*(new_array(arrays, spread) for spread in spreads), 1.0],
    )


def _likeness(arrays: Arrays, stored: Any) -> Any:
    variances = arrays[stored["array"]]
    weights = (0.5, 0.5, 0.3, 0.3, 1.2)[: len(variances)]
    if len(weights) == 4:  # a pooled meaning, whose view of the landmarks is empty
        variances, weights = np.append(variances, 1), (*weights, 0.0)
    return record("likeness", variances=new_array(arrays, variances), weights=weights, width=3.0)


def _focus(arrays: Arrays, old: Fields) -> Any:
    return record("focus", factors=old["factors"], likeness=_likeness(arrays, old["variances"]), share=0.6)


def _gaussian_process(arrays: Arrays, old: Fields) -> Any:
    new = renamed(old, reader="featuriser", ladder="steps")
    likeness = new["likeness"] = _likeness(arrays, new.pop("variances"))
    if not new.get("focus"):
        factors = [1.0] * len(likeness["fields"]["weights"]["tuple"])
        new["focus"] = record("focus", factors=factors, likeness=likeness, share=0.0)
    if not new.get("steps"):
        levels = new_array(arrays, [0.5 - 2 / _SHALLOW, 0.5 + 2 / _SHALLOW])
        new["steps"] = record("steps", levels=levels, steepness=_SHALLOW)
        new |= {
            name: new_array(arrays, arrays[new[name]["array"]][:, None]) for name in ("weights", "slopes")
        }
        new["intercept"] = new_array(arrays, [new["intercept"]])
    return record("gaussian-process", **new)


def _protsi_grader(old: Fields) -> Any:
    new = renamed(old, witness="probe", witness_states="probe_states")
    return record("protsi-grader", **new | {"encoder": _encoder(old["encoder"], limit=90)})
