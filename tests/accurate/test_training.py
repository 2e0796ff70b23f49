"""Cross-validation: what each model sees, and what is made of their predictions."""

import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.util import load_config

from models import ROOT, SAMPLE, entities, examples_of, fit
from spacy_crf import api
from spacy_crf.entities import set_group
from spacy_crf.errors import InputError
from spacy_crf.runtime.quantized import Quantized
from spacy_crf.training import cross_validation as procedure
from spacy_crf.training.corpus import make_example
from spacy_crf.training.fits import Workshop
from spacy_crf.training.folds import make_folds
from spacy_crf.training.validation import rounds_of, summary_of

VOCAB = spacy.blank("nl").vocab
DEV, TEST = SAMPLE / "dev.conll", SAMPLE / "test.conll"


def weights(nlp):
    pipe = nlp.get_pipe("crf_ner")
    return [node.shims[0].to_bytes() for node in pipe.model.walk()]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=9), st.integers(2, 6)
)
def test_folds_hold_every_word_once_and_duplicates_together(kinds, n_folds):
    docs = [
        Doc(VOCAB, [f"{'W' if upper else 'w'}{kind}x{at}" for at in range(200 + 9 * kind**3)])
        for kind, upper in kinds
    ]
    stretches = make_folds(list(map(make_example, docs)), n_folds, seed=1)
    folds, texts = {}, [""] * len(docs)
    for example, document, first_char, fold in stretches:
        assert first_char == len(texts[document])
        texts[document] += example.text
        for word in example.text.lower().split():
            assert folds.setdefault(word, fold) == fold
    assert texts == [doc.text for doc in docs]
    assert set(folds.values()) in [set(range(n)) for n in range(2, n_folds + 1)]


@pytest.mark.parametrize("n_folds", range(2, 8))
def test_each_round_judges_every_fold_by_a_model_that_has_not_seen_it(n_folds):
    for trials in rounds_of(n_folds):
        assert sorted(fold for trial in trials for fold in trial.judged) == list(range(n_folds))
        assert all(t.trained_on and not {*t.trained_on} & {*t.judged} for t in trials)


def test_the_gain_is_that_of_errors_that_fall_as_a_power():
    words = [800, 400, 100]
    interval = {"f1": [0, 1], "over": "documents"}
    scores = [{"f1": 1 - 4 / n**0.5, "interval": interval, "notes": []} for n in words]
    gain = summary_of(scores, words, 1600)["gain_of_twice_the_data"]
    assert gain == pytest.approx(4 / 1600**0.5 - 4 / 3200**0.5)


def test_the_corpus_is_read_once_and_no_fold_is_in_its_own_model(train, monkeypatch):
    read, seen = [], []
    reading, training, judging = Quantized._read, Workshop.train, procedure.opinions_of

    def words_of(examples):
        return {word for each in examples for word in re.findall(r"n\d+", each.text.lower())}

    def train_and_note(self, samples, sourced):
        read.append("training")
        models = training(self, samples, sourced)
        for nlp, numbers in zip(models, samples, strict=True):
            seen.append((nlp, words_of(self.examples[number] for number in numbers)))
        return models

    def check_and_judge(stretches, trials, models):
        for trial, nlp in zip(trials, models, strict=True):
            judged = words_of(s.example for s in stretches if s.fold in trial.judged)
            assert judged and judged.isdisjoint(dict(seen)[nlp])
        return judging(stretches, trials, models)

    monkeypatch.setattr(Quantized, "_read", lambda *given: read.append(1) or reading(*given))
    monkeypatch.setattr(Workshop, "train", train_and_note)
    monkeypatch.setattr(procedure, "opinions_of", check_and_judge)
    records = [{"text": f"Bram ziet N{n} .", "label": [[0, 4, "PER"]]} for n in range(60)]
    nlp = train(records, folds=5)
    assert read[-1] == "training" and 60 < len(read) < 90  # a sample at first, and recased copies
    assert len(seen[0][1]) == 60 and weights(seen[0][0]) == weights(nlp)


def test_the_score_is_that_of_the_held_out_predictions(accurate, accurate_folder):
    summary, scores = (
        accurate.meta["validation"],
        api.evaluate(accurate, accurate_folder / "held_out.spacy"),
    )
    assert scores["f1"] == pytest.approx(summary["f1"]) == accurate.meta["performance"]["ents_f"]
    assert scores["f1"] < api.evaluate(accurate, SAMPLE / "train.conll")["f1"] - 0.05
    assert summary["interval"][0] < summary["f1"] < summary["interval"][1]
    sizes = [point["words"] for point in summary["curve"]]
    assert len(sizes) == 3 and sizes == sorted(sizes) and scores["calibration"]["ece"] < 0.2
    assert accurate.get_pipe("crf_ner").cfg["calibration"] != {"temperature": 1.0, "bonus": 0.0}
    saved = b"".join(f.read_bytes() for f in (accurate_folder / "model").rglob("*") if f.is_file())
    assert b"spacy_crf.held_out" not in saved


def test_redact_and_audit_use_them_and_train_nothing(accurate_folder, tmp_path, monkeypatch):
    model, held_out = accurate_folder / "model", accurate_folder / "held_out.spacy"
    (text := tmp_path / "a.txt").write_text("Anke de Wit belt.")
    honest, flattered = (
        api.redact(model, text, threshold=0.5, dev=dev, workers=1)["dev"]
        for dev in (held_out, SAMPLE / "train.conll")
    )
    assert honest["names"] == flattered["names"] and 0 < honest["recall"] < flattered["recall"]
    monkeypatch.setattr("spacy_crf.tasks.audit_folds.choose_model", None)
    assert re.match(r"train\.conll, line \d+", api.audit(held_out)[0]["place"])


def test_another_model_is_not_judged_by_them(trained, accurate, accurate_folder, tmp_path):
    held_out = accurate_folder / "held_out.spacy"
    (text := tmp_path / "a.txt").write_text("Anke de Wit belt.")
    with pytest.raises(InputError, match="not all of this model"):
        api.evaluate(trained, held_out)
    with pytest.raises(InputError, match="not all of this model"):
        api.redact(trained, text, recall=0.5, dev=held_out)
    with pytest.raises(InputError, match="leave out --raw-text"):
        api.evaluate(accurate, held_out, raw_text=True)


def test_audit_trains_accurate_folds_of_its_own(encoder):
    docs = [*api.convert(DEV, n_sents=3), Doc(VOCAB, [])]
    suspects = api.audit(docs, encoder=encoder, folds=2, epochs=1, min_steps=3, workers=1)
    assert suspects and all(each["context"] in docs[each["document"]].text for each in suspects)


def test_neither_the_dev_set_nor_the_workers_change_the_model(train, monkeypatch):
    alone, with_dev = train(), train(dev=TEST, threads=2)
    assert weights(alone) == weights(with_dev)
    assert alone.get_pipe("crf_ner").cfg == with_dev.get_pipe("crf_ner").cfg
    assert with_dev.meta["performance"]["ents_f"] == pytest.approx(api.evaluate(alone, TEST)["f1"])
    monkeypatch.setattr(procedure, "_ENOUGH_TO_CALIBRATE", 1)
    assert "curve" not in train(dev=TEST).meta["validation"]


@pytest.mark.parametrize("n_docs", [1, 5])
def test_few_documents_are_enough(train, n_docs, tmp_path):
    sentences = [sentence.as_doc() for doc in api.convert(DEV) for sentence in doc.sents]
    docs = [Doc.from_docs(sentences[at::n_docs]) for at in range(n_docs)]
    nlp = train(docs, 3, held_out=tmp_path / "a.spacy", min_steps=25)
    assert [doc.text for doc in api.convert(tmp_path / "a.spacy")] == [doc.text for doc in docs]
    scores = api.evaluate(nlp, tmp_path / "a.spacy")
    assert scores["f1"] == pytest.approx(nlp.meta["validation"]["f1"]) and scores["correct"]


def test_one_sentence_is_too_little(train):
    with pytest.raises(InputError, match="too short to hold any of it out"):
        train([{"text": "Bram woont in Gent.", "label": [[0, 4, "PER"]]}])


def test_nested_and_partial_data_with_vectors(train):
    docs = api.convert(DEV, n_sents=3)
    for doc in docs:
        set_group(doc, [*doc.ents, *(Span(doc, e.start, e.start + 1, "PART") for e in doc.ents)])
    docs[0].set_ents(list(docs[0].ents), default="missing")
    nlp = train(docs, nested=True, vectors=SAMPLE / "vectors.vec", min_steps=40)
    tagged = nlp(docs[1].text)
    assert tagged.spans["sc"].has_overlap and nlp.meta["performance"]["spans_sc_f"]
    assert nlp.get_pipe("crf_spans").model.get_ref("tok2vec").attrs["lexicon"]["static_vectors"]


def test_a_base_is_followed_and_keeps_what_it_knew(train, accurate, accurate_folder):
    text = "Volgens Anke de Wit is de Vlotfiets {} te koop in Leuven ."
    records = [{"text": text.format(n), "label": [[26, 35, "PRODUCT"]]} for n in range(4)]
    nlp = train(records, base=accurate_folder / "model")
    assert weights(nlp)[2] == weights(accurate)[2] and "PRODUCT" in nlp.pipe_labels["crf_ner"]
    assert api.evaluate(nlp, SAMPLE / "train.conll")["f1"] > 0.5
    with pytest.raises(InputError, match="leave out --model"):
        train(records, base=accurate_folder / "model", model="fast")


def frozen_under(encoder):
    frozen = {"@architectures": "spacy_crf.FrozenEncoder.v1", "name": str(encoder)}
    return {"@architectures": "spacy_crf.BiLSTMEncoder.v3", "pretrained": frozen}


def test_a_loop_over_update_trains_it_too(encoder):
    nlp = spacy.blank("nl")
    model = {"@architectures": "spacy_crf.CRF.v1", "tok2vec": frozen_under(encoder)}
    nlp.add_pipe("crf_ner", config={"model": model})
    fit(nlp, examples_of(nlp), steps=20, rate=0.005)
    assert entities(nlp("Anke de Wit woont in Leuven .")) == [
        ("Anke de Wit", "PER"),
        ("Leuven", "LOC"),
    ]


def test_the_tagger_reads_it_too(encoder, tmp_path):
    docs = api.convert(DEV)
    for token in (token for doc in docs for token in doc):
        token.tag_ = "NAME" if token.is_title else "OTHER"
    api.convert(docs, data := tmp_path / "a.spacy")
    config = load_config(ROOT / "configs" / "nl_pos.cfg")
    config["components"]["crf_tagger"]["model"]["tok2vec"] = frozen_under(encoder)
    config.to_disk(path := tmp_path / "a.cfg", interpolate=False)
    given = {"paths.train": str(data), "paths.dev": str(data)}
    given |= {"initialize.after_init.epochs": 1, "initialize.after_init.min_steps": 25}
    with pytest.raises(InputError, match="augmenter = null"):
        api.train_from_config(path, tmp_path / "out", given)
    config["training"]["batcher"]["augmenter"] = None
    config.to_disk(path, interpolate=False)
    with pytest.raises(InputError, match="name a dev set"):
        api.train_from_config(path, tmp_path / "out", given | {"paths.dev": None})
    nlp = spacy.load(api.train_from_config(path, tmp_path / "out", given))
    assert nlp.meta["performance"]["tag_acc"] > 0.95
