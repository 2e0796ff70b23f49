"""GLiNER: a list of words, and in `ner` each entity's first word, last word and label."""

from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc

from ...errors import InputError
from ...text.spacing import spaces_of
from ..alignment import CharSpan, set_entities
from ..json_records import Records, fields_of, list_in, quoted, whole_number
from ..labels import NO_ENTITY
from ..notes import Place
from ..origins import set_fields, set_origin
from ..spans import Faults, report_faults
from .base import Intake
from .json_spans import has_spans
from .token_lists import check_characters, listed_sentence

_WORD_KEYS = "tokenized_text", "tokens", "words"


def fits_record(record: Any, intake: Intake) -> bool:
    fields = fields_of(record)
    words, entities = _words_of(fields), fields.get("ner")
    if words is None or not isinstance(entities, list | tuple) or has_spans(record):
        return False
    # Hugging Face's rows may have a "ner" too, with a tag for each word.
    has_tags = any(not isinstance(each, list | tuple) for each in entities)
    return "tokenized_text" in fields or (bool(words) and not has_tags)


def _words_of(fields: dict[str, Any]) -> list[str] | None:
    for key in (key for key in _WORD_KEYS if isinstance(fields.get(key), list | tuple)):
        if all(isinstance(word, str | int | float) for word in fields[key]):
            return list(map(str, fields[key]))
    return None


def read_records(records: Records, intake: Intake) -> list[Doc]:
    """Each is one Doc. It may be a whole paragraph, so no sentences are marked."""
    reading, docs = intake.reading, []
    faults: Faults = []
    first_places: dict[str, Place] = {}
    for place, record in records:
        fields = fields_of(record)
        words = _words_of(fields)
        if words is None or not isinstance(fields.get("ner"), list | tuple):
            raise place.error('needs the lists "tokenized_text" and "ner"')
        with place.blamed():
            entities = list(map(_entity, list_in(fields, "ner")))
            check_characters([*words, *(label for *_, label in entities)])
        for *_, label in entities:
            first_places.setdefault(label, place)
        intake.notes.add("left out {} empty token(s)", place, words.count(""))
        if not (kept := list(filter(None, words))):
            continue
        sentence = listed_sentence(kept, [], fields)
        doc = Doc(intake.vocab, sentence.words, spaces_of([sentence.words], [sentence.spaces]))
        spans = list(_spans(doc, words, entities, place, faults, intake))
        faults += [(place, fault) for _, fault in set_entities(doc, spans, reading)]
        others = {
            k: v for k, v in record.items() if not isinstance(v, list | tuple) and k != "text"
        }
        docs.append(set_origin(set_fields(doc, others), place))
    reading.labels.check_spellings(first_places)
    report_faults(faults, reading.bad_spans)
    return docs


def _entity(given: Any) -> tuple[int, int, str]:
    if isinstance(given, list | tuple) and len(given) == 3:
        first, last, label = whole_number(given[0]), whole_number(given[1]), given[2]
        if first is not None and last is not None and isinstance(label, str) and label.strip('" '):
            return first, last, label.strip('" ')  # Parquet has each of the three as JSON
    raise InputError(f'the entity {quoted(given)} is not as in [0, 1, "person"]')


def _spans(
    doc: Doc,
    words: list[str],
    entities: list[tuple[int, int, str]],
    place: Place,
    faults: Faults,
    intake: Intake,
) -> Iterator[CharSpan]:
    tokens = iter(doc)
    token_at = [next(tokens) if word else None for word in words]
    for first, last, given in entities:
        if (label := intake.reading.labels(given)) == NO_ENTITY:
            continue
        covered = [t for t in token_at[max(first, 0) : max(last + 1, 0)] if t and not t.is_space]
        if not (covered and first >= 0 and last < len(words)):
            cause = f"is empty or outside the words, which are 0 to {len(words) - 1}"
            faults.append((place, f"the span {given} ({first}-{last}) {cause}"))
            label = ""
        if covered:
            yield CharSpan(covered[0].idx, covered[-1].idx + len(covered[-1]), label)
