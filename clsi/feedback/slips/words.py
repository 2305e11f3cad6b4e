"""What no like character explains: a stray or dropped character, a non-word, a measure word, a pronoun."""

import numpy as np

from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.infill import CHARACTER, NOTHING
from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.confidence import learned
from clsi.feedback.spelling.evidence import REACH, Evidence, from_dictionary, from_usage, rivalry
from clsi.feedback.spelling.guards import NUMERALS, Survey
from clsi.feedback.spelling.lexicon import VERBS, lexicon
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.decoder import Decoder
from clsi.wfst.excerpts import excerpts
from clsi.wfst.transducer import Wfst

MEASURES = "个棵只条张本件位座朵片颗块辆把双头匹场首篇部台支根道阵轮幅"
COUNTING = f"{NUMERALS}几这那每"
_PRONOUNS = "我你您他她它"
_PEOPLE = "他她妈爸父母哥姐弟妹爷奶师友生叔姨公婆孩"
_ANTECEDENT_REACH = 40
# The least gains, by the network, that are looked into.
_STRAY, _DROPPED, _OTHER, _MEASURE, _PRONOUN = 4.0, 1.0, 3.8, 0.8, 0.0
_NEVER_DOUBLED, _COMMON_PAIR = "的了是有在到就把", 1.3  # the second is log10 of a frequency
_DOUBLED = 1.2
_UNEXPECTED = -3.8  # the log10 chance of a written character, below which any other is tried
_AMONG = 2500  # the commonest characters, which may be put in
_SIDE = 6  # characters that are decoded again


def proposals(survey: Survey, opinion: Opinion) -> Changes:
    chars, free, network = survey.text.chars, survey.free, opinion.network
    steps, inner = survey.paths.steps, np.ones(len(chars), bool)
    inner[survey.text.sentence_bounds[:-1]] = False
    loose = np.repeat(steps["end"] - steps["start"] == 1, steps["end"] - steps["start"])
    doubled = inner & (chars == np.roll(chars, 1))
    stray = loose & (opinion.instead.kinds[:, NOTHING] - opinion.written > _STRAY) & ~np.roll(doubled, -1)
    lacking = opinion.before.kinds[:, CHARACTER] - opinion.before.kinds[:, NOTHING] > _DROPPED
    gaps = np.flatnonzero(lacking & inner & (free | np.roll(free, 1)) & ~_within(~free & is_han(chars)))
    odd = np.flatnonzero(free & loose & (opinion.written < _UNEXPECTED))
    counting = np.isin(chars, code_points(MEASURES)) & np.isin(np.roll(chars, 1), code_points(COUNTING))
    counted, measures = np.flatnonzero(counting & free & inner), network.tokens(code_points(MEASURES))
    merits = opinion.instead.states[counted] @ network.outputs[measures].T + network.biases[measures]
    pronouns = np.flatnonzero(free & np.isin(chars, code_points("他她")))
    pronouns = pronouns[_before(survey.text, pronouns, "它") > 0]  # the network cannot tell who is meant
    parts = [
        (Changes.of(np.flatnonzero(free & stray), 1, 0), _STRAY),
        (Changes.of(np.flatnonzero(free & doubled), 1, 0), _DOUBLED),
        (Changes.of(gaps, 0, network.likeliest(opinion.before.states[gaps], _AMONG)), _DROPPED),
        (Changes.of(odd, 1, network.likeliest(opinion.instead.states[odd], _AMONG)), _OTHER),
        (Changes.of(counted, 1, code_points(MEASURES)[merits.argmax(axis=1)]), _MEASURE),
        (Changes.of(pronouns, 1, ord("它")), _PRONOUN),
    ]
    return Changes.merged(*(changes.where(opinion.gains(changes) > least) for changes, least in parts))


def is_han(chars: np.ndarray) -> np.ndarray:
    return (kinds_of(chars) & HAN) > 0


def _within(marked: np.ndarray) -> np.ndarray:
    """Whether the gap before each place has a marked one on both sides."""
    return marked & np.roll(marked, 1)


def examine(
    wfst: Wfst, alike: Alike, survey: Survey, opinion: Opinion, changes: Changes
) -> tuple[Changes, Evidence]:
    """A like character is left to the other family, and 它 is the only pronoun that is suggested."""
    found = survey.text.chars[changes.places] * (changes.widths > 0)
    listed, personal = np.isfinite(alike.look_up(found, changes.meant)[0]), code_points(_PRONOUNS)
    pronouns = np.isin(found, personal) & np.isin(changes.meant, personal)
    numbers = np.isin(found, code_points(NUMERALS)) & np.isin(changes.meant, code_points(NUMERALS))
    allowed = np.where(pronouns, listed & (changes.meant == ord("它")), ~listed & ~numbers)
    allowed &= ~_reduplicated(survey, changes)
    changes = changes.where(
        allowed & (found != changes.meant) & ((changes.meant == 0) | is_han(changes.meant))
    )
    if not len(changes.places):
        return changes, {}
    text, (places, widths, meant, _) = survey.text, changes
    written, edited = windows(text, changes)
    evidence = opinion.evidence(changes) | from_language_model(wfst, written, edited)
    for side, own in (("written", written), ("meant", edited)):
        own = np.where(own, own, ord("。"))[:, _SIDE - REACH : _SIDE + REACH + 1]
        columns = from_dictionary(own) | from_usage(learned().usage, own[:, REACH - 2 : REACH + 3])
        evidence |= {f"{side} {name}": column for name, column in columns.items()}
    for name in ("split", "character model", "in word", "pairs"):
        evidence[f"{name} gain"] = evidence[f"meant {name}"] - evidence[f"written {name}"]
    before, found = written[:, _SIDE - 1], written[:, _SIDE] * (widths > 0)
    steps = survey.paths.steps[np.searchsorted(survey.paths.steps["end"], places, side="right")]
    measures = np.isin(found, code_points(MEASURES)) & np.isin(meant, code_points(MEASURES))
    evidence |= {
        "put": meant > 0,
        "doubled": (found == before) & (meant == 0),
        "measure": measures & np.isin(before, code_points(COUNTING)),
        "pronoun": np.isin(found, code_points("他她")) & (meant == ord("它")),
        "people before": _before(text, places, _PEOPLE),
        "things before": _before(text, places, "它"),
        "word length": steps["end"] - steps["start"],
        "word order": steps["order"],
        "written part": lexicon().part(found[:, None]),
        "meant part": lexicon().part(meant[:, None]),
        "lm size": np.full(len(places), np.log10(sum(wfst.ngram_counts))),
    }
    merits = evidence["infill gain"] + 0.5 * evidence["gain"] - 2 * (meant == 0) - 1.5 * widths
    spaced = places + np.searchsorted(text.sentence_bounds, places, side="right")
    return changes, evidence | {"merit": merits} | rivalry("merit", spaced, merits)


def _reduplicated(survey: Survey, changes: Changes) -> np.ndarray:
    """Which would take out half of a word that is doubled on purpose: 人人, 亮亮, or a verb as in 陪陪我."""
    chars, steps, places = survey.text.chars, survey.paths.steps, changes.places
    pairs = chars[np.column_stack([places - 1, places])]
    doubled = (
        (pairs[:, 0] == pairs[:, 1])
        & (changes.meant == 0)
        & ~np.isin(pairs[:, 0], code_points(_NEVER_DOUBLED))
    )
    verbs = np.isin(lexicon().part(pairs[:, :1]), VERBS) & np.isin(places - 1, steps["start"])
    return doubled & (verbs | (lexicon().frequency(pairs) > _COMMON_PAIR))


def windows(text: Normalised, changes: Changes) -> tuple[np.ndarray, np.ndarray]:
    """The characters around each change, as written and as changed, with zeros beyond its sentence."""
    around = changes.places[:, None] + np.arange(-_SIDE, _SIDE + 1)
    sentences = np.searchsorted(text.sentence_bounds, changes.places, side="right")[:, None]
    inside = (around >= text.sentence_bounds[sentences - 1]) & (around < text.sentence_bounds[sentences])
    written = np.pad(inside * text.chars.take(around, mode="clip"), ((0, 0), (0, 2))).astype(np.uint32)
    put, columns = changes.meant > 0, np.arange(2 * _SIDE + 2)
    edited = np.take_along_axis(written, columns + (columns >= _SIDE) * (changes.widths - put)[:, None], 1)
    edited[put, _SIDE] = changes.meant[put]
    return written, edited


def from_language_model(wfst: Wfst, written: np.ndarray, edited: np.ndarray) -> Evidence:
    scores, words = [], []
    for own in (written, edited):
        bounds = bounds_of(np.maximum(np.count_nonzero(own, axis=1), 1))
        own = np.column_stack([own, ~own.any(axis=1) * ord("。")]).astype(np.uint32)  # none may be empty
        paths = Decoder(wfst).decode(excerpts(own[own > 0], bounds[:-1], bounds[1:]))
        scores.append(paths.scores)
        words.append(np.diff(paths.sentence_bounds))
    return {"gain": scores[1] - scores[0], "words saved": words[0] - words[1]}


def _before(text: Normalised, places: np.ndarray, chars: str) -> np.ndarray:
    """How many of these characters come shortly before each place."""
    totals = bounds_of(np.isin(text.chars, code_points(chars)))
    firsts = text.text_bounds[np.searchsorted(text.text_bounds, places, side="right") - 1]
    return totals[places] - totals[np.maximum(places - _ANTECEDENT_REACH, firsts)]
