"""The pages in real browsers. `tabs` is Playwright in Chromium; `tab` is a few moves in it and in Firefox.

Playwright cannot drive a Firefox that it did not build, so Firefox is driven through Mozilla's Marionette.
"""

import json
import os
import secrets
import shutil
import threading
import time

import pytest

from clsi.web.marking.app import marking_app
from clsi.web.server import Server

PATIENCE = 30  # seconds
SLIPS = "那天下午，我以经写完了作业。𠮷老师说，我们因该早点回家。我去学校，弟弟也去学校。"
# It scrolls to an element, and gives its middle if nothing covers it. "css|words" has those words.
PLACE = """(selector) => {
    const [css, words] = selector.split("|");
    const found = [...document.querySelectorAll(css)]
        .find((one) => one.checkVisibility() && !one.disabled && one.textContent.includes(words ?? ""));
    found?.scrollIntoView({ block: "center" });
    const { left, top, width, height } = found?.getClientRects()[0] ?? {};
    const [x, y] = [left + width / 2, top + height / 2];
    return found && found.contains(document.elementFromPoint(x, y)) ? [Math.round(x), Math.round(y)] : null;
}"""


@pytest.fixture
def tabs(browser):
    """Opens Playwright's pages, and fails on a script's error or a breach of the content policy."""
    from playwright.sync_api import expect

    context, faults = browser.new_context(viewport={"width": 1280, "height": 650}), []
    context.set_default_timeout(1000 * PATIENCE)
    expect.set_options(timeout=1000 * PATIENCE)

    def open_tab(address):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield open_tab
    context.close()
    assert faults == []


class Tab:
    """Its keys and clicks are the browser's own events, as a hand makes them."""

    def until(self, look, wanted=True):
        deadline = time.monotonic() + PATIENCE
        while (found := look()) != wanted:
            assert time.monotonic() < deadline, (found, wanted, self.text("body"))
            time.sleep(0.03)

    def text(self, selector):
        shown = "[...document.querySelectorAll(css)].filter((one) => one.checkVisibility())"
        return self.run(f"(css) => {shown}.map((one) => one.innerText).join('\\n')", selector) or ""

    def value(self, selector):
        return self.run("(css) => document.querySelector(css).value", selector)

    def shows(self, selector, words):
        self.until(lambda: words in self.text(selector))

    def click(self, selector, count=1):
        self.until(lambda: bool(self.run(PLACE, selector)))
        self.click_at(*self.run(PLACE, selector), count)

    def compose(self, spelling, text):
        self.spell(spelling)
        self.commit(text)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def go(self, address):
        self.page.goto(address)

    def run(self, function, argument=None):
        from playwright.sync_api import Error

        try:
            return self.page.evaluate(function, argument)
        except Error as error:
            if "context was destroyed" not in error.message:
                raise

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click_at(self, x, y, count):
        self.page.mouse.click(x, y, click_count=count)

    def spell(self, spelling):
        """As a pinyin input method does, with keys that belong to it."""
        ends = {"selectionStart": len(spelling), "selectionEnd": len(spelling)}
        self.session.send("Input.imeSetComposition", {"text": spelling} | ends)
        for key, code in (("Enter", "Enter"), ("n", "KeyN"), ("ArrowDown", "ArrowDown")):
            event = {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
            self.session.send("Input.dispatchKeyEvent", event)

    def commit(self, text):
        self.session.send("Input.insertText", {"text": text})

    def choose(self, selector, paths):
        self.page.set_input_files(selector, paths)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})


class FirefoxTab(Tab):
    PROCESSOR = """
        const maker = Cc["@mozilla.org/text-input-processor;1"], text = arguments[0];
        const method = (window.inputMethod ??= maker.createInstance(Ci.nsITextInputProcessor));
        method.beginInputTransactionForTests(window);
    """

    def __init__(self, firefox, address):
        self.firefox, self.handle = firefox, firefox.open("tab", focus=True)["handle"]
        self.go(address)

    @property
    def driver(self):
        if self.firefox.window != self.handle:
            self.firefox.switch_to_window(self.handle)
        return self.firefox

    def go(self, address):
        self.driver.navigate(address)

    def run(self, function, argument=None):
        from marionette_driver.errors import JavascriptException

        try:
            return self.driver.execute_script(f"return ({function})({json.dumps(argument)})", sandbox=None)
        except JavascriptException as error:
            if "unloaded" not in str(error):
                raise

    def press(self, *keys):
        from marionette_driver.keys import Keys

        names = {"Enter": Keys.RETURN, "ArrowDown": Keys.ARROW_DOWN, "Backspace": Keys.BACK_SPACE}
        moves = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            chord = [names.get(one) or getattr(Keys, one.upper(), one) for one in key.split("+")]
            for one in chord:
                moves.key_down(one)
            for one in reversed(chord):
                moves.key_up(one)
        moves.perform()

    def click_at(self, x, y, count):
        moves = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        moves.pointer_move(0, 0).pointer_move(x, y)
        for _ in range(count):
            moves.click()
        moves.perform()
        self.driver.actions.release()  # or the next click would count as one more

    def _input_method(self, script, text):
        with self.driver.using_context("chrome"):
            self.firefox.execute_script(self.PROCESSOR + script, [text])
        time.sleep(0.2)  # it reaches the page's process a little later

    def spell(self, spelling):
        script = """method.setPendingCompositionString(text);
            method.appendClauseToPendingComposition(text.length, method.ATTR_RAW_CLAUSE);
            method.flushPendingComposition();"""
        self._input_method(script, spelling)

    def commit(self, text):
        self._input_method("method.commitCompositionWith(text);", text)

    def choose(self, selector, paths):
        self.driver.find_element("css selector", selector).send_keys("\n".join(map(str, paths)))

    def resize(self, width, height):
        """Firefox's window is never narrower than 500 pixels."""
        self.driver.set_window_rect(width=width, height=height + 90)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no firefox on the PATH")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    options = {"app_args": ["--remote-allow-system-access"], "gecko_log": str(folder / "log")}
    driver = Marionette(bin=program, headless=True, port=0, workspace=str(folder), **options)
    driver.start_session({"unhandledPromptBehavior": "accept"})
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """Opens a `Tab`."""
    if request.param == "chromium":
        tabs = request.getfixturevalue("tabs")
        yield lambda address: ChromiumTab(tabs(address))
        return
    driver = request.getfixturevalue("firefox")
    (first,) = driver.window_handles
    driver.set_window_rect(width=1280, height=740)
    yield lambda address: FirefoxTab(driver, address)
    for handle in set(driver.window_handles) - {first}:
        driver.switch_to_window(handle)
        driver.close()
    driver.switch_to_window(first)


class Served:
    """A book behind a real server, which can be stopped and started, or made slow to give a view."""

    def __init__(self, teacher):
        self.teacher, self.port, self.quick = teacher, 0, threading.Event()
        self.quick.set()
        self.start()

    def start(self):
        key = secrets.token_hex(8)
        app = marking_app(self.teacher.site, key)

        def slowed(environ, start):
            if environ["PATH_INFO"].endswith("/view"):
                self.quick.wait(PATIENCE)
            return app(environ, start)

        self.server = Server(slowed, port=self.port, max_body=10**7, threads=16)
        self.port, self.address = self.server.port, f"{self.server.address}/{key}"
        self.teacher.site.stop = self.server.stop
        self.thread = threading.Thread(target=self.server.run)
        self.thread.start()

    def stop(self):
        self.quick.set()
        self.server.stop()
        self.thread.join()


@pytest.fixture
def served(teacher):
    teacher.site.lang = "zh"
    yield (running := Served(teacher))
    running.stop()


@pytest.fixture
def four_essays(teacher, names):
    """With the same slips, out of 60, and in the order of their ids."""
    teacher.create({f"{name}.txt": f"{SLIPS}<b>{name}</b>" for name in names[:4]}, high="60")
    teacher.think()
    with teacher.book.writing() as db:
        db.execute("UPDATE essay SET rank = id")


@pytest.fixture
def desk(four_essays, served, tab):
    """The first of them, in hand."""
    page = tab(f"{served.address}/essays/1")
    page.shows("#label", "王子涵")
    return page
