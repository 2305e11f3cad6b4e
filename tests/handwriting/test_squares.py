import numpy as np
import pytest

from clsi.handwriting.squares import Squares, _joined


def grid(left):
    """Five squares by five, of 50 pixels."""
    places = np.mgrid[:5, :5].reshape(2, -1).T.astype(float)
    seen = np.hstack([50 * places + (left, 100), np.full_like(places, 46)])
    return Squares(places, seen, places[0], places[-1])


@pytest.mark.parametrize(("left", "columns"), [(250, 8), (355, 10)])
def test_parts_of_a_grid_that_overlap_or_touch_are_one(left, columns):
    whole = _joined(grid(100), grid(left))
    assert (whole.last - whole.first + 1).tolist() == [columns, 5]


@pytest.mark.parametrize("gutter", [25, 50])
def test_a_gutter_keeps_two_grids_apart(gutter):
    assert _joined(grid(100), grid(350 + gutter)) is None
