"""The profile of an essay: the table of feature groups.

Stored models refer to measures by name. A new measure gets a new name; an old one never changes.
"""

from collections.abc import Iterable

from clsi.essays.features.cohesion import Cohesion
from clsi.essays.features.decoded import Decoded, FeatureGroup, Profile
from clsi.essays.features.fluency import Fluency
from clsi.essays.features.punctuation import Punctuation
from clsi.essays.features.structure import Length, Paragraphs, Sentences
from clsi.essays.features.vocabulary import Vocabulary

GROUPS: tuple[FeatureGroup, ...] = (
    Length(),
    Paragraphs(),
    Sentences(),
    Punctuation(),
    Fluency(),
    Vocabulary(),
    Cohesion(),
)


def measure(groups: Iterable[FeatureGroup], essays: Decoded) -> Profile:
    """Every measure, as `group.measure`."""
    return {
        f"{group.name}.{name}": values for group in groups for name, values in group.measure(essays).items()
    }
