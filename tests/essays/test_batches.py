"""What is read off an essay owes nothing to its neighbours in the batch."""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

PIECES = [*'，。！…“”"；\n 3.a的', "兴高", "采烈", "兴高采烈", "我们", "知到", "今天天气很好"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@given(st.lists(TEXTS, min_size=2, max_size=5))
@example(["很好。", "，今天天气很好，我们"])
@example(["我们兴高", "采烈火如歌", "3", "。3我们"])
@settings(max_examples=100)
def test_every_measure_is_the_same_alone(scorer, texts):
    analyser = scorer.model_.analyser
    together = analyser.read(texts, [""] * len(texts))
    for row, text in enumerate(texts):
        alone = analyser.read([text], [""]).profile
        unlike = [name for name in alone if not np.isclose(alone[name][0], together.profile[name][row])]
        assert unlike == [] or not together.lengths[row], text
