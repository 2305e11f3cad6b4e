"""What a user may choose about a scorer."""

from dataclasses import dataclass

from clsi.errors import ClsiError
from clsi.storage.records import stored

ESSAY_METHODS = ("combined", "genuine", "modified", "lsi", "glsa", "rlsi", "lda", "majority", "length")
ANSWER_METHODS = ("short-answer", "protsi")
METHODS = ESSAY_METHODS + ANSWER_METHODS
PROTSI_LOSSES = ("supervised", "paraphrase", "contrastive")
MOST_BEAM = 1000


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

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ClsiError(f"there is no method {self.method!r}. Choose from {', '.join(METHODS)}.")
        if self.rule not in (1, 2, 3) or self.dims < 1 or not 1 <= self.beam <= MOST_BEAM:
            raise ClsiError(f"rule must be 1, 2 or 3, dims at least 1, and beam from 1 to {MOST_BEAM}.")
        if not self.losses or not set(self.losses) <= set(PROTSI_LOSSES):
            raise ClsiError(f"losses must be one or more of {', '.join(PROTSI_LOSSES)}.")
