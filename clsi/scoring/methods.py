"""Which views each method takes of an essay."""

from clsi.scoring.analysis import Analysis
from clsi.scoring.settings import Settings
from clsi.scoring.space import Space, Terms, Topics
from clsi.scoring.views import CharacterNgrams, Curves, Embedding, Measures, Projection, Prompts, Radial, View

GROUPS = ("length", "paragraphs", "sentences", "punctuation", "fluency", "vocabulary")


def fit_views(essays: Analysis, settings: Settings) -> list[tuple[str, View]]:
    """Each view, after the aspect of writing that it stands for. No score is used here."""
    match settings.method:
        case "majority":
            return []
        case "length":
            return [("length", Measures.fit(essays, "length.characters"))]
        case "combined":
            return _combined(essays, settings)
    return [("wording", Radial.fit(Projection(fit_space(essays, settings)), essays, 0.5, 1000))]


def fit_space(essays: Analysis, settings: Settings) -> Space | Topics:
    rows, method = essays.terms, settings.method
    if method == "lda":
        return Topics.fit(rows, Terms.fit(rows, False, False, False), settings.dims, settings.seed)
    # The paper's context vector keeps its size. In `combined` it does not, or padding and nonsense would pay.
    terms = Terms.fit(
        rows, idf=method in ("lsi", "glsa", "rlsi"), unit_length=method not in ("genuine", "modified")
    )
    return (Space.by_rlsi if method == "rlsi" else Space.by_svd)(rows, terms, settings.dims, settings.seed)


def _combined(essays: Analysis, settings: Settings) -> list[tuple[str, View]]:
    views: list[tuple[str, View]] = [
        ("wording", Projection(fit_space(essays, settings))),
        ("wording", CharacterNgrams(Terms.fit(essays.character_ngrams, idf=True))),
        ("length", Measures.fit(essays, "length")),
        *((group, Curves(Measures.fit(essays, group))) for group in GROUPS),
        ("shape", Radial.fit(Measures.fit(essays, "length", "paragraphs"), essays, 0.3, 100)),
        ("style", Radial.fit(Measures.fit(essays, *GROUPS), essays, 0.5, 500)),
    ]
    if len(set(essays.prompts)) > 1:
        views.append(("prompt", Prompts.fit(essays)))
        views.append(("length", Prompts.fit(essays, Measures.fit(essays, "length.distinct_words"))))
    if settings.encoder:
        views.append(("meaning", Embedding.fit(essays)))
    return views
