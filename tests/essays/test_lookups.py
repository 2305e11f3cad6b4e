"""The kernels behind the flags, beside their plain twins."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.essays.features.links import Links
from clsi.essays.features.phrases import Phrases, dictionary_phrases
from clsi.essays.flags.owners import NOBODY, Owners
from clsi.text.characters import code_points, kinds_of
from clsi.text.normalise import normalise

HASHES = [(n * 0x9E3779B97F % (1 << 40)) << 24 for n in range(1, 12)]
PAIRS = st.lists(st.tuples(st.sampled_from(HASHES), st.integers(0, 3)), max_size=40)


@given(PAIRS, PAIRS, st.booleans())
def test_another_owner_is_found_if_there_is_one(entries, asked, shared_only):
    table = Owners(np.array(sorted(map(sum, entries)), np.uint64), shared_only)
    found = table.other(np.array([key for key, _ in asked], np.uint64), np.array([own for _, own in asked]))
    for (key, own), other in zip(asked, found, strict=True):
        owners = {owner for hashed, owner in entries if hashed == key}
        assert other in ((owners - {own} if len(owners) > shared_only else None) or {NOBODY})


@given(
    st.lists(st.sampled_from(["兴高采烈", "小心翼翼", "小心", "翼翼", "他", "，"]), max_size=9).map("".join)
)
def test_phrases_are_found_wherever_they_start(text):
    starts = [at for at in range(len(text)) if text[at : at + 4] in ("兴高采烈", "小心翼翼")]
    assert Phrases(dictionary_phrases("i")).starts(code_points(text)).tolist() == starts


@given(
    st.lists(
        st.lists(st.text("山水风云", min_size=1, max_size=3), min_size=4, max_size=6), min_size=1, max_size=2
    )
)
def test_closeness_averages_nothing_over_all_orders_and_ignores_the_batch(essays):
    def closeness(texts):
        text = normalise(texts)
        return Links().measure(SimpleNamespace(text=text, kinds=kinds_of(text.chars)))["closeness"]

    orders = ["。".join(order) + "。" for order in permutations(essays[0])]
    assert closeness(orders).mean() == pytest.approx(0, abs=1e-6)
    assert closeness(["。".join(essays[-1]), "", orders[0]])[2] == pytest.approx(closeness(orders[:1])[0])
