"""Writes a project's next round: passages that its model doubts, and random ones to test on."""

import random
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import srsly
from spacy.vocab import Vocab

from ...bulk.records import TEXT, RunOptions
from ...bulk.sample import Excerpt
from ...bulk.tagger import language_of
from ...bulk.texts import Texts
from ...choices import Target
from ...data.language import blank_pipeline
from ...data.repeats import letters_of, sentences_in, sentences_of
from ...data.write import write_corpus
from ...errors import InputError
from ...outputs import atomic_output, write_json
from ...shipping.projects.plan import excerpts_of
from ..distill.teacher import describe_teacher
from ..select import Doubts, Pool, SelectedPassage, as_docs, passages_of
from .ledger import (
    CORPUS,
    MODELS,
    OFFERED,
    RANDOM,
    ROUNDS,
    Stage,
    numbered_in,
    read_offers,
    read_part,
)
from .progress import STAGE

FILES = {Target.label_studio: "tasks.json"}
FILES |= dict.fromkeys([Target.doccano, Target.prodigy], "tasks.jsonl")
_BYTES_A_WORD = 6
_PART_SIZE = 20_000  # characters, so that every core has a part
_TELLING = 25  # letters, from which on a sentence is known inside another passage
_LABEL_CONFIG = """<View>
  <Labels name="label" toName="text">
{}  </Labels>
  <View style="opacity: 0.55"><Text name="before" value="$before"/></View>
  <Text name="text" value="$text"/>
  <View style="opacity: 0.55"><Text name="after" value="$after"/></View>
  <Header value="$note" size="5"/>
</View>
"""


@dataclass(frozen=True)
class Wanted:
    words: int
    test_share: float
    searched_words: int
    target: Target


def offer(project: Path, model: Path, text: Path, wanted: Wanted, **how: Any) -> dict[str, Any]:
    """`how` are options of reading. Gives the file for the tool, and its passages' counts."""
    offers, number = read_offers(project), 1 + max(numbered_in(project / ROUNDS), default=0)
    names = [
        n for n in ("train", RANDOM, "dev", "test") if (project / CORPUS / f"{n}.spacy").exists()
    ]
    parts = {name: read_part(project, name, Vocab()) for name in names}
    known = {s.letters for docs in parts.values() for doc in docs for s in sentences_in(doc)}
    for earlier in (each.text for each in offers.values()):
        known.update([letters_of(earlier)], (s.letters for s in sentences_of(earlier, ())))

    size = _BYTES_A_WORD * wanted.searched_words
    excerpts = excerpts_of(text, language_of(str(model)), size, seed=number, **how)
    passages = unseen_passages(str(model), excerpts, known)
    if not passages:
        raise InputError("has no passage that was not offered or annotated before", text)
    chance = random.Random(number)
    train, test = choose(passages, wanted.words, wanted.test_share, chance)

    # They are mixed, so that an annotator who stops early has done some of each.
    chance.shuffle(mixed := [*train, *(each._replace(entities=[]) for each in test)])
    nlp = blank_pipeline(None, project / "config.cfg")
    docs = as_docs(mixed, nlp, wanted.target, unmarked={each.text for each in test})
    stage = Stage.of(offers, parts.get("train", []), parts.get(RANDOM, []))
    with atomic_output(project / ROUNDS / MODELS / str(stage.round)) as draft:
        shutil.copytree(model, draft / "model")
        write_json(draft / STAGE, stage._asdict())
    with atomic_output(folder := project / ROUNDS / str(number)) as draft:
        draft.mkdir()
        write_corpus(docs, draft / FILES[wanted.target], wanted.target, as_predictions=True)
        write_json(draft / OFFERED, {"train": _texts(train), "test": _texts(test)})
        if wanted.target == Target.label_studio:
            labels = sorted(describe_teacher(str(model)).labels)
            tags = "".join(f"    <Label value={quoteattr(label)}/>\n" for label in labels)
            (draft / "label_config.xml").write_text(_LABEL_CONFIG.format(tags), encoding="utf-8")
    return {
        "file": folder / FILES[wanted.target],
        "passages": len(mixed),
        "test_passages": len(test),
        "words": sum(each.words for each in mixed),
    }


def choose(
    passages: list[SelectedPassage], words: int, test_share: float, chance: random.Random
) -> tuple[list[SelectedPassage], list[SelectedPassage]]:
    """Those to train on, and those to test on. The second are drawn first, and from all."""
    rest = chance.sample(passages, len(passages))
    words = min(words, sum(each.words for each in rest))
    test, room = [], test_share * words
    while room > 0 and rest:
        test.append(rest.pop())
        room -= test[-1].words
    pool = Pool(room := words - sum(each.words for each in test), TEXT)
    pool.add_passages(rest)
    train = pool.choose()
    # A first model may be sure of nearly all, and still be wrong.
    room, taken = room - sum(each.words for each in train), set(map(id, train))
    for each in rest:
        if id(each) not in taken and each.words <= room:
            train.append(each)
            room -= each.words
    return train, test


def unseen_passages(model: str, excerpts: list[Excerpt], known: set[str]) -> list[SelectedPassage]:
    """`known` has the `letters_of` the sentences that are left out."""
    passages: list[SelectedPassage] = []

    def take(record: dict[str, Any]) -> None:
        at = record["excerpt_from"]
        found = passages_of(record, TEXT)
        passages.extend(each._replace(start=each.start + at, end=each.end + at) for each in found)

    with tempfile.TemporaryDirectory() as scratch:
        srsly.write_jsonl(path := Path(scratch, "text.jsonl"), map(Excerpt._asdict, excerpts))
        Texts(path, RunOptions(part_size=_PART_SIZE), None).run(model, task=Doubts()).send_to(take)
    return list(_unseen(passages, known.copy()))


def _unseen(passages: Iterable[SelectedPassage], known: set[str]) -> Iterator[SelectedPassage]:
    for passage in passages:
        letters, sentences = letters_of(passage.text), sentences_of(passage.text, ())
        is_in_part = any(len(s.letters) >= _TELLING and s.letters in known for s in sentences)
        if letters and letters not in known and not is_in_part:
            known.add(letters)
            yield passage


def _texts(passages: list[SelectedPassage]) -> list[str]:
    return [passage.text for passage in passages]
