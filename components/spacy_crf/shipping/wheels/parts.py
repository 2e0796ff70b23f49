"""Keeps a card to what is in the wheel: whose each part is, its scores, and what it holds."""

import logging
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language

from ...layers.older import listed_words
from ...pipeline.base import CRFPipe, layers_in
from ...pipeline.guest import guests_in, with_guests
from ..credits import OF_EACH_SOURCE

_ORIGIN = "packaged_as"  # in a component's cfg, which goes with it into another pipeline
_OF_ITS_MAKER = "author", "email", "url", "license", "description", "notes"
_HOLDS_WORDS = (
    "This model holds a list of {:,} words of its training text, which anyone who has it can read. "
    "One that is trained anew, with no --base, holds none."
)

logger = logging.getLogger(__name__)


def our_components(nlp: Language, *, added: bool) -> list[str]:
    """Those that were `added` to it after its training, or else those that were trained in it."""
    ours = (name for name, pipe in nlp.components if isinstance(pipe, CRFPipe))
    return [name for name in ours if _was_trained_in(nlp, name) != added]


def own_meta(meta: dict[str, Any], nlp: Language) -> dict[str, Any]:
    """spaCy keeps a pipeline's meta as it was, whichever components come and go."""
    scores, whole = meta.get("performance") or {}, _credit(meta)
    added = [*our_components(nlp, added=True), *guests_in(nlp)]
    kept, theirs = (
        tuple(kind for name in names for kind in _kinds_of_scores(nlp, name))
        for names in (nlp.component_names, added)
    )
    performance = {
        k: v for k, v in scores.items() if k.startswith(kept) and not k.startswith(theirs)
    }
    meta = meta | {"performance": performance, "sources": list(meta.get("sources") or [])}
    if added:
        meta |= dict.fromkeys(_OF_ITS_MAKER, "") | {"license": OF_EACH_SOURCE}
        meta["sources"].insert(0, whole | {"name": f"The rest of the pipeline: {whole['name']}"})
        meta.pop("validation", None)
    for name in added:
        own, *sources = _origin_of(nlp, name) or [{"name": "added to it"}]
        meta["sources"] += [{"license": "not stated"} | own | {"name": f"{name}: {own['name']}"}]
        meta["sources"] += sources
    if count := sum(listed_words(layer) for each in with_guests(nlp) for layer in layers_in(each)):
        logger.warning(meta.setdefault("holds", _HOLDS_WORDS.format(count)))
    return meta


def sign_components(pipeline: Path, names: list[str], meta: dict[str, Any]) -> None:
    """So that their terms are known wherever they are put next."""
    for name in names:
        cfg = srsly.read_json(pipeline / name / "cfg") | {
            _ORIGIN: [_credit(meta), *meta["sources"]]
        }
        srsly.write_json(pipeline / name / "cfg", cfg)


def _credit(meta: dict[str, Any]) -> dict[str, str]:
    credit = {key: meta[key] for key in ("author", "license", "url") if meta.get(key)}
    return credit | {"name": f"{meta['lang']}_{meta['name']} {meta['version']}"}


def _was_trained_in(nlp: Language, name: str) -> bool:
    """A training run leaves its loss in the meta, or our readers in the config."""
    origin, scores = _origin_of(nlp, name), nlp.meta.get("performance") or {}
    if origin and nlp.meta.get("requirements"):  # both come from packages
        return origin[0]["name"] == _credit(nlp.meta)["name"]
    is_ours = f"{name}_loss" in scores or "spacy_crf." in str(nlp.config["corpora"])
    return is_ours or not (scores or origin)


def _origin_of(nlp: Language, name: str) -> list[dict[str, str]]:
    if guest := guests_in(nlp).get(name):
        return [_credit(guest.meta), *(guest.meta.get("sources") or [])]
    pipe: Any = dict(nlp.components)[name]
    return pipe.cfg.get(_ORIGIN, [])


def _kinds_of_scores(nlp: Language, name: str) -> set[str]:
    """Such as ents_ and tag_."""
    keys = [*(nlp.get_pipe_meta(name).default_score_weights or ()), "token_"]
    tagged = ["pos_"] if "tag_acc" in keys else []
    return {key.partition("_")[0] + "_" for key in keys + tagged} | {f"{name}_loss"}
