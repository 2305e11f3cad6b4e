"""The paper's methods and their rivals: a Gaussian kernel in one latent space."""

from collections.abc import Callable

from clsi.essays.analysis import Analysis
from clsi.essays.features.sparse import Rows
from clsi.essays.method import EssayMethod, KernelTerm
from clsi.essays.space import LdaSpace, Space, TermWeights
from clsi.essays.views import Projection, Radial
from clsi.scales.settings import Settings


def _latent(
    terms: str,
    decompose: Callable[[Rows, TermWeights, int, int], Space | LdaSpace],
    corrects: bool = False,
    **weighting: bool,
) -> EssayMethod:
    def fit_space(essays: Analysis, settings: Settings) -> Space | LdaSpace:
        return decompose(
            essays.terms, TermWeights.fit(essays.terms, **weighting), settings.dims, settings.seed
        )

    def fit_views(essays: Analysis, settings: Settings) -> list[KernelTerm]:
        projection = Projection(fit_space(essays, settings))
        return [KernelTerm("wording", Radial.fit(projection, essays, 1.0, 1000), 0.3)]

    return EssayMethod(fit_views, fit_space, terms, corrects, own_options=("dims",))


GENUINE = _latent("contexts", Space.by_svd, idf=False, unit_length=False)
MODIFIED = _latent("contexts", Space.by_svd, corrects=True, idf=False, unit_length=False)
LSI = _latent("words", Space.by_svd, idf=True)
GLSA = _latent("trigrams", Space.by_svd, idf=True)
RLSI = _latent("words", Space.by_rlsi, idf=True)
LDA = _latent("words", LdaSpace.fit, idf=False, logarithmic=False, unit_length=False)
