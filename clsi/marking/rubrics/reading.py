"""A rubric from a file, or a preset."""

import tomllib
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.source import Source
from clsi.marking.rubrics.rubric import Rubric, WrongRubric
from clsi.messages import Message, language, render

PRESETS = {
    "primary": "小学",
    "zhongkao": "中考",
    "gaokao": "高考",
    "learner": "学习者",
}  # either name will do
_LONGEST = 100_000  # characters


def read_rubric(name: str) -> Rubric:
    """A file of that name comes before a preset."""
    if not Path(name).is_file():
        for key, chinese in PRESETS.items():
            if name.lower() in (key, chinese):
                return preset(key, language())
        raise ClsiError(Message("rubric.not_found", name=name, presets=list(PRESETS)))
    with Source(Path(name)).open_text() as file:
        text = file.read(_LONGEST + 1)
    try:
        if len(text) > _LONGEST:
            raise WrongRubric([], Message("rubric.too_long", limit=_LONGEST))
        return Rubric.of(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ClsiError(Message("rubric.not_toml", name=name, cause=str(error))) from error
    except WrongRubric as error:
        cause = error.args[0] if error.key else error.cause
        raise ClsiError(Message("rubric.refused", name=name, cause=cause)) from error


def preset(key: str, lang: str) -> Rubric:
    """The names of its traits and bands are the same in every language, since sheets hold them."""
    tree = tomllib.loads((Path(__file__).with_name("presets") / f"{key}.toml").read_text("utf-8"))
    for number, trait in enumerate(tree["traits"], 1):
        trait["description"] = render(lang, f"presets.{key}_{number}", {})
    return Rubric.of(tree | {"name": render(lang, f"presets.{key}", {})})
