"""What a rubric takes off, with the evidence."""

from collections.abc import Collection, Iterator

from clsi.files.headings import heading_key
from clsi.marking.rubrics.grading import Deduction
from clsi.marking.rubrics.rubric import DeductionRules
from clsi.marking.script import Script
from clsi.messages import Message

_MOST_QUOTED = 15
_LONGEST_TITLE = 40  # characters, with a subtitle


def deductions_of(script: Script, rules: DeductionRules, waived: Collection[str] = ()) -> list[Deduction]:
    """An essay that could not be read, or whose pages are in doubt, has none."""
    found = _costs(script, rules) if script.text.strip() and not script.essay.doubts else ()
    return [Deduction(code, points, text, code in waived) for code, points, text in found if points > 0]


def slips_of(script: Script) -> list[tuple[str, str]]:
    """Each wrong character with the right one. A repeated slip counts once, and a guess not at all."""
    return list(dict.fromkeys((one.found, one.suggested) for one in script.without_guesses.corrections))


def _costs(script: Script, rules: DeductionRules) -> Iterator[tuple[str, float, Message]]:
    if rules.wrong_characters:
        slips = [f"{found}→{meant}" for found, meant in slips_of(script)]
        quoted = slips[:_MOST_QUOTED] + ["…"] * (len(slips) > _MOST_QUOTED)
        text = Message("rubric.wrong_characters", count=len(slips), slips=quoted)
        yield "wrong_characters", rules.wrong_characters.cost(len(slips)), text
    if rules.short:
        length = len("".join(f"{script.essay.title or ''}{script.essay.body}".split()))
        lacking = max(rules.short.under - length, 0)
        text = Message("rubric.short", length=length, lacking=lacking, under=rules.short.under)
        yield "short", rules.short.cost(lacking), text
    if rules.no_title and not script.title and not _may_have_title(script):
        yield "no_title", rules.no_title, Message("rubric.no_title")


def _may_have_title(script: Script) -> bool:
    """A short first line with no stop may be one, and so may its row's 题目, though that is the prompt."""
    if any(
        heading_key(name) in ("题目", "作文题目") and cell.strip()
        for name, cell in script.essay.cells.items()
    ):
        return True
    first, _, rest = script.essay.body.strip().partition("\n")
    first = first.strip()
    return bool(rest) and len(first) <= _LONGEST_TITLE and "。" not in first and first[-1] not in "：:，,；;."
