"""Moving the book, and stopping clsi, from the page."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_downloaded_book_is_restored_and_an_old_tab_cannot_write_into_it(served, tabs, teacher):
    teacher.create({"甲.txt": "那天下午，我写完了作业。"}, high="60")
    teacher.save(1, mark=40)
    desk, page = tabs(f"{served.address}/essays/1"), tabs(f"{served.address}/backups")
    with page.expect_download() as download:
        page.get_by_role("link", name="下载记分册").click()
    teacher.save(1, mark=50)
    page.set_input_files("[name=book]", download.value.path())
    page.get_by_role("button", name="改用这本记分册").click()
    expect(page.locator("#classes")).to_contain_text("40.0")
    desk.keyboard.type("55c")
    expect(desk.locator("#unsaved")).to_contain_text("另一本记分册")
    expect(desk.locator("#unsaved")).not_to_contain_text("自动保存")
    assert teacher.sql("SELECT mark FROM marking") == [(40,)]

    page.get_by_role("button", name="退出").click()
    expect(page.locator("#farewell")).to_contain_text("已退出")
    served.thread.join(60)
    assert not served.thread.is_alive()
