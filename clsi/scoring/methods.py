"""Which views each method takes of an essay."""

from typing import NamedTuple

from clsi.scoring.analysis import Analysis
from clsi.scoring.settings import Settings
from clsi.scoring.space import Space, Terms, Topics
from clsi.scoring.views import CharacterNgrams, Curves, Embedding, Measures, Projection, Prompts, Radial, View

GROUPS = ("length", "paragraphs", "sentences", "punctuation", "fluency", "vocabulary")


class Term(NamedTuple):
    """One term of the kernel. Its weight is where tuning starts, as a share of the scores' variance."""

    aspect: str
    view: View
    weight: float


def fit_views(essays: Analysis, settings: Settings) -> list[Term]:
    """No score is used here."""
    match settings.method:
        case "majority":
            return []
        case "length":
            return [Term("length", Measures.fit(essays, "length.characters"), 0.2)]
        case "combined":
            return _combined(essays, settings)
    return [Term("wording", Radial.fit(Projection(fit_space(essays, settings)), essays, 1.0, 1000), 0.3)]


def fit_space(essays: Analysis, settings: Settings) -> Space | Topics:
    rows, method = essays.terms, settings.method
    if method == "lda":
        return Topics.fit(rows, Terms.fit(rows, False, False, False), settings.dims, settings.seed)
    # The paper's context vector keeps its size. In `combined` it does not, or padding and nonsense would pay.
    terms = Terms.fit(
        rows, idf=method in ("lsi", "glsa", "rlsi"), unit_length=method not in ("genuine", "modified")
    )
    return (Space.by_rlsi if method == "rlsi" else Space.by_svd)(rows, terms, settings.dims, settings.seed)


def _combined(essays: Analysis, settings: Settings) -> list[Term]:
    terms = [
        Term("wording", Projection(fit_space(essays, settings)), 0.08),
        # N-grams make every essay nearly unique, which tuning can hardly tell from noise: so they start high.
        Term("wording", CharacterNgrams(Terms.fit(essays.character_ngrams, idf=True)), 0.25),
        Term("length", Measures.fit(essays, "length"), 0.02),
        *(Term(group, Curves(Measures.fit(essays, group)), 0.025) for group in GROUPS),
        Term("shape", Radial.fit(Measures.fit(essays, "length", "paragraphs"), essays, 0.25, 100), 0.05),
        Term("style", Radial.fit(Measures.fit(essays, *GROUPS), essays, 0.5, 500), 0.08),
    ]
    if len(set(essays.prompts)) > 1:
        terms.append(Term("prompt", Prompts.fit(essays), 0.06))
        terms.append(
            Term("length", Prompts.fit(essays, Measures.fit(essays, "length.distinct_words")), 0.025)
        )
    if settings.encoder:
        terms.append(Term("meaning", Embedding.fit(essays), 0.25))
    return terms
