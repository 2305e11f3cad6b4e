import pytest

from clsi.text.batches import paired_batches


@pytest.mark.parametrize(
    ("count", "sizes"), [(0, []), (4, [4]), (26, [13, 13]), (33, [16, 16, 1]), (54, [16, 16, 11, 11])]
)
def test_the_last_two_batches_are_of_one_size_unless_they_are_small(count, sizes):
    found = list(paired_batches(range(count), 16, lambda _: 1))
    assert list(map(len, found)) == sizes
    assert [item for batch in found for item in batch] == list(range(count))
