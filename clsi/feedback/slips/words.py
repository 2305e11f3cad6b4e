"""What no like character explains: a stray or dropped character, a non-word, a garbled idiom, a pronoun."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.infill import CHARACTER, NOTHING
from clsi.feedback.spelling.alike import FAR_SOUND, Alike
from clsi.feedback.spelling.confidence import learned
from clsi.feedback.spelling.evidence import REACH, Evidence, from_dictionary, from_usage, rivalry
from clsi.feedback.spelling.grams import LONGEST
from clsi.feedback.spelling.guards import NUMERALS, Survey
from clsi.feedback.spelling.lexicon import SET_PHRASE, VERBS, lexicon
from clsi.feedback.spelling.set_words import completions
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.decoder import Decoder
from clsi.wfst.excerpts import excerpts
from clsi.wfst.transducer import Wfst

_PRONOUNS = "我你您他她它"
_PEOPLE = "妈爸父母哥姐弟妹爷奶师友叔姨公婆孩者员"
_POINTING, _THINGS = "这那", "棵株盆朵只条本座辆支把张件颗块头匹首篇台艘盏幅"  # as in 这盆月季
_ANTECEDENT_REACH, _FAR = 40, 300
# The least gains, by the network and by their looks, that are looked into.
_STRAY, _DOUBLED, _DROPPED, _OTHER, _IDIOM, _PRONOUN = 4.5, 1.2, 0.7, 5.2, -1.5, -0.5
_NEVER_DOUBLED, _COMMON_PAIR = "的了是有在到就把", 1.3  # the second is log10 of a frequency
_UNEXPECTED = -3.2  # the log10 chance of a written character, below which any other is tried
_KNOWN_IDIOM = 1.2  # log10 of a frequency
_IN_A_WORD = 3.0  # stands for the freedom of a character that has its word
_SIDE = 6  # characters that are decoded again


def proposals(survey: Survey, opinion: Opinion) -> Changes:
    text, free, network = survey.text, survey.free, opinion.network
    chars, steps, inner = text.chars, survey.paths.steps, np.ones(len(free), bool)
    inner[text.sentence_bounds[:-1]] = False
    loose = free & np.repeat(steps["end"] - steps["start"] == 1, steps["end"] - steps["start"])
    doubled = inner & (chars == np.roll(chars, 1))
    stray = loose & (opinion.instead.kinds[:, NOTHING] - opinion.written > _STRAY) & ~np.roll(doubled, -1)
    lacking = opinion.before.kinds[:, CHARACTER] - opinion.before.kinds[:, NOTHING] > _DROPPED
    gaps = np.flatnonzero(lacking & inner & (loose | np.roll(loose, 1)))
    odd = np.flatnonzero(loose & (opinion.written < _UNEXPECTED))
    pronouns = np.flatnonzero(free & np.isin(chars, code_points("他她")))
    things, people = (_before(text, pronouns, own) for own in (_is_thing(chars), _is_among(chars, _PEOPLE)))
    pronouns = pronouns[(things > 0) & (people == 0)]  # the network cannot tell who is meant
    parts = [
        (Changes.of(np.flatnonzero(stray), 1, 0), _STRAY),
        (Changes.of(np.flatnonzero(free & doubled), 1, 0), _DOUBLED),
        (Changes.of(gaps, 0, network.likeliest(opinion.before.states[gaps], 0 * chars[gaps])), _DROPPED),
        (Changes.of(odd, 1, network.likeliest(opinion.instead.states[odd], chars[odd])), _OTHER),
        (_idioms(survey), _IDIOM),
        (Changes.of(pronouns, 1, ord("它")), _PRONOUN),
    ]
    return Changes.merged(
        *(own.where(opinion.gains(own) + opinion.likeness(own) > least) for own, least in parts)
    )


def _idioms(survey: Survey) -> Changes:
    """Where any one character would turn whole words into an idiom, unless they are in one already."""
    text = survey.text
    places, meant = completions(text, survey.paths, survey.free, (LONGEST,))
    changes = Changes.of(places, 1, meant)
    changes = changes.where(meant != text.chars[places])
    written, edited = (
        sliding_window_view(own[:, _SIDE - LONGEST + 1 : _SIDE + LONGEST], LONGEST, 1).reshape(-1, LONGEST)
        for own in windows(text, changes)
    )
    known = (lexicon().frequency(written) > 0) & written.all(axis=1)
    idioms = (lexicon().part(edited) == SET_PHRASE) & (lexicon().frequency(edited) > _KNOWN_IDIOM)
    starts, cuts = (changes.places[:, None] + np.arange(1 - LONGEST, 1)).ravel(), survey.paths.steps["start"]
    idioms &= np.isin(starts, cuts) & np.isin(starts + LONGEST, survey.paths.steps["end"])
    return changes.where(idioms.reshape(-1, LONGEST).any(axis=1) & ~known.reshape(-1, LONGEST).any(axis=1))


def is_han(chars: np.ndarray) -> np.ndarray:
    return (kinds_of(chars) & HAN) > 0


def _is_among(chars: np.ndarray, listed: str) -> np.ndarray:
    return np.isin(chars, code_points(listed))


def _is_thing(chars: np.ndarray) -> np.ndarray:
    """Whether each character is 它, or the measure word of a thing that 这 or 那 points at."""
    return (chars == ord("它")) | (_is_among(chars, _THINGS) & _is_among(np.roll(chars, 1), _POINTING))


def examine(
    wfst: Wfst, alike: Alike, survey: Survey, opinion: Opinion, changes: Changes
) -> tuple[Changes, Evidence]:
    """A like character is left to the other family, and 它 is the only pronoun that is suggested."""
    found = survey.text.chars[changes.places] * (changes.widths > 0)
    (costs, kinds), personal = alike.look_up(found, changes.meant), code_points(_PRONOUNS)
    listed = np.isfinite(costs) & (kinds != FAR_SOUND)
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
    people = _is_among(text.chars, f"{_PEOPLE}他她人生")
    evidence |= {
        "put": meant > 0,
        "idiom gain": evidence["meant word of four"] - evidence["written word of four"],
        "doubled": (found == before) & (meant == 0),
        "pronoun": np.isin(found, code_points("他她")) & (meant == ord("它")),
        "people before": _before(text, places, people),
        "people far before": _before(text, places, people, _FAR),
        "things before": _before(text, places, _is_thing(text.chars)),
        "word length": steps["end"] - steps["start"],
        "word order": steps["order"],
        "written part": lexicon().part(found[:, None]),
        "meant part": lexicon().part(meant[:, None]),
        "lm size": np.full(len(places), np.log10(sum(wfst.ngram_counts))),
    }
    evidence |= _from_freedom(wfst, survey, opinion, changes, edited)
    merits = evidence["infill and look gain"] + 0.5 * evidence["gain"] - 2 * (meant == 0) - 2.5 * widths
    spaced = places + np.searchsorted(text.sentence_bounds, places, side="right")
    return changes, evidence | {"merit": merits} | rivalry("merit", spaced, merits)


def _from_freedom(
    wfst: Wfst, survey: Survey, opinion: Opinion, changes: Changes, edited: np.ndarray
) -> Evidence:
    """How readily the characters at a change stand alone. 仿 seldom does, so it has lost its 佛."""
    steps, network = survey.paths.steps, opinion.network
    lengths = steps["end"] - steps["start"]
    alone = wfst.graph.unigrams[steps["word"]] - network.biases[opinion.tokens[steps["start"]]]
    freedom = np.repeat(np.where(lengths == 1, alone, _IN_A_WORD), lengths)
    left, own, right = (
        freedom.take(changes.places + shift, mode="clip") for shift in (-1, 0, changes.widths)
    )
    with_left, with_right = (lexicon().frequency(edited[:, at : at + 2]) for at in (_SIDE - 1, _SIDE))
    partner = np.where(with_left > with_right, left, right)
    return {
        "own freedom": own,
        "partner freedom": partner,
        "least freedom": np.minimum(left, right),
        "joining gain": np.maximum(with_left, with_right) - partner,
    }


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


def _before(
    text: Normalised, places: np.ndarray, counted: np.ndarray, reach: int = _ANTECEDENT_REACH
) -> np.ndarray:
    """How many of the `counted` characters come shortly before each place."""
    totals = bounds_of(counted)
    firsts = text.text_bounds[np.searchsorted(text.text_bounds, places, side="right") - 1]
    return totals[places] - totals[np.maximum(places - reach, firsts)]
