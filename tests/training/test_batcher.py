import random

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

from models import entities, gold_doc
from spacy_crf.training.corpus import make_example

create_batcher = spacy.registry.batchers.get("spacy_crf.RunBatcher.v1")
STRETCHES = st.lists(st.tuples(st.integers(1, 6), st.sampled_from("XO?"), st.booleans()))


@pytest.fixture(scope="module")
def vocab():
    return spacy.blank("xx").vocab


def numbered(vocab, stretches, name="W"):
    """Stretches of (length, X or O or ?, starts a sentence). No two words are the same."""
    tags, starts = [], []
    for length, kind, start in stretches:
        tags += {"X": ["B-X"] + ["I-X"] * 9, "O": ["O"] * 99, "?": [""] * 9}[kind][:length]
        starts += [start or not starts] + [False] * (length - 1)
    words = [f"{name}_{i}" for i in range(len(tags))]
    return Doc(vocab, words, ents=tags, sent_starts=starts)


def rows(docs):
    return sorted((token.text, token.ent_iob_, token.ent_type_) for doc in docs for token in doc)


@settings(max_examples=60)
@given(st.lists(STRETCHES, max_size=3), st.integers(1, 40), st.integers(1, 12), st.booleans())
def test_no_token_is_lost_and_no_entity_is_split(vocab, corpus, size, run_length, one_a_batch):
    docs = [numbered(vocab, stretches, f"D{i}") for i, stretches in enumerate(corpus)]
    examples = list(map(make_example, docs))
    batcher = create_batcher(size=1 if one_a_batch else size, run_length=run_length)
    random.seed(0)
    batches = list(batcher(examples))
    assert all(batches) and len(list(batcher(examples))) == len(batches)

    # A run that is longer than a batch is repeated, to keep the number of steps.
    runs = list({run.text: run for batch in batches for run in batch}.values())
    assert rows(run.reference for run in runs) == rows(docs)
    found = [entity for run in runs for entity in entities(run.reference)]
    assert sorted(found) == sorted(entity for doc in docs for entity in entities(doc))
    for run in runs:
        assert run.predicted.text == run.reference.text
        assert not run.predicted.has_annotation("ENT_IOB")


def test_runs_are_whole_sentences_cut_anew_each_epoch(vocab):
    examples = [make_example(numbered(vocab, [(5, "O", True)] * 200))]
    batcher = create_batcher(size=200, run_length=50)
    random.seed(0)
    epochs = [[run.predicted for batch in batcher(examples) for run in batch] for _ in range(3)]
    for runs in epochs:
        assert sum(map(len, runs)) == 1000 and max(map(len, runs)) < 100
        assert {len(sentence) for run in runs for sentence in run.sents} == {5}
    assert len({frozenset(run.text for run in runs) for runs in epochs}) > 1


def test_a_doc_that_is_one_sentence_is_cut_too(vocab):
    examples = [make_example(numbered(vocab, [(50, "O", False)] * 100))]
    sizes = [sum(map(len, batch)) for batch in create_batcher(size=500, run_length=100)(examples)]
    assert sum(sizes) == 5000 and max(sizes) < 700


def test_docs_with_other_tokens_than_their_gold_are_cut_in_step(vocab):
    reference = Doc(vocab, ["in", "Noord-Holland"] * 30, ents=["O", "B-LOC"] * 30)
    predicted = Doc(vocab, ["in", "Noord", "-", "Holland"] * 30, [True, False, False, True] * 30)
    batches = create_batcher(size=20, run_length=7)([Example(predicted, reference)])
    runs = [run for batch in batches for run in batch]
    assert len(runs) > 5 and all(run.predicted.text == run.reference.text for run in runs)
    assert sum(len(run.reference.ents) for run in runs) == 30


def test_runs_are_augmented_one_by_one(vocab):
    augmenter = spacy.registry.augmenters.get("spacy_crf.Casing.v1")(lower=0.5, upper=0)
    batcher = create_batcher(size=100, run_length=10, augmenter=augmenter)
    random.seed(0)
    batches = batcher([make_example(numbered(vocab, [(5, "X", True)] * 60))])
    assert {run.text.islower() for batch in batches for run in batch} == {True, False}


def test_shuffled_sentences_keep_their_words_entities_and_starts():
    nlp = spacy.blank("xx")
    marked = [f"In {i} zag [PER Anke . De Wit] het ." for i in range(8)]
    example = make_example(gold_doc(nlp.vocab, " ".join(marked)))
    batcher = create_batcher(shuffle_sentences=True)
    random.seed(0)
    ((shuffled,),) = batcher([example])
    assert shuffled.predicted.text == shuffled.reference.text != example.reference.text
    sentences = [shuffled.reference[i : i + 9] for i in range(0, len(shuffled), 9)]
    assert sorted(s.text for s in sentences) == [
        f"In {i} zag Anke . De Wit het ." for i in range(8)
    ]
    assert [ent.text for ent in shuffled.reference.ents] == ["Anke . De Wit"] * 8
    assert all(shuffled.predicted[s.start].is_sent_start for s in sentences)
