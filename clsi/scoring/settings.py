"""What a user may choose about a scorer."""

from dataclasses import dataclass

from clsi.storage.records import stored

ESSAY_METHODS = ("combined", "genuine", "modified", "lsi", "glsa", "rlsi", "lda", "majority", "length")
ANSWER_METHODS = ("short-answer", "protsi")
METHODS = ESSAY_METHODS + ANSWER_METHODS
PROTSI_LOSSES = ("supervised", "paraphrase", "contrastive")


@stored("settings")
@dataclass(frozen=True)
class Settings:
    method: str = "combined"
    rule: int = 2
    dims: int = 100
    beam: int = 8
    encoder: str | None = None
    per_prompt: bool = False
    shots: int | None = None
    paraphraser: str | None = None
    losses: tuple[str, ...] = PROTSI_LOSSES
    seed: int = 0
