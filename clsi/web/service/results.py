"""The records that `clsi score` and `clsi check` would write, from one model that stays loaded."""

import math
from typing import Any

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

_TRIAL = "今天天气很好，我们一起去公园散步。"


class Results:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._checkers = {writers: checker_for(model, 1, writers) for writers in WRITERS}

    def score(self, order: Order) -> list[dict[str, Any]]:
        column = FIRST_RATER if any(essay.cells for essay in order.essays) else None
        scripts = list(scored(self.model, order.essays, None, bool(order.explain), 1, column))
        for essay, mark in ((one.essay, one.mark) for one in scripts):
            if mark is not None and math.isnan(mark) and (cell := essay.cells[FIRST_RATER].strip()):
                raise ClsiError(Message("service.no_mark", place=essay.place, cell=shorten(cell)))
        referrals = refer(self.model, scripts, order.refer) if column else None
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
