"""The work of one worker: a chunk in, the bytes of a part out."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import spacy
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from ..entities import entities_of
from ..errors import InputError
from .candidates import ask_for_candidates, candidates_of, to_candidates
from .chunks import Chunk
from .formats import CHANGED_TEXT, OutputFormat, Rows, listed, rewritten, to_docbin, to_jsonl
from .records import ID, Note, ReadOptions, Record, Reject

# Bounds the memory of a pipeline that batches by the number of Docs, as spaCy's own do.
_CHARS_AT_A_TIME = 200_000
# spaCy keeps every word it has seen. Those of the first text are worth it, being the common ones.
# The limit counts characters, because a word can be a megabyte of base64.
_CHARS_KEPT = 2_000_000


class Task(Protocol):
    """Other work than listing entities: a Doc in, and the record's new text and its list out."""

    key: str  # of that list
    lowest_candidate: float
    is_private: bool  # nothing that the text held may be repeated

    def __call__(self, doc: Doc) -> tuple[str, list[dict[str, Any]]]: ...


@dataclass(frozen=True)
class Job:
    model: str
    model_digest: str
    options: ReadOptions
    format: OutputFormat
    schema: Any = None  # of Parquet output
    # Also write each `crf_ner` candidate that is at least this likely. JSONL only.
    candidates: float | None = None
    task: Task | None = None


class Part(NamedTuple):
    data: bytes
    records: int
    words: int
    entities: int
    rejects: list[Reject] = []
    notes: list[Note] = []
    position: int = 0
    unread: list[str] = []  # the fields that a private task passes on


def find_model(model: str) -> tuple[str, Path]:
    """Give a name that loads from any working folder, and the folder of the pipeline's files."""
    if model.isidentifier() and spacy.util.is_package(model):
        return model, spacy.util.get_package_path(model)
    if not Path(model, "config.cfg").is_file():
        raise InputError("is not an installed spaCy pipeline, nor a folder with config.cfg", model)
    return str(Path(model).resolve()), Path(model).resolve()


def identify_model(model: str) -> tuple[str, str]:
    """Give the name of `find_model`, and a digest of the pipeline's files."""
    model, folder = find_model(model)
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            with file.open("rb") as content:
                digest.update(bytes(name) + hashlib.file_digest(content, "sha256").digest())
    return model, digest.hexdigest()


class Tagger:
    def __init__(self, job: Job):
        self._job = job
        if identify_model(job.model)[1] != job.model_digest:
            raise InputError("a worker finds other files here than the run began with", job.model)
        try:
            with redirect_stdout(sys.stderr):
                self._nlp = spacy.load(job.model)
        except Exception as error:
            raise InputError(f"cannot be loaded: {error}", job.model) from error
        self._nlp.max_length = job.options.max_chars
        if lowest := job.task.lowest_candidate if job.task else job.candidates:
            ask_for_candidates(self._nlp, lowest)
        self._chars_seen = 0
        self._thread_pools = ThreadpoolController()

    def __call__(self, chunk: Chunk) -> Part:
        rows = Rows(chunk.records, chunk.columns)
        rejects = list(chunk.rejects)
        self._chars_seen += sum(len(record.text) for record in rows.records)
        try:
            part = self._tag(rows)
        except Exception:  # a pipeline may raise anything, and one record must not end the run
            good = []
            for index, record in enumerate(rows.records):
                try:
                    self._tag(_select(rows, [index]))
                    good.append(index)
                except Exception as error:
                    cause = f"cannot be tagged or written: {type(error).__name__}"
                    cause += f": {error}" * self._job.options.quotes
                    rejects.append(Reject(record.place, cause[:500], record.fields[ID]))
            part = self._tag(_select(rows, good))
        return part._replace(rejects=rejects, notes=chunk.notes, position=chunk.position)

    def _tag(self, rows: Rows) -> Part:
        if not rows.records:
            return Part(b"", 0, 0, 0)
        job = self._job
        if job.task:
            return self._do(job.task, rows)
        words, entities, candidates = 0, [], []

        def docs() -> Iterator[Doc]:
            nonlocal words
            for texts in _batches(rows.records):
                for text, doc in zip(texts, self._nlp.pipe(texts), strict=True):
                    words += len(doc)
                    # A student learns flat entities.
                    entities.append(listed(doc.ents if job.candidates else entities_of(doc), text))
                    if job.candidates:
                        candidates.append(candidates_of(doc))
                    yield doc

        with self._bounded():
            if job.format is OutputFormat.docbin:
                data = to_docbin(rows, docs(), job.options.text_field)
            elif job.format is OutputFormat.parquet:
                from .write_parquet import to_parquet

                data = to_parquet(rows, (entities[-1] for _ in docs()), job.schema)
            elif job.candidates:
                data = to_candidates(rows, ((entities[-1], candidates[-1]) for _ in docs()))
            else:
                data = to_jsonl(rows, (entities[-1] for _ in docs()))
        return Part(data, len(rows.records), words, sum(map(len, entities)))

    def _do(self, task: Task, rows: Rows) -> Part:
        job, name = self._job, self._job.options.text_field
        words, results = 0, []
        with self._bounded():
            for texts in _batches(rows.records):
                for text, doc in zip(texts, self._nlp.pipe(texts), strict=True):
                    if doc.text != text:
                        raise ValueError(CHANGED_TEXT)
                    words += len(doc)
                    results.append(task(doc))
            rows, lists = (
                rewritten(rows, name, [text for text, _ in results]),
                [found for _, found in results],
            )
            unread = sorted({key for fields in rows.fields() for key in fields} - {name, task.key})
            if job.format is OutputFormat.docbin:
                for record, found in zip(rows.records, lists, strict=True):
                    record.fields[task.key] = found
                data = to_docbin(rows, (self._nlp.make_doc(text) for text, _ in results), name)
            elif job.format is OutputFormat.parquet:
                from .write_parquet import to_parquet

                data = to_parquet(rows, lists, job.schema)
            else:
                data = to_jsonl(rows, lists, task.key)
        return Part(data, len(lists), words, sum(map(len, lists)), unread=unread * task.is_private)

    @contextmanager
    def _bounded(self) -> Iterator[None]:
        """One thread, no new words kept past a limit, and nothing printed among the records."""
        with ExitStack() as stack:
            if torch := sys.modules.get("torch"):
                stack.callback(torch.set_num_threads, torch.get_num_threads())
                torch.set_num_threads(1)
            stack.enter_context(self._thread_pools.limit(limits=1))
            stack.enter_context(redirect_stdout(sys.stderr))
            if self._chars_seen > _CHARS_KEPT:
                stack.enter_context(self._nlp.memory_zone())
            yield


def _select(rows: Rows, indices: list[int]) -> Rows:
    records = [rows.records[index] for index in indices]
    if rows.columns is None:
        return Rows(records, None)
    from .read_parquet import take_rows

    return Rows(records, take_rows(rows.columns, indices))


def _batches(records: list[Record]) -> Iterator[list[str]]:
    texts: list[str] = []
    size = 0
    for record in records:
        texts.append(record.text)
        size += len(record.text)
        if size >= _CHARS_AT_A_TIME:
            yield texts
            texts, size = [], 0
    if texts:
        yield texts
