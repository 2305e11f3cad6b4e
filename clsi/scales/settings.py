"""What a user may choose about a scorer."""

from dataclasses import dataclass

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.storage.records import stored

PROTSI_LOSSES = ("supervised", "paraphrase", "contrastive")
SPREADS = ("safe", "human")
WRITERS = ("native", "learner")  # the default first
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
    spread: str = "safe"
    limits: tuple[float, float] | None = None  # these two are of the main score
    step: float | None = None
    grades: tuple[str, ...] | None = None
    writers: str = WRITERS[0]

    def __post_init__(self) -> None:
        if self.rule not in (1, 2, 3) or self.dims < 1 or not 1 <= self.beam <= MOST_BEAM:
            raise ClsiError(Message("settings.out_of_range", most=MOST_BEAM))
        if self.spread not in SPREADS:
            raise ClsiError(Message("settings.spread"))
        if self.writers not in WRITERS:
            raise ClsiError(Message("check.unknown_writers", value=self.writers, choices=list(WRITERS)))
        if not self.losses or not set(self.losses) <= set(PROTSI_LOSSES):
            raise ClsiError(Message("settings.losses", losses=list(PROTSI_LOSSES)))
