"""Files that earlier releases stored give the results that those releases gave.

Neither the files nor their pins are ever made again: see docs/architecture.md.
"""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from clsi import Scorer
from clsi.essays import marker
from clsi.model.methods import METHODS
from clsi.storage import container, records
from clsi.storage.migrations import MIGRATIONS, retired  # noqa: F401 (its records are part of the format)
from clsi.wfst.files import open_lm

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODELS = sorted(path.stem for path in FIXTURES.glob("format-*.model") if path.with_suffix(".json").exists())
TEXTS = json.loads((FIXTURES / "pinned-texts.json").read_bytes())


@pytest.fixture(autouse=True)
def no_acquittals(monkeypatch):
    """The checker improves, and can only lift a penalty. The pins were made without it."""
    monkeypatch.setattr(marker, "confirmed", lambda essays, *_: essays)


def influences(assessment, span):
    """As the releases listed them: of an essay, every term of the model that was not tiny, by size."""
    listed = [[note.code, points] for note, points in assessment.influences]
    if not assessment.terms:
        return listed
    terms = [[code, points] for code, points in assessment.terms.items() if abs(points) > 0.005 * span]
    terms.sort(key=lambda term: (term[0] != "prompt", -abs(round(term[1], 4))))
    unsized = [line for line in listed if line[1] is None]
    return [line for line in terms + unsized if line[0] not in ("scale_end", "none")]


def results(scorer, with_profile):
    analyser = scorer.model_.analyser
    texts, prompts = map(list, zip(*TEXTS["essays" if analyser else "answers"], strict=True))
    scale = next(iter(scorer.model_.scales.values()))
    span = scale.high - scale.low
    found = [
        {
            "estimates": {name: list(estimate) for name, estimate in assessment.estimates.items()},
            "flags": [note.code for note in assessment.flags],
            "influences": influences(assessment, span),
        }
        for assessment in scorer.assess(texts, prompts, explain=True)
    ]
    if with_profile:
        essays, relevance = analyser.read(texts, prompts), scorer.model_.by_prompt[""].marker.norms.flags[3]
        belonging = relevance.weakest_passages(essays.words, analyser.decoder.wfst.graph.unigrams)[0]
        profile = essays.profile | {"order_gain": essays.order_gains, "belonging": belonging.clip(-99, 99)}
        for row, result in enumerate(found):
            result["profile"] = {name: float(values[row]) for name, values in profile.items()}
    return found


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, item in items for name, leaf in leaves(item, f"{path}/{key}").items()}


def assert_pinned(name, path=None):
    pinned = json.loads((FIXTURES / f"{name}.json").read_bytes())
    found = results(Scorer.load(path or FIXTURES / f"{name}.model"), "profile" in pinned[0])
    for result in pinned:  # its percentile counted equal scores as half below, and the prompt now comes first
        result.pop("percentile", None)
        result["influences"].sort(key=lambda pair: pair[0] != "prompt")
    assert leaves(found) == pytest.approx(leaves(pinned), abs=1e-3 if "encoder" in name else 2e-4)


@pytest.fixture(
    params=[pytest.param(name, marks=[pytest.mark.neural] * ("encoder" in name)) for name in MODELS]
)
def name(request, monkeypatch):
    monkeypatch.chdir(FIXTURES)  # the encoder is tiny-bert, a folder of random weights
    return request.param


def test_a_stored_model_gives_its_pinned_results_and_does_so_once_saved_again(name, tmp_path):
    assert_pinned(name)
    Scorer.load(f"{name}.model").save(tmp_path / "again.model")
    assert_pinned(name, tmp_path / "again.model")


# These lay out arrays and files, or say how much is shown. A model cannot hold them.
STRUCTURE = {
    "SKETCH_SIZE",
    "NO_SHINGLE",
    "_DIGITS",
    "_MOST_CAUSES",
    "_LEAST_CAUSE",
    "_LEAST_PENALTY",
    "_EXAMPLES",
    "_NEAREST",
    "NOBODY",
    "SIZE",
    "_BITS",
    "_AHEAD",
    "_MOST_NAMED",
    "_NO_ID",
}
SCORING = re.compile(r"clsi\.(essays|answers|scales|model|encoders|text\.(sent|norm)|wfst\.decoder)")


def test_no_constant_in_the_code_moves_a_stored_models_results(name, monkeypatch):
    assert_pinned(name)  # which also imports and compiles all that it needs
    for module in [module for key, module in sys.modules.items() if SCORING.match(key)]:
        source = Path(module.__file__).read_text("utf-8")
        for constant, value in vars(module).items():
            own = constant.isupper() and re.search(rf"^(\w+, )*{constant}(, \w+)* = ", source, re.M)
            if own and constant not in STRUCTURE and changed(value) is not None:
                monkeypatch.setattr(module, constant, changed(value))
    assert_pinned(name)


def changed(value):
    if isinstance(value, tuple) and value and None not in map(changed, value):
        return tuple(map(changed, value))
    return {float: lambda x: 0.7 * x + 0.01, int: lambda n: n + 1}.get(type(value), lambda _: None)(value)


def test_a_record_changes_only_with_a_new_format_and_a_migration():
    frozen = json.loads((FIXTURES / f"format-{container.FORMAT}-records.json").read_bytes())
    assert {name: records._field_names(records._CLASSES[name]) for name in frozen} == frozen
    assert sorted(MIGRATIONS) == list(range(1, container.FORMAT))


def test_every_record_and_every_method_has_a_fixture():
    def names(value):
        if dataclasses.is_dataclass(value):
            fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
            return {records._NAMES[type(value)]} | names(fields)
        if isinstance(value, dict):
            return names(list(value.values()))
        return set().union(*map(names, value)) if isinstance(value, list | tuple) else set()

    models = [container.load(FIXTURES / f"{name}.model", "model") for name in MODELS]
    models.append(container.load(FIXTURES / "format-4-rated.model", "model"))  # pinned in tests/reader/
    frozen = json.loads((FIXTURES / f"format-{container.FORMAT}-records.json").read_bytes())
    in_models = {name for name, cls in records._CLASSES.items() if ".feedback." not in cls.__module__}
    assert in_models == names(models) == set(frozen)
    assert {model.settings.method for model in models} == set(METHODS)


def test_only_an_old_file_imports_what_old_files_need(model_file, tmp_path):
    script = (
        "import sys; from pathlib import Path; from clsi.model.assessing import Model, assess\n"
        "for path in sys.argv[1:]:\n"
        "    list(assess(Model.load(Path(path)), [('今天天气很好。', '')]))\n"
        "    print(sum('migrations' in name for name in sys.modules))"
    )
    Scorer.load(FIXTURES / "format-2-combined.model").save(tmp_path / "again.model")
    printed = subprocess.check_output([sys.executable, "-c", script, model_file, tmp_path / "again.model"])
    assert printed.split() == [b"0", b"2"]


def test_a_record_that_lacks_a_field_is_refused():
    with pytest.raises(KeyError):
        records.restore({"record": "repetition", "fields": {}}, [])


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*.lm")), ids=lambda path: path.name)
def test_a_stored_lm_opens(path):
    wfst = open_lm(path)
    assert wfst.sentence_weight([wfst.words.index("今天"), wfst.words.index("好")]) == -1.125
