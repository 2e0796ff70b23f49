"""A cascade of tiny models, built by a project from `init --transformer`."""

import json
import os
import pickle
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest
import spacy
from spacy.tokens import Span

from guides import run_lines
from interpreters import python
from models import SAMPLE, confidences, entities, examples_of, offsets
from spacy_crf import api
from spacy_crf.errors import InputError
from spacy_crf.pipeline.second_opinion import MIXES, Mix
from spacy_crf.training.cascade import default_setting
from support import require
from tiny_encoders import write_encoder

require(find_spec("onnxruntime") and find_spec("onnx"), "the onnx extra")

TEXTS = [doc.text for doc in api.convert(SAMPLE / "test.conll")] + ["", " \n", "Xyzzy 🎉 <s>"]
WITHOUT_TORCH = """
import json, sys
sys.modules.update(torch=None, transformers=None)
import spacy, tokenizers
nlp = spacy.load(sys.argv[1], config={"components.crf_ner.ask_below": 1})
found = [[e._.confidence for e in doc.ents] for doc in nlp.pipe(json.loads(sys.argv[2]))]
print(json.dumps([tokenizers.__version__, found]))
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cascade")
    write_encoder("sentencepiece", folder / "encoder", num_hidden_layers=2)
    shutil.copy(SAMPLE / "train.conll", folder)
    lines = ["spacy-crf init p --lang nl --data train.conll --transformer encoder"]
    steps = "--vars.min_steps", "40", "--vars.threads", "1", "--vars.fast_epochs", "1"
    run_lines([*lines, "python -m spacy project run cascade p"], folder, steps)
    return folder / "p"


def load(project, **settings):
    config = {f"components.crf_ner.{name}": value for name, value in settings.items()}
    return spacy.load(project / "cascade" / "model-best", config=config)


@pytest.fixture(scope="module")
def nlp(project):
    return load(project, ask_below=0.95, spans_key="all", threshold=0.001)


def answers(docs):
    return [(offsets(doc), pytest.approx(confidences(doc), abs=1e-5)) for doc in docs]


def plain(docs):
    return [(offsets(doc), confidences(doc)) for doc in docs]


def test_the_setting_runs_from_the_fast_model_to_the_transformer(project, nlp):
    fast = plain(spacy.load(project / "cascade" / "fast" / "model-best").pipe(TEXTS))
    assert plain(load(project, ask_below=0).pipe(TEXTS)) == fast != plain(nlp.pipe(TEXTS))

    # With no weight on the fast model, only its transitions are left.
    whole, second = (
        load(project, ask_below=1),
        api.quantize(project / "training" / "model-best", SAMPLE / "dev.conll"),
    )
    pipe, alone = whole.get_pipe("crf_ner"), second.get_pipe("crf_ner")
    pipe.cfg[MIXES[1]] = Mix(1e-9, 1, 1, 1)._asdict()
    docs = [whole.make_doc(TEXTS[0])]
    words = np.arange(len(docs[0]))
    expected = alone.decode(docs).lattice.emit(words)
    assert pipe.decode(docs).lattice.emit(words) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("shares", "scores", "chosen"),
    [
        pytest.param([0.1, 0.15, 0.2], [89, 89.5, 90, 90], 0.8, id="the best that is affordable"),
        pytest.param([0.1, 0.15, 0.2], [89.5, 89.5, 90, 90], 0.6, id="the cheaper of two as good"),
        pytest.param([0.2, 0.4, 0.6], [82, 89.5, 90, 90], 0.8, id="more where that gains little"),
        pytest.param([0.1, 0.15, 0.2], [80, 79, 78, 70], 0, id="none where nothing is gained"),
        pytest.param([0.1, 0.15, 0.2], [81, 82, 83, 90], 1, id="all if it is sure of its mistakes"),
    ],
)
def test_the_default_setting(shares, scores, chosen):
    rows = zip([0, 0.6, 0.8, 0.9, 1], [0, *shares, 1], [80, *scores], strict=True)
    curve = [{"ask_below": setting, "share": share, "f1": f1 / 100} for setting, share, f1 in rows]
    assert default_setting(curve) == chosen


def test_the_curve_is_what_each_setting_scores(project):
    found = load(project).meta["cascade"]
    shares = [point["share"] for point in found["curve"]]
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert load(project).get_pipe("crf_ner").second.ask_below == pytest.approx(found["ask_below"])
    for point in found["curve"][::3]:
        scores = api.evaluate(
            load(project, ask_below=point["ask_below"]), project / "corpus/dev.spacy"
        )
        assert scores["f1"] == pytest.approx(point["f1"])


def test_a_doc_gets_one_answer_in_any_batch_thread_or_process(nlp):
    expected = answers(map(nlp, TEXTS))
    assert plain(nlp.pipe(TEXTS)) == expected
    with ThreadPoolExecutor(3) as pool:
        assert plain(pool.map(nlp, TEXTS * 2)) == expected * 2
    assert plain(nlp.pipe(TEXTS, n_process=2, batch_size=2)) == expected
    assert plain(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == expected
    again = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert plain(again.pipe(TEXTS)) == expected


def test_presets_hold_and_rivals_share_one_probability(nlp):
    doc = nlp.make_doc("Gisteren reisde Anke de Wit naar Leuven.")
    doc.set_ents([Span(doc, 3, 6, "ORG")], default="unmodified")
    assert ("de Wit naar", "ORG") in entities(nlp(doc))
    doc = nlp(TEXTS[0])
    covered = np.zeros(len(doc))
    for span in doc.spans["all"]:
        covered[span.start : span.end] += span._.confidence
    assert 0.5 < covered.max() < 1 + 1e-6


def test_tag_gives_the_same_entities(project, tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS[0])
    api.tag(project / "cascade" / "model-best", tmp_path / "a.txt", tmp_path / "out", workers=1)
    (part,) = (tmp_path / "out" / "records").iterdir()
    found = [(e["start"], e["end"], e["label"]) for e in json.loads(part.read_text())["entities"]]
    assert found == offsets(load(project)(TEXTS[0])) != []


def test_it_tags_without_torch_and_with_the_newest_tokenizers(project):
    newest = os.environ.get("NEWEST_TOKENIZERS")
    require(newest, "NEWEST_TOKENIZERS, a folder with tokenizers 1.x,")
    output = python(
        WITHOUT_TORCH, project / "cascade/model-best", json.dumps(TEXTS), first=[newest]
    )
    version, found = json.loads(output)
    assert version.startswith("1.")
    assert found == [confidences(doc) for doc in load(project, ask_below=1).pipe(TEXTS)]


def requirements(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(next(n for n in archive.namelist() if n.endswith("METADATA"))).decode()


def test_the_wheels_ask_for_the_engine_and_credit_the_encoder(project, tmp_path):
    (wheel,) = project.glob("cascade/packages_light/nl_ner_cascade-*.whl")
    assert "Requires-Dist: spacy-crf-light[onnx]" in requirements(wheel)
    assert "Pretrained encoder" in requirements(wheel)
    model, dev = project / "training" / "model-best", project / "corpus" / "dev.spacy"
    wheel, _ = api.package(model, tmp_path / "wheels", name="small", quantize=dev)
    assert "Requires-Dist: spacy-crf[onnx]" in requirements(wheel)


def test_what_cannot_work_is_refused(project, nlp, tmp_path):
    fast, dev = project / "cascade" / "fast" / "model-best", project / "corpus" / "dev.spacy"
    fewer = spacy.load(fast)
    fewer.get_pipe("crf_ner").keep_labels({"PER": "PER"})
    transformer = project / "training" / "model-best"
    damaged = shutil.copytree(project / "cascade" / "model-best", tmp_path / "damaged")
    (damaged / "crf_ner" / "second_model").write_bytes(b"half")
    for attempt, message in [
        (lambda: api.cascade(transformer, fast, dev), "name the fast model first"),
        (lambda: api.cascade(fewer, transformer, dev), "the fast model has PER in"),
        (lambda: api.cascade(fast, transformer, dev, fast.parent), "would overwrite it"),
        (lambda: api.init(tmp_path / "a", dev, base=nlp), "cannot learn"),
        (lambda: nlp.get_pipe("crf_ner").update(examples_of(nlp)), "cannot learn"),
        (lambda: spacy.load(damaged), "second_model: is damaged"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    with pytest.raises(ValueError, match="between 0 and 1"):
        load(project, ask_below=90)
