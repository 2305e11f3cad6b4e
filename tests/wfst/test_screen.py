import dataclasses
import random
import sys

import numpy as np
import pytest

from clsi.text.normalise import normalise
from clsi.wfst.confusions import Confusions, read_confusions, shipped_candidates
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm
from clsi.wfst.screen import Screen
from clsi.wfst.search import Search


@pytest.fixture(scope="module")
def decoder():
    return Decoder(open_lm(None), read_confusions())


@pytest.fixture(scope="module")
def spoiled(decoder, marked):
    """The example essays, with one character in fifty swapped for a like one."""
    rng = random.Random(0)

    def slip(char):
        return rng.choice([*decoder.confusions.candidates(char), char][:5]) if rng.random() < 0.02 else char

    return normalise(["".join(map(slip, text)) for text in marked[0]])


def test_the_screen_loses_few_of_the_substitutions_that_win(decoder, spoiled):
    screened, whole = (own.decode(spoiled) for own in (decoder, dataclasses.replace(decoder, screen=None)))
    wins = whole.corrected != spoiled.chars
    assert wins.sum() > 50
    assert np.mean(screened.corrected[wins] == whole.corrected[wins]) > 0.9
    assert np.mean(screened.scores >= whole.scores - 1e-6) > 0.99


def test_the_shipped_table_is_known_without_parsing_it(decoder):
    assert np.array_equal(shipped_candidates(), decoder.confusions.meant)


def test_it_doubts_few_characters(decoder, spoiled):
    search = Search(decoder.wfst, spoiled.chars, spoiled.sentence_bounds, decoder.beam, decoder.margin)
    search.as_written()
    assert 0 < decoder.screen.doubted(search, decoder.confusions, decoder.caution).mean() < 0.05


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("以经完成了任务。", "已"),
        ("这是个好问提", "题"),
        ("这是一件微不足到的小事。", "道"),
        ("我们取得了很大地成绩。", "的"),
    ],
)
def test_a_slip_is_found_at_any_place_in_a_word_or_sentence(decoder, written, meant):
    text = normalise([written])
    corrected = dataclasses.replace(decoder, caution=0.0).decode(text).corrected
    assert corrected[corrected != text.chars].tolist() == [ord(meant)]


def test_a_wider_beam_is_not_screened(decoder):
    text, shut = normalise(["以经完成了任务。"]), Screen(slack=-99.0)
    narrow, wide = (dataclasses.replace(decoder, screen=shut, beam=beam).decode(text) for beam in (8, 9))
    assert (chr(narrow.corrected[0]), chr(wide.corrected[0])) == ("以", "已")


@pytest.mark.parametrize("texts", [[], [""], ["😀"], ["𠮷", "的"]])
def test_texts_with_nothing_to_substitute(decoder, texts):
    text = normalise(texts)
    for table in (decoder.confusions, Confusions.of([("𠮷", "𪚥", 0.5)])):
        assert Decoder(decoder.wfst, table).decode(text).corrected.tolist() == text.chars.tolist()


def test_a_place_whose_trials_find_no_room_is_searched(decoder, monkeypatch):
    monkeypatch.setattr("clsi.wfst.screen._MOST_TRIALS", 0)
    text = normalise(["以经完成了任务。"])
    assert chr(decoder.decode(text).corrected[0]) == "已"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the huge pages that it is for")
def test_arcs_that_leave_the_mapped_file_give_the_same_paths(decoder, spoiled):
    own = dataclasses.replace(decoder, wfst=dataclasses.replace(decoder.wfst))
    before, mapped = own.decode(spoiled), own.wfst.graph.bigrams
    own.wfst.warm_up(10**6)
    assert not np.shares_memory(own.wfst.graph.bigrams, mapped)
    assert np.array_equal(own.decode(spoiled).steps, before.steps)
