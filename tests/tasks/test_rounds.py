"""What the steps of a round do with the exports. accurate/test_tutorial.py runs them in a row."""

import json
import os
import random
import shutil
from collections import Counter

import pytest
import spacy
import srsly
from spacy.vocab import Vocab

from models import SAMPLE
from spacy_crf import api
from spacy_crf.api.rounds import gather, offer
from spacy_crf.choices import Target
from spacy_crf.data.corpus import read_docbin
from spacy_crf.data.labels import LabelMap
from spacy_crf.data.write import write_corpus
from spacy_crf.errors import InputError
from spacy_crf.tasks.rounds.offer import choose
from spacy_crf.tasks.select import SelectedPassage
from spacy_crf.training.base_model import fill_corpus, labels_of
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


def test_mending_an_old_export_brings_back_only_that_passage(project):
    export(project, "1.jsonl", "OLD", TRAIN, TEST)
    gathered(project)
    export(project, "2.jsonl", "NEW", TRAIN)
    gathered(project)
    path = project / "annotations/1.jsonl"
    first, second = path.read_text().splitlines()
    path.write_text(f"{first}\n{second.replace('OLD', 'MENDED')}")
    assert gathered(project) == [[(FIRST, "FIRST"), (TRAIN, "NEW")], [(TEST, "MENDED")]]


def test_one_annotators_file_does_not_wipe_anothers(project):
    texts = [f"Anke belt {number} keer ." for number in range(8)]
    for name, own in ("anna", 0), ("bob", 1):
        records = (
            {"id": at, "text": text, "label": [[0, 4, "A"]] * (at % 2 == own), "Comments": []}
            for at, text in enumerate(texts)
        )
        srsly.write_jsonl(project / f"annotations/{name}.jsonl", records)
    with pytest.raises(InputError, match="move them into one folder"):
        gathered(project)
    (folder := project / "annotations/both").mkdir()
    for path in project.glob("annotations/*.jsonl"):
        path.rename(folder / path.name)
    assert gathered(project)[0][1:] == [(text, "A") for text in texts]


@pytest.mark.parametrize(
    ("spans", "message", "options"),
    [
        ([[0, 4, "A"], [0, 9, "B"]], "overlaps another", {"bad_spans": "widen"}),
        ([[0, 3, "A"]], "misses the token", {"bad_spans": "widen"}),
        ([[0, 4, "first"]], "use one spelling", {"map": "first=FIRST"}),
    ],
)
def test_an_export_is_checked_as_the_first_data_is(project, spans, message, options):
    srsly.write_jsonl(project / "annotations/a.jsonl", [{"text": TRAIN, "label": spans}])
    with pytest.raises(InputError, match=f"(?s){message}.*annotation_options"):
        gathered(project)
    gather(project, parts="train", **options)
    assert len(api.convert(project / "corpus/train.spacy")[1].ents) == 1


def test_clutter_and_an_export_with_nothing_done_stop_nothing(project):
    (project / "annotations/desktop.ini").write_text("[ViewState]")
    srsly.write_json(project / "annotations/a.json", [{"data": {"text": TEST}, "annotations": []}])
    export(project, "b.jsonl", "A", TRAIN)
    assert gathered(project) == [[(FIRST, "FIRST"), (TRAIN, "A")], []]


def test_a_test_passage_is_never_trained_on(project):
    export(project, "a.jsonl", "A", TEST, f"Yvo2 zingt . {TEST} Dat weet hij .")
    assert gathered(project) == [
        [(FIRST, "FIRST"), ("Yvo2 zingt . Dat weet hij .", "A")],
        [(TEST, "A")],
    ]
    shutil.rmtree(project / "rounds")
    with pytest.raises(InputError, match="no longer lists 1 passages"):
        gathered(project)


def test_predictions_that_nobody_looked_at_in_doccano_are_no_annotations(tmp_path):
    docs = api.convert(
        [{"text": f"😀 Anke {n} .", "label": [[2, 6, "A"]]} for n in range(30)],
        offsets="characters",
    )
    write_corpus(docs, path := tmp_path / "a.jsonl", Target.doccano, as_predictions=True)
    records = list(srsly.read_jsonl(path))
    for record in records[:12]:
        record["label"][0][2] = "B"
    srsly.write_jsonl(path, records)
    with pytest.raises(InputError, match="line 13: starts a run of 18 texts with no spans but"):
        api.convert(path)
    assert [len(api.convert(path, unfinished=way)) for way in ("drop", "keep")] == [12, 30]


def test_a_round_with_all_labels_does_not_keep_the_first_data_from_being_filled(
    project, trained_path
):
    docs = api.convert(SAMPLE / "dev.conll")
    srsly.write_json(
        project / "rounds/1/offered.json", {"train": [d.text for d in docs], "test": []}
    )
    api.convert(docs, project / "annotations/a.spacy")
    api.convert(SAMPLE / "train.conll", path := project / "corpus/train.spacy", map="MISC=NEW,*=O")
    gather(project, parts="train")
    fill_corpus(str(trained_path), {"train": path}, project / "filled", LabelMap(), None)
    filled = api.convert(project / "filled/train.spacy")
    assert labels_of(filled[: -len(docs)]) >= {"NEW", "PER", "LOC"}
    assert [len(doc.ents) for doc in filled[-len(docs) :]] == [len(doc.ents) for doc in docs]
