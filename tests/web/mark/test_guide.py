from urllib.parse import urljoin

import lxml.html
import pytest

from clsi.web.marking.guide_page import GUIDE


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_the_pages_link_to_every_page_of_the_guide_and_it_needs_no_network(teacher, lang):
    teacher.site.lang = lang
    (start,) = lxml.html.fromstring(teacher.get("/").text).xpath("//nav/a[contains(@href, 'guide')]/@href")
    reached = [start]
    for path in reached:
        if (response := teacher.get(path.removeprefix("/key"))).mimetype == "text/html":
            links = lxml.html.fromstring(response.text).xpath("//article//@href | //article//@src")
            reached += {urljoin(path, link) for link in links} - set(reached)
        response.close()
    pages = {path.rpartition("/")[2] for path in reached if path.endswith(".md")}
    assert pages == {path.name for path in GUIDE.glob("*/*.md")}
    teacher.get(f"/guide/{lang}/nothing.md", 404)
