"""The teacher's guide, which is docs/guide. It is served from here, since she may have no network."""

from pathlib import Path

from flask import Blueprint, Response, abort, send_from_directory
from markupsafe import Markup

from clsi.messages import LANGUAGES
from clsi.web.marking.site import page

_PACKAGE = Path(__file__).parents[2]
GUIDE = (
    _PACKAGE / "guide" if (_PACKAGE / "guide").is_dir() else _PACKAGE.parent / "docs/guide"
)  # in a checkout

routes = Blueprint("guide", __name__, url_prefix="/guide")


@routes.get(f"/<any({', '.join(LANGUAGES)}):lang>/<name>.md")
def show(lang: str, name: str) -> str:
    from markdown_it import MarkdownIt

    if not (path := {one.stem: one for one in (GUIDE / lang).glob("*.md")}.get(name)):
        abort(404)
    title, _, text = path.read_text("utf-8").removeprefix("# ").partition("\n")
    return page("guide.html", title=title, text=Markup(MarkdownIt("js-default").render(text)), lang=lang)


@routes.get("/pictures/<name>")
def picture(name: str) -> Response:
    return send_from_directory(GUIDE / "pictures", name, mimetype="image/png")
