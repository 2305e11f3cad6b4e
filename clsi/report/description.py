"""What a model or LM file holds."""

from pathlib import Path
from typing import Any

from clsi.evaluation.summary import fit_summary
from clsi.model.model import Model
from clsi.storage import container


def describe(path: Path) -> dict[str, Any]:
    kind, version = container.identify(path)
    content = container.load(path, kind)
    facts = {"kind": kind, "format": version, "bytes": path.stat().st_size, **content.describe()}
    if isinstance(content, Model):
        facts["cross_validation"] = "; ".join(
            fit_summary(content.scales, content.validation, content.settings)
        )
    return facts


def as_text(facts: dict[str, Any], indent: str = "") -> str:
    lines = []
    for name, value in facts.items():
        label = indent + (name if indent else name.replace("_", " "))
        if isinstance(value, dict):
            lines.append(f"{label}:\n{as_text(value, indent + '  ')}")
        elif value not in (None, []):
            lines.append(
                f"{label}: {', '.join(map(str, value)) if isinstance(value, list | tuple) else value}\n"
            )
    return "".join(lines)
