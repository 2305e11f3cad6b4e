import numpy as np
import pytest

from clsi import ClsiError
from clsi.files.tables.times import parse_times


def read(*cells, clock=True):
    times = parse_times(cells, [f"row {n}" for n in range(2, len(cells) + 2)])
    return [None if np.isnan(value) else times.name(value, clock) for value in times.values]


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-06-18 14:30", "2026-06-18T14:30:00+08:00", "2026/6/18 14:30:00", "2026.6.18 14:30"),
        *(
            "2026/6/18 下午2:30",
            "2026年6月18日 14时30分",
            "2026年6月18日（周四）下午2点30分",
            "26年6月18日 14:30",
        ),
        *("２０２６－０６－１８　１４：３０", " '2026-06-18  14:30 ", "202606181430", "20260618143000"),
        *("18/06/2026 14:30", "6/18/2026 2:30 PM", "18.06.2026 14:30", "18-Jun-2026 14:30"),
        *("June 18, 2026 2:30 pm", "46191.6041666667", "46191,6041666667", "1781793000", "1781793000000"),
    ],
)
def test_a_time_in_any_usual_form(cell):
    assert read(cell, "", "-", "#N/A") == ["2026-06-18 14:30", None, None, None]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (("01/06/2026", "13/06/2026"), ("2026-06-01", "2026-06-13")),
        (("01/06/2026", "01/13/2026"), ("2026-01-06", "2026-01-13")),
        (("26/6/8", "26/6/20"), ("2026-06-08", "2026-06-20")),
        (("8/6/26", "20/6/26"), ("2026-06-08", "2026-06-20")),
        (("46181", "2026-06-09", "20260610"), ("2026-06-08", "2026-06-09", "2026-06-10")),
        (("6月8日", "6月10号", "6/13"), ("06-08", "06-10", "06-13")),
        (("1", "第2天", "Day 10"), ("1", "2", "10")),
    ],
)
def test_the_column_settles_what_a_cell_does_not(cells, days):
    assert read(*cells, clock=False) == list(days)


def test_times_of_day_and_zones():
    assert read("9:05", "14:30:00") == ["09:05", "14:30"]
    assert read("2026-06-08T09:00+08:00", "2026-06-08T02:00Z") == ["2026-06-08 09:00", "2026-06-08 10:00"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("06/06/2026", "07/06/2026"), "row 3 holds '07/06/2026', and the column does not show"),
        (("13/06/2026", "06/14/2026"), "row 3 holds '06/14/2026', which is not a time"),
        (("2026-06-08", "2026-02-30"), "row 3"),
        (("2026-06-08", "昨天"), "row 3"),
        (("2026-06-08", "7"), "row 3"),
        (("2026-06-08", "14:30"), "row 3"),
        (("2026-06-08", "6月9日"), "row 3"),
    ],
)
def test_a_doubt_is_named(cells, cause):
    with pytest.raises(ClsiError, match=cause):
        read(*cells)
