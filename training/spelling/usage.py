"""Counting what learners write and how they slip, for usage.json."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from clsi.feedback.spelling.usage import Counts


def count_usage(pairs: Sequence[tuple[str, str]]) -> Counts:
    """From sentences as written and as meant. A triple of characters that was met only once is left out."""
    grams: Counter[str] = Counter()
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for written, meant in pairs:
        grams.update(meant[start : start + n] for n in (1, 2, 3) for start in range(len(meant) - n + 1))
        for place, (found, right) in enumerate(zip(written, meant, strict=True)):
            if found != right:
                slip = found + right
                before.update({found, slip, *(slip + meant[max(place - n, 0) : place] for n in (1, 2))})
                after.update({slip + meant[place + 1 : place + 1 + n] for n in (1, 2)})
    common = {gram: count for gram, count in grams.items() if len(gram) < 3 or count > 1}
    return {"grams": _grouped(common), "slips_before": _grouped(before), "slips_after": _grouped(after)}


def _grouped(counts: dict[str, int]) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for gram, count in sorted(counts.items()):
        groups[str(len(gram))][str(count)] += gram
    return groups
