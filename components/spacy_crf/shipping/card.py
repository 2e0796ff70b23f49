"""A model's card: its scores, sources and terms, for meta.json and as a README."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..evaluation.scored_on import CHOSEN_ON_DEV, CROSS_VALIDATED, NO_F1, NOT_CALIBRATED, NOT_SCORED
from ..evaluation.scores import as_performance
from ..evaluation.tables import overlap_in_words
from .credits import OF_EACH_SOURCE

_TEXT_FIELDS = ("description", "author", "email", "url", "license", "notes", "scored_on")
_SCORES = "p", "r", "f"
_ASSET_FIELDS = ("path", "stamp")  # the fetch step's record of the vectors serves as a card

logger = logging.getLogger(__name__)


def describe_model(
    meta: dict[str, Any], cards: Sequence[Path], metrics: Path | None
) -> dict[str, Any]:
    """The model's meta with the cards laid over it, in order."""
    meta = {key: value for key, value in meta.items() if key != "scored_on"}
    meta = laid_over(meta, *map(read_card, cards))
    # A project writes an empty object until its rounds have a test set.
    if metrics and (scores := read_object(metrics)):
        meta["performance"] = _performance(metrics, _prefix(meta))
        meta["overlap"] = scores.get("overlap")
        if "scored_on" in scores:
            meta["scored_on"] = str(scores["scored_on"])
    elif meta.get("license") != OF_EACH_SOURCE:
        meta["scored_on"] = meta.get("validation", {}).get("scored_on", CHOSEN_ON_DEV)
    return meta


def laid_over(*cards: dict[str, Any]) -> dict[str, Any]:
    """Later ones win, but their sources add up."""
    merged = {key: value for card in cards for key, value in card.items()}
    return merged | {"sources": [each for card in cards for each in card.get("sources") or []]}


def read_card(path: Path) -> dict[str, Any]:
    card = _fields(read_object(path))
    sources = card.get("sources", [])
    if not isinstance(sources, list) or not all(map(_is_source, sources)):
        raise InputError('"sources" must be a list of objects, each with a "name"', path)
    if unknown := sorted(card.keys() - {*_TEXT_FIELDS, "sources", *_ASSET_FIELDS}):
        logger.warning("%s: left out %s, which a card does not have", path, ", ".join(unknown))
    texts = {key: card[key] for key in _TEXT_FIELDS if key in card}
    for key, text in texts.items():
        if not isinstance(text, str):
            raise InputError(f'"{key}" must be a string', path)
        # A line break would end the field in the wheel's metadata.
        texts[key] = text if key == "notes" else " ".join(text.split())
    return texts | {"sources": [_fields(source) for source in sources]}


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    """A model must not lose its terms over the spelling of a key."""
    return {k.lower().replace("licence", "license"): v for k, v in record.items() if v is not None}


def read_object(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON: {error.msg}", path, error.lineno) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8; save it as UTF-8", path) from None
    if not isinstance(value, dict):
        raise InputError("must hold one JSON object", path)
    return value


def _is_source(source: Any) -> bool:
    fields = _fields(source) if isinstance(source, dict) else {}
    return "name" in fields and all(isinstance(value, str) for value in fields.values())


def _prefix(meta: dict[str, Any]) -> str:
    return "spans_sc" if "spans_sc_f" in (meta.get("performance") or {}) else "ents"


def _performance(path: Path, prefix: str) -> dict[str, Any]:
    """The scores of `spacy-crf evaluate`, under spaCy's names."""
    metrics = read_object(path)
    try:
        if "accuracy" in metrics:
            return {f"{metrics['attribute']}_acc": float(metrics["accuracy"])}
        performance = as_performance(metrics, prefix)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError("holds no scores as `spacy-crf evaluate --json` writes", path) from None
    if not all(0 <= performance[f"{prefix}_{short}"] <= 1 for short in _SCORES):
        raise InputError("scores must lie between 0 and 1", path)
    return performance


def render_readme(meta: dict[str, Any]) -> str:
    name = f"{meta['lang']}_{meta['name']}"
    vectors = meta["vectors"]
    size = f"{vectors['keys']:,} keys, {vectors['vectors']:,} rows, {vectors['width']} wide"
    facts = [
        ("Version", meta["version"]),
        ("Requires", ", ".join(meta["requirements"])),
        ("Pipeline", ", ".join(meta["pipeline"])),
        ("Labels", ", ".join(label for labels in meta["labels"].values() for label in labels)),
        ("Vectors", size if vectors["width"] else "none"),
        ("Terms", meta.get("license") or "not stated"),
    ]
    usage = f'```python\nimport spacy\n\nnlp = spacy.load("{name}")\n```'
    parts = [f"# {name}", meta.get("description"), usage, _table(("", ""), facts)]
    parts += ["## Scores", NO_F1] if meta.get("scored_on") == NOT_SCORED else _scores_section(meta)
    if not meta.get("validation", {}).get("is_calibrated", True):
        parts.append(NOT_CALIBRATED)
    if meta.get("sources"):
        keys = ("name", "author", "license", "url")
        rows = [[source.get(key, "") for key in keys] for source in meta["sources"]]
        parts += ["## Sources", _table(("Source", "By", "Terms", "Address"), rows)]
    if meta.get("notes") or meta.get("holds"):
        parts += ["## Notes", meta.get("notes"), meta.get("holds")]
    return "\n\n".join(filter(None, parts)) + "\n"


def _scores_section(meta: dict[str, Any]) -> list[str]:
    performance, prefix = meta.get("performance") or {}, _prefix(meta)
    scored_on = f"Scored on {meta['scored_on']}." if meta.get("scored_on") else ""
    accuracy = performance.get("tag_acc") or performance.get("pos_acc")
    accuracies = [f"Tagging accuracy: {100 * accuracy:.2f}."] if accuracy else []
    if performance.get(f"{prefix}_f") is None:
        return ["## Scores", scored_on, *accuracies] if accuracies else []
    per_type = sorted((performance.get(f"{prefix}_per_type") or {}).items())
    overall = {short: performance[f"{prefix}_{short}"] for short in _SCORES}
    overall["support"] = sum(scores.get("support", 0) for _, scores in per_type) or ""
    rows = [
        (label, *(f"{100 * scores[short]:.2f}" for short in _SCORES), scores.get("support", ""))
        for label, scores in [*per_type, ("All", overall)]
    ]
    table = _table(("Type", "Precision", "Recall", "F1", "Entities"), rows)
    overlap = overlap_in_words(meta["overlap"]) if meta.get("overlap") else ""
    return ["## Scores", scored_on, table, overlap, *_interval(meta), *accuracies]


def _interval(meta: dict[str, Any]) -> list[str]:
    if meta.get("scored_on") != CROSS_VALIDATED or "validation" not in meta:
        return []
    low, high = (f"{100 * bound:.1f}" for bound in meta["validation"]["interval"])
    return [f"The 95% interval of that F1 runs from {low} to {high}."]


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(cell: Any) -> str:
    """Labels and file names are the user's text, never Markdown."""
    return re.sub(r"[\\`*\[\]|&]|<(?=[A-Za-z/!?])", r"\\\g<0>", " ".join(str(cell).split()))
