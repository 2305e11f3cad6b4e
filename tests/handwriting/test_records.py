from clsi.files.pictures.records import Box, SetAside, Transcription, Written

BOX = Box(0, 0.1, 0.2, 0.3, 0.4)
SURE, UNSURE = Written(BOX), Written(BOX, True, "己已")
READ = Transcription((SURE, UNSURE, UNSURE, None, SURE, SURE, UNSURE), (SetAside(BOX, "第1页"),))


def test_unsure_characters_side_by_side_are_one_span():
    assert READ.unsure == ((1, 3), (6, 7))


def test_an_insertion_touches_the_characters_on_both_sides():
    assert [at for at in range(8) if READ.touches_unsure(at, at)] == [1, 2, 3, 6, 7]
    assert READ.touches_unsure(0, 2)
    assert not READ.touches_unsure(3, 6)


def test_a_transcription_comes_back_from_json():
    assert Transcription.from_json(READ.to_json()) == READ
