"""The work of `redact` on one record."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from spacy.tokens import Doc

from ...bulk.records import ID, Record
from ...bulk.tagger import Task, Work
from .contacts import CONTACTS, find_contacts
from .hiding import Chances, Passage, merged, stop_words_of
from .markup import Markup
from .pseudonyms import keyed, pseudonyms_for
from .readings import other_readings
from .repeats import Hidden, HiddenNames
from .strings import changed, changed_keys, split_ending, strings_in

LOWEST_THRESHOLD = 0.001


@dataclass(frozen=True)
class Redaction(Task):
    labels: tuple[str, ...]
    threshold: float
    pseudonyms: bool = False
    secret: bytes | None = field(default=None, repr=False)
    keep: tuple[str, ...] = ()
    contacts: bool = True

    key = "redactions"
    lowest_candidate = LOWEST_THRESHOLD
    is_private = True

    def settings(self) -> dict[str, Any]:
        named = {"--labels": ",".join(self.labels), "--keep": ",".join(self.keep)}
        named |= {"--key": keyed(self.secret, "")} if self.secret else {"--key": ""}
        flags = {"--pseudonyms": self.pseudonyms, "--no-contacts": not self.contacts}
        return named | flags | {"the threshold": self.threshold}

    def begin(self, record: Record, lang: str) -> Work:
        own = _Record(self, record, lang)
        return Work(own.texts, own.finish)


class _Record:
    """`texts` are what the model must read of it."""

    def __init__(self, task: Redaction, record: Record, lang: str):
        self._task, self._record, self._lang = task, record, lang
        kept = {name.casefold() for name in task.keep} - {record.text_field.casefold()}
        self._read = {k: v for k, v in record.fields.items() if k.strip().casefold() not in kept}
        strings = [record.text, *strings_in(self._read)]
        self._markups = {text: Markup(text) for text in dict.fromkeys(strings)}
        stop_words = stop_words_of(lang)
        self._others = {t: other_readings(t, m, stop_words) for t, m in self._markups.items()}
        readings = (reading for own in self._others.values() for reading in own)
        self.texts = [t for t in (*self._markups, *readings) if any(map(str.isalpha, t))]

    def finish(self, docs: Mapping[str, Doc]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """The new fields, and what was hidden in the text."""
        task, record = self._task, self._record
        passages = {text: Passage(text, docs.get(text), task.labels) for text in self._markups}
        for text, passage in passages.items():
            passage.stands_alone = text != record.text and (
                text in record.fields or " " not in text
            )
        chances = Chances(list(passages.values()), self._lang)
        others = (text for own in self._others.values() for text in own if text in docs)
        names = chances.names(
            task.threshold, [Passage(text, docs[text], task.labels) for text in others]
        )
        runs = dict(zip(passages, chances.hidden(task.threshold, names), strict=True))
        hidden = {text: self._with_contacts(text, own) for text, own in runs.items()}
        mentions = [(s.label, text[s.start : s.end]) for text, own in hidden.items() for s in own]
        marks = (f"[{label}]" for label, _ in mentions)
        if task.pseudonyms:
            marks = (each for each in pseudonyms_for(mentions, CONTACTS, task.secret))
        results = {
            text: self._replaced(passages[text], own, marks, names) for text, own in hidden.items()
        }

        def change(text: str) -> str:
            if text not in results:  # a key
                own = merged(list(names.repeats(Passage(text, None, ()))), text)
                results[text] = _joined(text, [(span, f"[{span.label}]") for span in own])
            return results[text]

        values = {**record.fields, **{k: changed(v, change) for k, v in self._read.items()}}
        values[ID] = self._distinct(record.fields[ID], values[ID])
        pieces = (
            p for span in hidden[record.text] for p in self._markups[record.text].pieces(span)
        )
        fields = dict(zip(self._names(values, change), values.values(), strict=True))
        return fields, [piece._asdict() for piece in pieces]

    def _names(self, values: dict[str, Any], change: Callable[[str], str]) -> list[str]:
        """Those that a reader of the output looks for are never taken for a name."""
        new = zip(values, changed_keys(values, change), strict=True)
        return [old if old in (ID, self._record.text_field) else name for old, name in new]

    def _with_contacts(self, text: str, spans: list[Hidden]) -> list[Hidden]:
        contacts = find_contacts(text, self._lang) if self._task.contacts else []
        return merged(contacts + spans, text) if contacts else spans

    def _replaced(
        self, passage: Passage, spans: list[Hidden], marks: Any, names: HiddenNames
    ) -> str:
        markup, pairs = self._markups[passage.text], zip(spans, marks, strict=False)
        marked = [(piece, mark) for span, mark in pairs for piece in markup.pieces(span)]
        # The name of a tag or an attribute cannot hold brackets.
        for word in filter(markup.is_own_name, passage.words.all):
            if label := names.label_of(word):
                marked.append((Hidden(word.start, word.end, label), label))
        return _joined(passage.text, sorted(marked))

    def _distinct(self, old: Any, new: Any) -> Any:
        """An id that has lost a name gains its place, or with a key, a sign of what it was."""
        is_file = isinstance(old, PurePosixPath)
        if is_file:
            old, new = str(old), str(new)
        if new == old or not isinstance(new, str | bytes | list | tuple | dict):
            return new
        if isinstance(new, dict):
            return dict(map(self._distinct, old.items(), new.items()))
        if isinstance(new, list | tuple):
            return type(new)(map(self._distinct, old, new))
        if isinstance(new, bytes):
            return self._distinct(old.decode(), new.decode()).encode()
        secret, (stem, ending) = self._task.secret, split_ending(new) if is_file else (new, "")
        place = self._record.place
        within = () if is_file else (place.sheet, place.line or place.row)
        number = ".".join(map(str, filter(None, [place.number, *within])))
        return f"{stem}~{keyed(secret, old) if secret else number}{ending}"


def _joined(text: str, marked: list[tuple[Hidden, str]]) -> str:
    parts: list[str] = []
    done = 0
    for span, mark in marked:
        parts += text[done : span.start], mark
        done = span.end
    return "".join([*parts, text[done:]])
