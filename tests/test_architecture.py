"""The rules of docs/architecture.md."""

import ast
import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

from clsi.model.methods import METHODS

ROOT = Path(__file__).parents[1]
TREES = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in (ROOT / "clsi").rglob("*.py")}
# The order is that of the table in the docs, so the two cannot part.
LAYERS = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)


def nodes(kind):
    return [(path, node) for path, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def imports():
    """Each file with each module that it imports, inside functions too."""
    for path, node in nodes(ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), f"{path} has a relative import"
        for alias in node.names:
            yield path, ".".join(filter(None, [getattr(node, "module", None), alias.name]))


def layer(path):
    if path.name == "retired.py":  # old models' own flags, which no module imports
        return "essays"
    return Path(path.parts[1]).stem


def test_a_package_imports_only_those_above_it():
    assert set(LAYERS) == set(map(layer, TREES)) - {"__init__"}
    rank = {name: number for number, name in enumerate(["__version__", *LAYERS, "__init__"])}
    ours = [(path, name) for path, name in imports() if name.startswith("clsi.")]
    assert [(path, name) for path, name in ours if rank[name.split(".")[1]] > rank[layer(path)]] == []


def dependencies():
    """Pairs of clsi's modules, as the parts of their names: the first imports the second."""
    modules = {
        path: tuple(part for part in path.with_suffix("").parts if part != "__init__") for path in TREES
    }
    known = set(modules.values())
    for path, name in imports():
        parts = tuple(name.split("."))
        imported = parts if parts in known else parts[:-1]
        if imported in known and name != "clsi.__version__":
            yield modules[path], imported


def require_no_circle(pairs):
    graph = defaultdict(set)
    for one, other in pairs:
        graph[one] |= {other} - {one}
    assert len(graph) > 5
    TopologicalSorter(graph).prepare()  # its error names the circle


def test_no_modules_import_each_other_in_a_circle():
    require_no_circle(dependencies())


def test_no_parts_of_files_import_each_other_in_a_circle():
    require_no_circle((one[:3], other[:3]) for one, other in dependencies() if one[1:2] == ("files",))


def test_a_migration_imports_no_live_code():
    found = {name for path, name in imports() if path.match("migrations/format_*")}
    assert [name for name in found if re.match(r"clsi\.(?!storage\.(migrations|ngram_rows))", name)] == []


def test_only_its_table_knows_a_methods_name():
    names = set(METHODS) - {"length"}  # also a group of features
    knowing = {path.as_posix() for path, node in nodes(ast.Constant) if node.value in names}
    defaults = {"clsi/scales/settings.py", "clsi/api/vectorizer.py"}
    assert knowing - defaults == {"clsi/model/methods.py", "clsi/storage/migrations/format_1.py"}


def test_a_name_means_one_class():
    counts = Counter(node.name for _, node in nodes(ast.ClassDef) if not node.name.startswith("_"))
    assert [name for name, count in counts.items() if count > 1] == []
