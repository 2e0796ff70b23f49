import pickle
import shutil
import tracemalloc

import pytest
import spacy
import srsly
import torch

from models import blank_tagger, confidences, examples_of, fit, model_config, offsets
from spacy_crf.layers.stored import FORMAT_VERSION

NEWER = rf"format {FORMAT_VERSION + 1}\b.*Upgrade spacy-crf"


def predictions(nlp, texts):
    return [(offsets(doc), confidences(doc)) for doc in nlp.pipe(texts)]


def from_bytes(nlp):
    return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


@pytest.mark.parametrize(("head", "scheme"), [("CRF", "BIOES"), ("Softmax", "BIO")])
def test_a_reloaded_pipeline_predicts_exactly_the_same(head, scheme, articles, tmp_path):
    nlp = blank_tagger(model=model_config(head), scheme=scheme)
    fit(nlp, examples_of(nlp), steps=15)
    nlp.get_pipe("crf_ner").cfg["calibration"] = {"temperature": 1.5, "bonus": 0.3}
    nlp.to_disk(tmp_path)
    expected = predictions(nlp, articles)
    assert any(found for found, _ in expected)
    assert predictions(spacy.load(tmp_path), articles) == expected
    assert predictions(from_bytes(nlp), articles) == expected


def test_a_used_pipeline_can_be_sent_to_a_spawned_worker(load, articles):
    nlp = load()
    expected = predictions(nlp, articles)
    assert predictions(pickle.loads(pickle.dumps(nlp)), articles) == expected


def test_an_untrained_pipeline_reloads_with_its_labels():
    nlp = blank_tagger()
    nlp.get_pipe("crf_ner").add_label("PER")
    assert from_bytes(nlp).get_pipe("crf_ner").labels == ("PER",)


def test_loading_holds_the_saved_weights_no_more_than_twice(tmp_path):
    nlp = blank_tagger(model=model_config(lstm_width=600))
    nlp.initialize(lambda: examples_of(nlp))
    nlp.get_pipe("crf_ner").to_disk(tmp_path, exclude=["vocab"])
    tracemalloc.start()
    nlp.get_pipe("crf_ner").from_disk(tmp_path, exclude=["vocab"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 1 < peak / (tmp_path / "model").stat().st_size < 2.2


def test_loading_unpickles_nothing(load, articles, monkeypatch):
    def refuse(*args, **kwargs):
        pytest.fail("a pickle was loaded")

    for name in "load", "loads", "Unpickler":
        monkeypatch.setattr(pickle, name, refuse)
    monkeypatch.setattr(srsly, "pickle_loads", refuse)
    monkeypatch.setattr(torch, "load", refuse)
    assert from_bytes(load())(articles[0]).ents


def test_a_newer_format_on_disk_is_refused_by_name(trained_path, tmp_path):
    folder = shutil.copytree(trained_path, tmp_path / "model") / "crf_ner"
    settings = srsly.read_json(folder / "cfg")
    assert settings["format"] == FORMAT_VERSION
    srsly.write_json(folder / "cfg", settings | {"format": FORMAT_VERSION + 1})
    (folder / "model").write_bytes(b"weights in a layout still to be invented")
    with pytest.raises(ValueError, match=NEWER):
        spacy.load(folder.parent)


def test_a_newer_format_in_bytes_is_refused_by_name(load):
    nlp = load()
    nlp.get_pipe("crf_ner").cfg["format"] += 1
    with pytest.raises(ValueError, match=NEWER):
        from_bytes(nlp)
