import pytest


@pytest.fixture
def visit(browser):
    """Open a report offline. Afterwards, check that it raised no error and asked for no other file."""
    contexts, faults = [], []

    def open_page(path, width=1200, **device):
        contexts.append(browser.new_context(offline=True, **device))
        page, address = contexts[-1].new_page(), path.resolve().as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or faults.append(request))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
