"""Idioms that are not woven into a sentence. Only a flag reads these measures."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile
from clsi.essays.features.phrases import SIZE, Phrases, dictionary_phrases
from clsi.storage.records import stored
from clsi.text.characters import PUNCTUATION, code_points, kinds_of
from clsi.text.normalise import Normalised


@stored("idioms")
@dataclass(frozen=True)
class Idioms:
    name: ClassVar[str] = "idioms"

    # The dictionary takes one idiom in five for a set phrase, and as many again for a noun or a name.
    keys: np.ndarray = field(default_factory=lambda: dictionary_phrases("i", "l", "n", "nr", "ns", "nz"))
    bound_after: str = (
        "的地得是会能而要有以也为不却都就很更才又还已便将于在最太真常样么些种个着到所被把与和之可应该想敢"
    )
    bound_before: str = "的地得之"

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.keys)

    def find(self, text: Normalised) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Where each idiom starts, and for each way of adding one, whether it stands that way."""
        starts = self.phrases.starts(text.chars)
        essays = np.searchsorted(text.text_bounds, starts, "right")
        room = text.text_bounds[essays] - starts - SIZE
        kept = np.flatnonzero(room >= 0)  # first, or the end of one essay could hide an idiom of the next
        kept = kept[np.diff(starts[kept], prepend=-SIZE) >= SIZE]
        starts, essays, room = starts[kept], essays[kept], room[kept]
        before = np.where(starts > text.text_bounds[essays - 1], text.chars[starts - 1], ord("。"))
        after = np.where(room > 0, text.chars.take(starts + SIZE, mode="clip"), ord("。"))
        opens, closes = (kinds_of(chars) & PUNCTUATION > 0 for chars in (before, after))
        joins = (np.diff(starts, prepend=-2 * SIZE) <= SIZE + opens) & (np.diff(essays, prepend=0) == 0)
        strung = joins | np.append(joins[1:], False)[: len(joins)]
        bound = np.isin(before, code_points(self.bound_after)) | np.isin(
            after, code_points(self.bound_before)
        )
        loose = opens | ~bound
        ways = {"strung": strung, "alone": opens & closes, "leading": opens & ~closes, "loose": loose}
        return starts, {way: stands & loose for way, stands in ways.items()} | {"any": starts >= 0}

    def measure(self, essays: Decoded) -> Profile:
        starts, ways = self.find(essays.text)
        bounds = essays.text.text_bounds
        return {way: np.diff(np.searchsorted(starts[stands], bounds)) * 1.0 for way, stands in ways.items()}
