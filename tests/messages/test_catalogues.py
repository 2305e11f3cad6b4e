import ast
import pickle
import re
import string
import tomllib
from pathlib import Path

from clsi import ClsiError
from clsi.messages import Message, catalogue

PACKAGE = Path(__file__).parents[2] / "clsi"
SOURCES = {
    path: path.read_text("utf-8") for suffix in ("py", "html") for path in PACKAGE.rglob(f"*.{suffix}")
}


def entries(lang):
    """Each key with its forms."""
    topics = (PACKAGE / "messages" / lang).glob("*.toml")
    names = [name for path in topics for name in tomllib.loads(path.read_text("utf-8"))]
    assert len(names) == len(set(names)), "two topics have a table of one name"
    tables = {name: catalogue.table(lang, name) for name in names if name != "click"}
    return {
        f"{name}.{key}": list(entry.values()) if isinstance(entry, dict) else [entry]
        for name, table in tables.items()
        for key, entry in table.items()
    }


def parameters(forms):
    return {field for form in forms for _, field, _, _ in string.Formatter().parse(form) if field}


def test_both_languages_have_every_entry_and_ask_for_the_same_parameters():
    en, zh = entries("en"), entries("zh")
    assert set(en) == set(zh)
    differing = {key for key in en if parameters(en[key]) - {"count"} != parameters(zh[key]) - {"count"}}
    assert differing == {"common.translated", "scores.flag"}


def test_every_key_in_the_code_is_in_the_catalogue():
    known, text = entries("en"), "\n".join(SOURCES.values())
    used = set(re.findall(r'(?:Message|say)\(\s*"(\w+\.\w+)"', text) + re.findall(r'help="(\w+\.\w+)"', text))
    for function, table in (("flag", "flags"), ("reason", "reasons"), ("term", "terms")):
        used |= {f"{table}.{code}" for code in re.findall(rf'\b{function}\("(\w+)"', text)}
    used |= {f"terms.{code}" for code in re.findall(r'Undefined\("(\w+)"', text)}
    assert len(used) > 200
    assert used - set(known) == set()


def test_every_call_gives_the_parameters_that_its_entry_needs():
    en, zh, lacking = entries("en"), entries("zh"), []
    for call in calls({"Message", "say"}):
        key, given = getattr(call.args[0], "value", None), {keyword.arg for keyword in call.keywords}
        if key in en and None not in given and parameters(en[key] + zh[key]) - given:
            lacking.append(key)
    assert lacking == []


def calls(names):
    trees = (ast.parse(text) for path, text in SOURCES.items() if path.suffix == ".py")
    found = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args)
    return [call for call in found if getattr(call.func, "id", getattr(call.func, "attr", None)) in names]


def test_no_error_or_notice_is_written_in_the_code():
    spoken = calls({"ClsiError", "UsageError", "BadParameter", "ClickException", "warning", "info", "echo"})
    literals = [call.args[0] for call in spoken if isinstance(call.args[0], ast.Constant | ast.JoinedStr)]
    texts = [
        part.value
        for one in literals
        for part in getattr(one, "values", [one])
        if isinstance(part, ast.Constant)
    ]
    assert [text for text in texts if re.search("[a-z]{2}", text)] == []


def test_no_chinese_entry_is_left_in_english():
    def prose(form):
        return re.sub(r"`[^`]*`|\{[^}]*\}|--[\w-]+( [a-z-]+)?|clsi [^\n，。]*", "", form)

    english = re.compile(r"\b[a-z]+ [a-z]+ [a-z]+\b|\b(the|is|are|not|and|of)\b")
    assert [key for key, forms in entries("zh").items() if english.search(prose(" ".join(forms)))] == []


def test_a_message_keeps_both_languages_when_nested_raised_and_pickled():
    message = Message(
        "common.labelled", label=Message("common.essays", count=1), text=["a", Message("common.none")]
    )
    (kept,) = pickle.loads(pickle.dumps(ClsiError(message))).args
    assert (kept, kept.to("zh")) == ("1 essay: a, none", "1 篇：a、无")


def test_a_users_braces_stay_text():
    assert Message("common.plain", text="{count} {0.__class__}") == "{count} {0.__class__}"
