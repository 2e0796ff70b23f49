"""What a project's cards say of its models."""

from pathlib import Path
from typing import Any

from ...evaluation.scored_on import CHOSEN_ON_DEV, CROSS_VALIDATED, ON_DEV
from ...training import cascade
from ...training.choice import FELL_BACK
from ..credits import own_vectors_credit
from .plan import Plan


def _vector_credits(plan: Plan) -> list[dict[str, str]]:
    vectors = plan.options.vectors
    return [own_vectors_credit(Path(str(vectors)).resolve())] if vectors else []


def student_card(plan: Plan) -> dict[str, Any]:
    """Laid over the project's card. Beside a transformer, only the student reads the vectors."""
    card = {
        "description": "Named entities from a CRF that also learnt from model-labelled text.",
        "sources": _vector_credits(plan) if plan.options.transformer else [],
    }
    return card | {"scored_on": _test_set_or(plan, ON_DEV)}


def scored_on(plan: Plan) -> str:
    """Of the project's own model."""
    if not plan.trains_on_all:
        return _test_set_or(plan, CHOSEN_ON_DEV)
    return _test_set_or(plan, ON_DEV if "dev" in plan.parts else CROSS_VALIDATED)


def _test_set_or(plan: Plan, other: str) -> str:
    return "a held-out test set" if "test" in plan.docs else other


def cascade_card(plan: Plan) -> dict[str, Any]:
    scores = _test_set_or(plan, CHOSEN_ON_DEV)
    return student_card(plan) | {"description": cascade.DESCRIPTION, "scored_on": scores}


def _learnt_from(plan: Plan) -> str:
    kinds = {"list-labelled": plan.options.names, "model-labelled": plan.options.teacher}
    named = " and ".join(kind for kind, source in kinds.items() if source)
    return f" It learnt from {named} text." if named else ""


def project_card(plan: Plan) -> dict[str, Any]:
    sources: list[Any] = [
        {"name": f"Corpus: {path.resolve().name}"} for path in plan.files.values()
    ]
    terms = ""
    if not plan.options.transformer:
        sources += _vector_credits(plan)
    if plan.options.base:
        # The weights stay bound by the terms of what the base was trained on.
        meta = plan.nlp.meta
        terms = meta.get("license") or ""
        name = f"Base model: {meta['lang']}_{meta['name']} {meta['version']}"
        sources += [{"name": name, "license": terms or "not stated"}, *(meta.get("sources") or [])]
    encoder = "a transformer" if plan.options.transformer else "a char-CNN + BiLSTM"
    if plan.choice.is_accurate:
        encoder = f"a pretrained encoder's lower layers, frozen and in 8 bits, under {encoder}"
    return ({"notes": FELL_BACK} if plan.choice.fell_back else {}) | {
        "description": "Named entities from a CRF."
        if plan.options.base
        else f"Named entities from {encoder} + CRF.{_learnt_from(plan)}",
        "author": "",
        "license": terms,
        "sources": sources,
    }
