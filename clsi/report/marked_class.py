"""The class report for scored essays, with the edits that the model's own LM suggests."""

from dataclasses import replace
from pathlib import Path

from clsi.feedback.checker import Checker
from clsi.feedback.spelling.alike import users_own
from clsi.model.model import Model
from clsi.model.stream import Scored
from clsi.report.classroom import Entry, write_class_report
from clsi.report.summary import reliability
from clsi.report.wording import Wording


def report_class(path: Path, results: list[Scored], model: Model, lang: str, jobs: int) -> None:
    entries = [Entry(essay.id, essay.text, assessment, mark=mark) for essay, assessment, mark in results]
    if model.analyser:
        decoder = model.analyser.decoder
        checker = Checker(decoder.wfst, users_own(decoder.confusions), rule=model.settings.rule, jobs=jobs)
        feedback = checker.check(result.essay for result in results)
        entries = [replace(entry, feedback=own) for entry, own in zip(entries, feedback, strict=True)]
    write_class_report(
        path, entries, model.scales, lang, reliability(model.scales, model.validation, Wording(lang))
    )
