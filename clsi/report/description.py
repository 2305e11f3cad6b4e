"""What a model or LM file holds."""

from pathlib import Path
from typing import Any

from clsi.errors import ClsiError
from clsi.essays.flags.relevance import Relevance
from clsi.evaluation.agreement import cross_validated
from clsi.messages import Message
from clsi.model.model import Model
from clsi.report.summary import fit_summary
from clsi.report.wording import Wording
from clsi.storage import container

_USERS_NAMES = ("scales",)  # the facts whose own keys are the user's columns
_FOR_PROGRAMS = ("qwk", "qwk_within_prompts")  # people read these in `cross_validation`


def describe(path: Path, say: Wording) -> dict[str, Any]:
    kind, version = container.identify(path)
    if kind not in ("model", "lm"):
        raise ClsiError(Message("stored.foreign", path=path))
    content = Model.load(path) if kind == "model" else container.load(path, kind)
    facts = _model_facts(content, say) if isinstance(content, Model) else content.describe()
    return {"kind": kind, "format": version, "bytes": path.stat().st_size, **facts}


def _model_facts(model: Model, say: Wording) -> dict[str, Any]:
    unused = ("paraphraser", "losses") if model.analyser else ("rule", "dims", "beam", "spread", "writers")
    agreements, texts = cross_validated(model.scales, model.validation), len(model.validation.rows)
    main = next(iter(agreements.values()))
    return {
        "checksum": model.checksum,
        "made_by": f"clsi {model.version}",
        **{name: value for name, value in vars(model.settings).items() if name not in unused},
        "training_texts": texts,
        "scales": {name: say.text(scale.describe()) for name, scale in model.scales.items()},
        "prompts": sorted(set(model.validation.prompts) - {""}),
        "flags_off_topic": any(any(norms[Relevance].key_words.values()) for norms in model.norms),
        "audit_columns": [*model.validation.columns, *model.validation.raters],
        "language_model": model.analyser.decoder.wfst.describe() if model.analyser else None,
        "needs_reader": model.reader_terms.reader if model.reader_terms else None,
        "cross_validation": say("common.semicolon").join(fit_summary(model.scales, model.validation, say)),
        "qwk": main.pooled.value if main else None,
        "qwk_within_prompts": main.within_prompts.value if main and main.within_prompts else None,
    }


def as_text(facts: dict[str, Any], say: Wording, indent: str = "", labelled: bool = True) -> str:
    lines = []
    for name, value in facts.items():
        if value in (None, []) or (labelled and name in _FOR_PROGRAMS):
            continue
        label = indent + (say(f"facts.{name}") if labelled else name)
        if isinstance(value, dict):
            lines.append(say("common.labelled", label=label, text="").rstrip() + "\n")
            lines.append(as_text(value, say, indent + "  ", name not in _USERS_NAMES))
            continue
        if isinstance(value, bool) or (labelled and name == "kind"):
            value = say(f"facts.{value}".lower())
        lines.append(
            say("common.labelled", label=label, text=list(value) if isinstance(value, tuple) else value)
            + "\n"
        )
    return "".join(lines)
