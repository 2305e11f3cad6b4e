import tempfile

import pytest

from clsi.storage.spool import spool


@pytest.mark.parametrize("characters", [0, 10_000_000, 30_000_000])
def test_items_come_back_in_order_from_memory_and_from_the_disk(characters, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path if characters else tmp_path / "absent"))
    items = [{"text": f"第{number}篇"} for number in range(8)]
    with spool() as waiting:
        for item in items:
            waiting.add(item, characters)
        back = list(waiting)
    assert back == items
    assert (back[0] is items[0], back[-1] is items[-1]) == (characters == 0, True)
    assert list(tmp_path.iterdir()) == []
