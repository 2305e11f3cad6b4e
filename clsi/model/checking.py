"""Checking essays as a model would."""

from clsi.feedback.checker import Checker
from clsi.feedback.finders import SecondOpinion
from clsi.feedback.spelling.alike import users_own
from clsi.model.model import Model
from clsi.wfst.files import choose_lm, open_lm


def checker_for(
    model: Model, jobs: int, writers: str | None = None, reader: SecondOpinion | None = None
) -> Checker:
    """With the model's own LM and table, and by default for its writers. A model of answers has no LM."""
    decoder, settings = model.analyser.decoder if model.analyser else None, model.settings
    wfst, table = (
        (decoder.wfst, users_own(decoder.confusions)) if decoder else (open_lm(choose_lm(None)), None)
    )
    return Checker(
        wfst, table, rule=settings.rule, jobs=jobs, writers=writers or settings.writers, reader=reader
    )
