import os
import shutil

import pytest


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a report offline. Afterwards, check that it raised no error and asked for no other file."""
    context, faults = browser.new_context(offline=True), []

    def open_page(path, width=1200):
        page, address = context.new_page(), path.resolve().as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or faults.append(request))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert faults == []
