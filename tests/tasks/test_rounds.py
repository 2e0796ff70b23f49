"""What the steps of a round do with the exports. accurate/test_tutorial.py runs them in a row."""

import json
import os
import random
from collections import Counter

import pytest
import spacy
import srsly
from spacy.vocab import Vocab

from spacy_crf import api
from spacy_crf.api.rounds import gather, offer
from spacy_crf.data.corpus import read_docbin
from spacy_crf.errors import InputError
from spacy_crf.tasks.rounds.offer import choose
from spacy_crf.tasks.select import SelectedPassage
from spacy_crf.training.recipes import new_config

TRAIN, TEST, FIRST = "Anke belt Bram .", "Gent is mooi .", "Ajax wint ."


@pytest.fixture
def project(tmp_path):
    new_config(spacy.blank("xx")).to_disk(tmp_path / "config.cfg", interpolate=False)
    for folder in "annotations", "rounds/1":
        (tmp_path / folder).mkdir(parents=True)
    srsly.write_json(tmp_path / "rounds/1/offered.json", {"train": [TRAIN], "test": [TEST]})
    return tmp_path


def export(project, name, label, *texts):
    records = ({"text": text, "label": [[0, 4, label]]} for text in texts)
    srsly.write_jsonl(project / "annotations" / name, records)


def gathered(project):
    api.convert([{"text": FIRST, "label": [[0, 4, "FIRST"]]}], project / "corpus/train.spacy")
    gather(project, parts="train")
    parts = (read_docbin(project / f"corpus/{name}.spacy", Vocab()) for name in ("train", "random"))
    return [[(doc.text.strip(), doc.ents[0].label_) for doc in docs] for docs in parts]


def test_the_export_that_came_last_wins_whatever_its_name_and_time(project):
    assert gathered(project) == [[(FIRST, "FIRST")], []]
    export(project, "b.jsonl", "OLD", TRAIN, TEST)
    assert gathered(project) == [[(FIRST, "FIRST"), (TRAIN, "OLD")], [(TEST, "OLD")]]
    export(project, "a.jsonl", "NEW", TEST, FIRST)
    os.utime(project / "annotations/a.jsonl", (0, 0))
    assert gathered(project) == [[(FIRST, "NEW"), (TRAIN, "OLD")], [(TEST, "NEW")]]


def test_a_test_passage_stays_one_in_an_export_that_runs_the_passages_together(project):
    rows = (
        "".join(f"{word} {'O' if at else 'B-A'}\n" for at, word in enumerate(text.split()))
        for text in (TRAIN, TEST, "Iets anders .")
    )
    (project / "annotations/a.conll").write_text("-DOCSTART- O\n" + "\n".join(rows))
    train, test = gathered(project)
    assert test == [(TEST, "A")] and [text for text, _ in train] == [FIRST, TRAIN, "Iets anders ."]


def test_the_test_passages_are_drawn_without_regard_to_doubt():
    passages = [
        SelectedPassage(at, 0, 1, "a" * (at + 1), 1, [], {f"w{at}": 0.25} if at < 5 else {}, "", "")
        for at in range(20)
    ]
    drawn = Counter()
    for seed in range(300):
        train, test = choose(passages, 10, 0.2, random.Random(seed))
        ids = [each.id for each in (*train, *test)]
        assert (len(train), len(test), len(set(ids))) == (8, 2, 10) and set(range(5)) <= set(ids)
        drawn.update(each.id < 5 for each in test)
    assert 0.2 < drawn[True] / drawn.total() < 0.3


def test_annotated_text_is_not_offered_and_prodigy_is_shown_the_context(project, trained_path):
    gathered(project)
    (text := project / "a.txt").write_text("Ajax wint. Gent is mooi. Yvo zingt. Yvo zingt.")
    given = {"model": trained_path, "words": 99, "test_share": 0, "searched_words": 1000}
    task = json.loads(offer(project, text, to="prodigy", **given)["file"].read_bytes())
    assert (task["text"], task["meta"]["before"]) == ("Yvo zingt.", "Ajax wint. Gent is mooi.")
    with pytest.raises(InputError, match="put your documents there"):
        offer(project, project / "lost", **given)
