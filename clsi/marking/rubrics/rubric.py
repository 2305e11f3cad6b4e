"""What a rubric holds, and what makes one wrong."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from clsi.errors import ClsiError
from clsi.files.headings import fold
from clsi.messages import Message

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

MOST_TRAITS, MOST_BANDS, LARGEST = 12, 20, 1000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Points = Annotated[float, Field(ge=0, le=LARGEST)]
Count = Annotated[int, Field(gt=0, le=100_000)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Trait(_Part):
    name: Name
    full: Annotated[float, Field(gt=0, le=LARGEST)]
    description: Description = ""


class Band(_Part):
    """Or a letter grade. It reaches up to the next."""

    name: Name
    lowest: Points = Field(alias="from")
    description: Description = ""


class Rate(_Part):
    """So many `points` for each whole group of `every`, up to `most`."""

    every: Count = 1
    points: Points
    most: Points | None = None

    def cost(self, count: int) -> float:
        cost = round(count // self.every * self.points, 6)
        return cost if self.most is None else min(cost, self.most)


class LengthRate(Rate):
    every: Count
    under: Count


class DeductionRules(_Part):
    wrong_characters: Rate | None = None
    short: LengthRate | None = None
    no_title: Points | None = None


class Rubric(_Part):
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = ""
    traits: Annotated[list[Trait], Field(max_length=MOST_TRAITS)] = []
    bands: Annotated[list[Band], Field(max_length=MOST_BANDS)] = []  # the best first
    deductions: DeductionRules = DeductionRules()

    @classmethod
    def of(cls, tree: Any) -> Self:
        """From what a rubric file holds."""
        try:
            rubric = cls.model_validate(tree)
        except ValidationError as error:
            # A misspelt key is also a missing one, and its spelling is the cause.
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            raise WrongRubric(fault["loc"], _cause(fault)) from error
        rubric._require_sense()
        return rubric

    def tree(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_none=True)

    @property
    def full(self) -> float | None:
        return round(sum(trait.full for trait in self.traits), 6) or None

    @property
    def criteria(self) -> list[tuple[str, str]]:
        """What a second reader goes by."""
        return [(trait.name, trait.description) for trait in self.traits]

    def band_of(self, mark: float | None) -> str | None:
        return next((band.name for band in self.bands if mark is not None and mark >= band.lowest), None)

    def _require_sense(self) -> None:
        if not self.traits and not self.bands and self.deductions == DeductionRules():
            raise WrongRubric(["traits"], Message("rubric.missing"))
        for key, parts in (("traits", self.traits), ("bands", self.bands)):
            names = [fold(part.name) for part in parts]
            for place, name in enumerate(names):
                if name in names[:place]:
                    raise WrongRubric([key, place, "name"], Message("rubric.twice", name=parts[place].name))
        for place, band in enumerate(self.bands):
            if self.full and band.lowest > self.full:
                cause = Message("rubric.beyond_full", name=band.name, lowest=band.lowest, full=self.full)
                raise WrongRubric(["bands", place, "from"], cause)
        for place, (better, band) in enumerate(pairwise(self.bands), 1):
            if band.lowest >= better.lowest:
                cause = Message("rubric.out_of_order", name=band.name, better=better.name)
                raise WrongRubric(["bands", place, "from"], cause)


class WrongRubric(ClsiError):
    """`key` is the way to the fault, such as ("bands", 1, "from")."""

    def __init__(self, key: Sequence[str | int], cause: Message) -> None:
        written = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
        super().__init__(Message("common.labelled", label=written.lstrip("."), text=cause))
        self.key, self.cause = tuple(key), cause


def _cause(fault: "ErrorDetails") -> Message:
    limit = next(iter(fault.get("ctx", {}).values()), None)
    causes = {
        "extra_forbidden": "unknown_key",
        "missing": "missing",
        "string_too_short": "missing",
        "greater_than_equal": "negative",
        "greater_than": "not_positive",
        "less_than_equal": "too_large",
        "string_too_long": "too_long",
        "too_long": "too_many",
        "int_type": "not_whole",
        "float_type": "not_a_number",
        "finite_number": "not_a_number",
        "string_type": "not_text",
        "list_type": "not_a_list",
    }
    limit = fault["ctx"]["max_length"] if fault["type"] == "too_long" else limit
    return Message(f"rubric.{causes.get(fault['type'], 'not_a_table')}", limit=limit)
