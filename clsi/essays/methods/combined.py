"""The default method: the CLSI space, character n-grams and the profile, in one kernel.

These are left out, since none raises the mean correlation on the public sets by 0.005: HSK levels,
connectives, overlap between neighbouring sentences, part-of-speech n-grams, patterns of function words,
word pairs, character triples, word vectors, dictionary frequencies, averaging with random trees, and
centring within each prompt.
"""

from dataclasses import replace

from clsi.essays.analysis import Analysis
from clsi.essays.features.errors import TYPES
from clsi.essays.features.profile import GROUPS
from clsi.essays.method import EssayMethod, KernelTerm
from clsi.essays.space import Space, TermWeights
from clsi.essays.views import CharacterNgrams, Curves, Embedding, Measures, Projection, Prompts, Radial
from clsi.scales.settings import Settings

_LEADING = 20  # dimensions of the space
# By measure of errors, without and with the encoder's probe.
_COSTS = {"overall": 0.18} | dict.fromkeys(TYPES, 0.04)
_PROBED_COSTS = {"overall": 0.12} | dict.fromkeys(TYPES, 0.01) | {f"probed_{name}": 0.08 for name in TYPES}


def _views(essays: Analysis, settings: Settings) -> list[KernelTerm]:
    # Unlike the paper's, this context vector has unit length, or padding and nonsense would pay.
    space = Space.by_svd(essays.terms, TermWeights.fit(essays.terms, idf=False), settings.dims, settings.seed)
    leading = Projection(replace(space, axes=space.axes[:, :_LEADING].copy()))
    groups = [group.name for group in GROUPS if group.name != "cohesion"]
    terms = [
        KernelTerm("wording", Projection(space), 0.08),
        # N-grams make every essay nearly unique, which tuning can hardly tell from noise: so they start high.
        KernelTerm("wording", CharacterNgrams(TermWeights.fit(essays.character_ngrams, idf=True)), 0.25),
        KernelTerm("wording", Radial.fit(leading, essays, 0.5, 200), 0.16),
        KernelTerm("length", Measures.fit(essays, "length"), 0.02),
        *(KernelTerm(group, Curves(Measures.fit(essays, group)), 0.025) for group in groups),
        KernelTerm(
            "shape", Radial.fit(Measures.fit(essays, "length", "paragraphs"), essays, 0.25, 100), 0.05
        ),
        KernelTerm("style", Radial.fit(Measures.fit(essays, *groups), essays, 0.5, 500), 0.08),
        KernelTerm("cohesion", Measures.fit(essays, "cohesion"), 0.02),
    ]
    if len(set(essays.prompts)) > 1:
        slope = Measures.fit(essays, "length.distinct_words")
        terms.append(KernelTerm("prompt", Prompts.fit(essays), 0.06))
        terms.append(KernelTerm("length", Prompts.fit(essays, slope), 0.025))
    if settings.writers == "learner":
        errors = Measures.fit(essays, "errors")
        names = [name.removeprefix("errors.") for name in errors.names]
        costs = _COSTS if set(names) <= set(_COSTS) else _PROBED_COSTS
        terms.append(KernelTerm("errors", errors, 0.003, tuple(costs[name] for name in names)))
    if settings.encoder:
        terms.append(KernelTerm("meaning", Embedding.fit(essays), 0.25))
    return terms


COMBINED = EssayMethod(
    _views,
    corrects=True,
    drops_repeats=True,
    character_ngrams=2,
    penalises=True,
    counts_errors=True,
    own_options=("dims", "encoder"),
)
