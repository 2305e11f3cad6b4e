"""What any method must beat: the commonest score, and length alone."""

from clsi.essays.method import EssayMethod, KernelTerm
from clsi.essays.views import Measures

MAJORITY = EssayMethod(lambda essays, settings: [])
LENGTH = EssayMethod(lambda essays, _: [KernelTerm("length", Measures.fit(essays, "length.characters"), 0.2)])
