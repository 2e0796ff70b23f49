"""`spacy_crf.add_to`."""

from typing import Any

from spacy.language import Language

from ..errors import InputError
from .candidates import entity_labels
from .guest import FACTORY
from .loading import Model, load

_WAYS = "replace", "merge", "keep"
_RECOGNIZERS = "ner", "beam_ner", "crf_ner", "crf_cascade", "crf_spans", FACTORY


def add_to(nlp: Language, model: Model, ner: str, name: str) -> Language:
    """All is checked before `nlp` changes."""
    if not isinstance(nlp, Language):
        raise InputError("add_to changes a loaded pipeline: pass spacy.load(NAME) first")
    if ner not in _WAYS:
        raise InputError(f"`ner` must be one of {', '.join(_WAYS)}, not {ner!r}")
    factories = {each: nlp.get_pipe_meta(each).factory for each in nlp.component_names}
    theirs = [each for each, factory in factories.items() if factory in _RECOGNIZERS]
    # A model that was added by this call is not the pipeline's `ner`.
    replaced = [each for each in theirs if ner == "replace" and factories[each] != FACTORY]
    if name in factories and name not in replaced:
        raise InputError(f"the pipeline has a component '{name}' already: pass another `name`")
    if (guest := load(model)) is nlp:
        raise InputError("a pipeline cannot be added to itself")
    if not entity_labels(guest):
        raise InputError("the model finds no entities, and add_to takes nothing else from it")

    pipes: dict[str, Any] = dict(nlp.components)
    weaker = {label for each in theirs if ner == "merge" for label in pipes[each].labels}
    order = nlp.component_names
    later = order[order.index(theirs[-1]) + 1 :] if theirs else []
    for each in replaced:
        nlp.remove_pipe(each)
    config = {"set_ents": ner != "keep", "overrules": sorted(weaker)}
    pipe: Any = nlp.add_pipe(FACTORY, name, before=next(iter(later), None), config=config)
    pipe.hold(guest)
    if ner != "keep":  # they are no longer the scores of its `doc.ents`
        scores = nlp.meta.get("performance") or {}
        nlp.meta["performance"] = {k: v for k, v in scores.items() if not k.startswith("ents_")}
    return nlp
