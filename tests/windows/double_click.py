"""The Windows zip under Wine, from its first start to a hand-back. Run by `make test-windows-zip`."""

import io
import os
import runpy
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import docx
import pypdfium2
import pytest
from playwright.sync_api import expect

PREFIX = Path(os.environ["WINEPREFIX"])
PATIENCE = 600  # seconds: the first start builds the LM and compiles the kernels
USER = "张老师"
TYPED = "那天下午，我以经写完了作业。爷爷撑着一把旧伞来接我，他把伞全撑在我的头上。"
WRITTEN = "雨中的伞\n那天放学，天忽然下起了大雨。我站在校门口，心里很着急。\n这时，爷爷撑着一把旧伞走来了。"


class Laptop:
    """Wine hands an address to the host's `xdg-open`, which here only notes it."""

    def __init__(self, home):
        self.home, self.opened, self.started = home, home / "opened", []
        self.folder = PREFIX / "drive_c" / "users" / USER / "我的 程序"
        self.opened.touch()
        (home / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >>"{self.opened}"\n', "utf-8")
        (home / "xdg-open").chmod(0o755)

    def unpack(self):
        with zipfile.ZipFile(os.environ["CLSI_WINDOWS_ZIP"]) as archive:
            archive.extractall(self.folder)

    def double_click(self):
        """The process, and the address that it opened."""
        before = len(self.opened.read_text("utf-8").split())
        environment = {name: value for name, value in os.environ.items() if name.startswith("WINE")} | {
            "PATH": f"{self.home}:{os.defpath}",
            "HOME": os.environ["HOME"],
            "USER": USER,
            "LOCPATH": os.environ["CLSI_WINE_LOCALES"],
            "LC_ALL": "zh_CN.UTF-8",
        }
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        line = ["wine", self.folder / "clsi" / "作文批改.exe"]
        self.started.append(process := subprocess.Popen(line, cwd=self.home, env=environment, **streams))
        deadline = time.monotonic() + PATIENCE
        while len(addresses := self.opened.read_text("utf-8").split()) == before:
            assert time.monotonic() < deadline and not process.poll()
            time.sleep(0.5)
        return process, addresses[-1]


@pytest.fixture
def laptop(tmp_path):
    yield Laptop(tmp_path)
    subprocess.run(["wineserver", "--kill"], check=False)  # this prefix's alone


@pytest.fixture
def page(browser):
    (page := browser.new_page()).set_default_timeout(1000 * PATIENCE)
    page.on("dialog", lambda dialog: dialog.accept())
    expect.set_options(timeout=1000 * PATIENCE)
    return page


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def photograph():
    drawn = runpy.run_path(str(Path(__file__).parents[1] / "handwriting" / "drawn_pages.py"))
    drawn["squared"](WRITTEN).save(file := io.BytesIO(), "jpeg")
    return file.getvalue()


def test_from_the_first_start_to_a_hand_back(laptop, page):
    laptop.unpack()
    assert (laptop.folder / "clsi/licences/numpy/METADATA.txt").exists()
    assert not list(laptop.folder.rglob("starter*.lm"))
    first, address = laptop.double_click()
    page.goto(address)
    expect(page.locator("#first-start")).to_contain_text("正在准备")
    page.screenshot(path=laptop.home / "first-start.png")

    second, again = laptop.double_click()
    assert (again, second.wait(60), first.poll()) == (address, 0, None)

    files = [upload("01王子涵.txt", TYPED.encode("gbk")), upload("02李娜.jpg", photograph())]
    page.set_input_files("[name=essays]", files)
    page.set_input_files("[name=roster]", upload("七1班.csv", "学号,姓名\n01,王子涵\n02,李娜\n".encode()))
    page.fill("[name=title]", "雨中的伞")
    page.fill("[name=high]", "60")
    page.click("#new button.main")
    page.click("#where button.main")
    page.click("#plan button.main")
    page.wait_for_url("**/assignments/1")
    expect(page.locator("#first-start p")).to_have_count(0)
    for essay, words in ((1, "已"), (2, "爷爷撑着一把旧伞")):
        page.goto(f"{address}essays/{essay}")
        expect(page.locator("#manuscript")).to_contain_text(words)
        page.fill("#mark", "45")
        page.press("#mark", "Enter")
        expect(page).not_to_have_url(f"{address}essays/{essay}")
    page.goto(f"{address}assignments/1")
    with page.expect_download() as download:
        page.click("a[href$='hand-back.zip']")
    with zipfile.ZipFile(download.value.path()) as archive:
        typed = docx.Document(io.BytesIO(archive.read("01 王子涵.docx")))
        written = pypdfium2.PdfDocument(archive.read("02 李娜.pdf"))
    assert "45" in typed.paragraphs[0].text
    written[0].render().to_pil().save(laptop.home / "hand-back.png")
    assert "45" in "".join(one.get_textpage().get_text_range() for one in written)

    page.goto(address)
    page.get_by_role("button", name="退出").click()
    assert first.wait(120) == 0
    assert (laptop.folder.parent / "Documents/clsi/记分册.book").exists()

    shutil.rmtree(laptop.folder)
    laptop.unpack()
    page.goto(laptop.double_click()[1])
    expect(page.locator("#classes")).to_contain_text("2 / 2")
    assert page.locator("#first-start p").count() == 0
