"""The records that `clsi score` and `clsi check` would write, from one model that stays loaded."""

import math
from typing import TYPE_CHECKING, Any

from clsi.errors import ClsiError
from clsi.feedback import WRITERS
from clsi.files.cells import shorten
from clsi.files.essays.essay import Essay
from clsi.marking.pipeline import checked
from clsi.marking.scoring import scored
from clsi.marking.script import Script
from clsi.marking.second_marking import refer
from clsi.messages import Message
from clsi.model.checking import checker_for
from clsi.model.model import Model
from clsi.report import feedback, scores
from clsi.web.service.orders import FIRST_RATER, Order

if TYPE_CHECKING:
    from clsi.reader.reader import Reader

_TRIAL = "今天天气很好，我们一起去公园散步。"


def _settings(order: Order) -> tuple[bool, int, str | None]:
    """Whether to explain, the number of jobs, and the column of marks."""
    return bool(order.explain), 1, FIRST_RATER if any(essay.cells for essay in order.essays) else None


class Results:
    def __init__(self, model: Model, reader: "Reader | None" = None) -> None:
        self.model, self.reader = model, reader
        self._checkers = {writers: checker_for(model, 1, writers) for writers in WRITERS}

    def score(self, order: Order) -> list[dict[str, Any]]:
        reader = self.reader and self.reader.afresh()
        return self._records(
            order, list(scored(self.model, order.essays, None, *_settings(order), reader=reader))
        )

    def can_share(self, order: Order) -> bool:
        """Whether `score_each` may have it. What an encoder makes of a text may depend on its batch."""
        return (
            len(order.essays) == 1
            and bool(self.model.analyser)
            and not (self.model.settings.encoder or self.reader)
        )

    def score_each(self, orders: list[Order]) -> list[list[dict[str, Any]]]:
        """For orders of one essay, what `score` would give each. Together they take far less time."""
        found = {}
        for settings in set(map(_settings, orders)):
            rows = [row for row, order in enumerate(orders) if _settings(order) == settings]
            scripts = scored(self.model, [orders[row].essays[0] for row in rows], None, *settings, apart=True)
            for row, script in zip(rows, scripts, strict=True):
                found[row] = self._records(orders[row], [script])
        return [found[row] for row in range(len(orders))]

    def _records(self, order: Order, scripts: list[Script]) -> list[dict[str, Any]]:
        for essay, mark in ((one.essay, one.mark) for one in scripts):
            if mark is not None and math.isnan(mark) and (cell := essay.cells[FIRST_RATER].strip()):
                raise ClsiError(Message("service.no_mark", place=essay.place, cell=shorten(cell)))
        referrals = refer(self.model, scripts, order.refer) if _settings(order)[2] else None
        return list(scores.json_records(scripts, self.model, bool(order.explain), referrals))

    def check(self, order: Order) -> list[dict[str, Any]]:
        checker = self._checkers[order.writers or self.model.settings.writers]
        return list(map(feedback.as_json, checked(checker, map(Script, order.essays))))

    def warm_up(self) -> None:
        """Compile and load now what the first request would wait for, and meet now what it would fail on."""
        essays = [Essay("", _TRIAL * 20, next(iter(self.model.by_prompt)) or None)]
        self.score(Order(essays, explain=True))
        for writers in WRITERS:
            self.check(Order(essays, writers=writers))
