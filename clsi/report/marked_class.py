"""The class report for scored essays, with the edits that the model's own LM suggests."""

from pathlib import Path

from clsi.feedback.checker import Checker
from clsi.files.essays import Essay
from clsi.model.model import Model
from clsi.report.classroom import Entry, write_class_report
from clsi.scales.results import Assessment


def report_class(
    path: Path, results: list[tuple[Essay, Assessment]], model: Model, lang: str, jobs: int
) -> None:
    entries = [Entry(essay.id, essay.text, assessment) for essay, assessment in results]
    if model.analyser:
        decoder = model.analyser.decoder
        checker = Checker(decoder.wfst, decoder.confusions, rule=model.settings.rule, jobs=jobs)
        feedback = checker.check(essay for essay, _ in results)
        entries = [Entry(e.id, e.text, e.assessment, own) for e, own in zip(entries, feedback, strict=True)]
    write_class_report(path, entries, model.scales, lang)
