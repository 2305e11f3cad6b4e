"""Which rows, in one table or in two, are on the same prompt."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from clsi.messages import Message

logger = logging.getLogger(__name__)


def prompt_key(prompt: str | None) -> str:
    """The same for a prompt however its spaces and punctuation are typed."""
    return " ".join(unicodedata.normalize("NFKC", prompt or "").split())


def match_references(
    references: Mapping[str, Sequence[str]], prompts: Collection[str]
) -> dict[str, list[str]]:
    """The model answers by prompt key. Where each side has one prompt, only one side need name it."""
    keyed = defaultdict[str, list[str]](list)
    for prompt, texts in references.items():
        keyed[prompt_key(prompt)] += texts
    if len(prompts) == len(keyed) == 1 and "" in (*prompts, *keyed):
        return dict(zip(prompts, keyed.values(), strict=True))
    return dict(keyed)


def warn_of_unused_references(prompts: Collection[str]) -> None:
    if prompts:
        logger.warning(Message("answers.unused_references", prompts=sorted(prompts)))
