"""spaCy's DocBin."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import atomic_output
from ..shell import command_line
from .alignment import CharSpan, set_entities
from .labels import NO_ENTITY
from .notes import Notes, Place
from .options import Reading
from .spans import Faults, report_faults
from .text import read_bytes

_USUAL_GROUP = "sc"


def read_docbin(file: Path, vocab: Vocab) -> list[Doc]:
    # Only what has to be unpacked has a limit on its size.
    data = read_bytes(file) if file.suffix.lower() == ".gz" else file.read_bytes()
    try:
        return list(DocBin().from_bytes(data).get_docs(vocab))
    except (ValueError, KeyError, TypeError):
        raise InputError("is not a DocBin, or is damaged", file) from None


def settle_entities(
    docs: list[Doc], name: Path | str, reading: Reading, notes: Notes, *, use_groups: bool
) -> None:
    """Rename their labels, and take them from a span group if they lie there."""
    is_wanted = use_groups or reading.spans_key in {key for doc in docs for key in doc.spans}
    if not is_wanted or (key := _group_of(docs, name, reading.spans_key)) is None:
        reading.labels.apply(docs)
        return
    faults: Faults = []
    for number, doc in enumerate(docs, 1):
        place, group = Place(name, item=number), doc.spans.pop(key, ())
        notes.add(f"read the span group {key!r}, which has {{}} span(s)", place, len(group))
        spans = [CharSpan(s.start_char, s.end_char, reading.labels(s.label_)) for s in group if s]
        spans = [span for span in spans if span.label != NO_ENTITY]
        faults += [
            (place, fault) for _, fault in set_entities(doc, spans, reading.bad_spans, False)
        ]
    report_faults(faults, reading.bad_spans)


def _group_of(docs: list[Doc], name: Path | str, given: str | None) -> str | None:
    keys = sorted({key for doc in docs for key, group in doc.spans.items() if len(group)})
    if given is not None:
        if given not in keys:
            cause = (
                f"has no spans in a group {given!r}; its groups are: {', '.join(keys) or 'none'}"
            )
            raise InputError(cause, name)
        return given
    if not keys or any(doc.ents for doc in docs):
        return None
    if len(keys) > 1 and _USUAL_GROUP not in keys:
        options = " or ".join(command_line("--spans-key", key) for key in keys)
        raise InputError(f"has no entities, and several span groups; pass {options}", name)
    return _USUAL_GROUP if _USUAL_GROUP in keys else keys[0]


def copied(docs: list[Doc], vocab: Vocab, keep_user_data: bool) -> list[Doc]:
    """As a file would give them. Not all that users keep in `user_data` could be written to one."""
    copies = list(DocBin(docs=docs).get_docs(vocab))
    for copy, doc in zip(copies, docs if keep_user_data else [], strict=False):
        copy.user_data = dict(doc.user_data)
    return copies


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    if path.suffix != ".spacy":
        raise InputError("must be named NAME.spacy, or spaCy will not read it", path)
    with atomic_output(path) as draft:
        DocBin(docs=docs, store_user_data=True).to_disk(draft)


def write_parts(parts: Mapping[str, Sequence[Doc]], folder: Path) -> None:
    """Write NAME.spacy for each part. None replaces an older file until all are complete."""
    with ExitStack() as outputs:
        for name, docs in parts.items():
            write_docbin(docs, outputs.enter_context(atomic_output(folder / f"{name}.spacy")))
