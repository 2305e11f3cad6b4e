"""The table of methods. Nothing else in clsi tests a method's name."""

from clsi.answers.grading import AnswerMethod
from clsi.answers.protsi.grader import PROTSI
from clsi.answers.regression import SHORT_ANSWER
from clsi.errors import ClsiError
from clsi.essays.method import EssayMethod
from clsi.essays.methods import baselines, latent
from clsi.essays.methods.combined import COMBINED
from clsi.messages import Message

Method = EssayMethod | AnswerMethod

METHODS: dict[str, Method] = {
    "combined": COMBINED,
    "genuine": latent.GENUINE,
    "modified": latent.MODIFIED,
    "lsi": latent.LSI,
    "glsa": latent.GLSA,
    "rlsi": latent.RLSI,
    "lda": latent.LDA,
    "majority": baselines.MAJORITY,
    "length": baselines.LENGTH,
    "short-answer": SHORT_ANSWER,
    "protsi": PROTSI,
}
# What `clsi compare` tries unless it is told.
USUAL_FOR_ESSAYS = ("combined", "genuine", "modified", "lsi", "length", "majority")
USUAL_FOR_ANSWERS = ("short-answer",)
# The options that some methods take and others do not.
PARTICULAR_OPTIONS = frozenset[str]().union(*(method.options for method in METHODS.values()))


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise ClsiError(Message("settings.no_method", name=name, names=list(METHODS)))
    return METHODS[name]
