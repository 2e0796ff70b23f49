"""Which model a user gets, and the project that builds it."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import spacy
from spacy.util import load_config

from environments import install_alone
from guides import card, run_lines
from interpreters import environment
from models import SAMPLE
from spacy_crf import api
from spacy_crf.errors import InputError
from spacy_crf.layers import download
from spacy_crf.layers.kinds import DEFAULT_ENCODER, TABLE, encoders_in, is_accurate
from spacy_crf.pipeline.second_opinion import MIXES, Mix
from spacy_crf.text.questions import Questions
from spacy_crf.training.choice import FELL_BACK
from tiny_encoders import write_encoder

DATA = SAMPLE / "dev.conll"
SHORT = ["--vars.min_steps", "60", "--vars.threads", "1"]


def cache_as_default(encoder, cache, patch):
    """As an earlier download would have left it. The tests' Hub is offline."""
    patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache))
    repository = cache / f"models--{DEFAULT_ENCODER.replace('/', '--')}"
    return shutil.copytree(encoder, repository / "snapshots" / download._DEFAULT_REVISION)


@pytest.fixture
def cached(encoder, tmp_path, monkeypatch):
    return cache_as_default(encoder, tmp_path / "cache", monkeypatch)


def chosen(folder, **options):
    api.init(folder, DATA, lang="xx", **options)
    return "accurate" if is_accurate(load_config(folder / "config.cfg")) else "fast"


@pytest.mark.usefixtures("cached")
def test_auto_goes_by_the_size_alone_and_says_how_to_get_the_other(tmp_path, capsys, monkeypatch):
    assert chosen(tmp_path / "a", vectors=SAMPLE / "vectors.vec") == "accurate"
    assert download._DEFAULT_REVISION in (tmp_path / "a" / "config.cfg").read_text()
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("pass --model fast.")
    assert chosen(tmp_path / "b", model="fast") == "fast"
    monkeypatch.setattr("spacy_crf.training.choice.MOST_WORDS_FOR_AUTO", 100)
    assert chosen(tmp_path / "c") == "fast"
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("pass --model accurate.")
    assert chosen(tmp_path / "d", model="accurate") == "accurate"


def test_the_fast_model_has_a_table_if_the_encoder_can_be_had(
    encoder, tmp_path, monkeypatch, capsys
):
    def has_table(name, **options):
        assert chosen(tmp_path / name, **options) == "fast"
        return any(encoders_in(load_config(tmp_path / name / "config.cfg"), TABLE))

    assert not has_table("a", model="fast") and "pass --encoder" in capsys.readouterr().err
    assert has_table("b", model="fast", encoder=encoder)
    cache_as_default(encoder, tmp_path / "cache", monkeypatch)
    assert has_table("c", model="fast") and not has_table("d", encoder="none")
    assert not capsys.readouterr().err


@pytest.mark.parametrize("lost", ["model.safetensors", "config.json", "tokenizer.json"])
def test_half_a_download_counts_as_none(cached, tmp_path, lost):
    (cached / lost).unlink()
    assert chosen(tmp_path / "a") == "fast"


@pytest.mark.parametrize("options", [{"model": "accurate"}, {"encoder": "some/other"}])
def test_an_encoder_that_was_asked_for_and_cannot_be_had_stops(tmp_path, options):
    with pytest.raises(InputError, match=r"could not be downloaded \(.*offline.*pass --encoder"):
        chosen(tmp_path / "a", **options)
    assert not list(tmp_path.iterdir())


def test_auto_falls_back_and_says_so_first_last_and_on_the_card(capsys):
    nlp = api.train(DATA, lang="xx", epochs=1, min_steps=2)
    first, *_, last = capsys.readouterr().err.splitlines()
    assert first.startswith(FELL_BACK) and last == FELL_BACK == nlp.meta["notes"]
    assert not is_accurate(nlp.config)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"model": "best"}, "one of auto, fast, accurate"),
        ({"model": "accurate", "encoder": "none"}, "needs an encoder"),
        ({"model": "accurate", "transformer": "a"}, "leave out --model"),
        ({"encoder": "a", "transformer": "a"}, "choose one"),
        ({"encoder": "a", "base": "a"}, "choose one"),
    ],
)
def test_options_that_contradict_each_other(tmp_path, options, advice):
    with pytest.raises(InputError, match=advice):
        chosen(tmp_path / "a", **options)


def test_an_encoder_of_another_build_is_refused_at_once(tmp_path):
    folder = write_encoder("wordpiece", tmp_path / "other", "mpnet")
    with pytest.raises(InputError, match="fine-tune this one with --transformer"):
        chosen(tmp_path / "a", encoder=folder)


@pytest.fixture(scope="module")
def project(encoder, quickly, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    shutil.copyfile(DATA, work / "data.conll")
    with pytest.MonkeyPatch.context() as patch, quickly():
        cache_as_default(encoder, work / "cache", patch)
        lines = ["spacy-crf init news --lang xx --data data.conll"]
        run_lines([*lines, "python -m spacy project run all news"], work, SHORT)
        raw = (doc.text for doc in api.convert(SAMPLE / "train.conll"))
        (work / "text.txt").write_text("\n\n".join(raw), encoding="utf-8")
        student = "--vars.student_epochs 1 --vars.student_min_steps 4 --vars.text ../text.txt"
        run_lines([f"python -m spacy project run distill news {student}"], work, SHORT)
        fast = "--vars.fast_epochs 1 --vars.fast_min_steps 4"
        run_lines([f"python -m spacy project run cascade news {fast}"], work, SHORT)
    return work / "news"


def test_the_card_credits_the_encoder_and_says_what_was_scored(project):
    text = card(project)
    assert f"{DEFAULT_ENCODER} | Devlin" in text and "Apache-2.0" in text
    assert "by cross-validation" in text and "95% interval" in text
    assert "Scored on the dev set, which the model was neither" in card(project / "distilled")


def test_neither_teacher_nor_student_is_trained_on_the_students_dev_set(project):
    def texts(path):
        return {doc.text for doc in api.convert(project / path)}

    dev = texts("distilled/corpus/dev.spacy")
    assert dev and dev <= texts("training/held_out.spacy")
    assert dev.isdisjoint(texts("distilled/teacher/held_out.spacy"))
    assert dev.isdisjoint(texts("distilled/corpus/train.spacy"))
    assert "Teacher: teacher/model-best" in card(project / "distilled")
    assert not is_accurate(spacy.load(project / "distilled/training/model-best").config)


def test_the_accurate_model_is_a_cascades_second_opinion(project):
    def load(ask_below):
        settings = {"components.crf_ner.ask_below": ask_below}
        return spacy.load(project / "cascade/model-best", config=settings)

    def scores(nlp, words):
        doc = nlp.make_doc("Anke de Wit woont in Leuven.")
        return nlp.get_pipe("crf_ner").decode([doc]).lattice.emit(np.array(words))

    # The name's excerpt is the whole text, so its answer is the accurate model's own.
    nlp, alone = load(0.5), spacy.load(project / "distilled/teacher/model-best")
    nlp.get_pipe("crf_ner").cfg[MIXES[0]] = Mix(1e-9, 1, 1, 1)._asdict()
    depths = np.array([0.5, 0.5, 0.75, 0.75, 0.9, 1, 0.9])
    asked = Questions(depths, np.where(depths == 1, np.arange(7), -1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_crf.pipeline.second_opinion.find_questions", lambda *_: asked)
        assert scores(nlp, [5]) == pytest.approx(scores(alone, [5]), abs=1e-4)
        assert scores(nlp, [0, 4]) == pytest.approx(scores(load(0), [0, 4]))
    found = json.loads((project / "cascade/metrics/dev.json").read_text())["f1"]
    fitted = nlp.meta["cascade"]
    assert found == pytest.approx(max(point["f1"] for point in fitted["curve"]), abs=0.011)
    assert DEFAULT_ENCODER in card(project / "cascade")


def test_a_small_fast_model_learns_from_all_the_data_and_is_cross_validated(encoder, tmp_path):
    api.init(tmp_path / "a", DATA, lang="xx", model="fast", encoder=encoder)
    steps = [f"python -m spacy project run {step} a" for step in ("convert", "train", "evaluate")]
    short = ["--vars.epochs", "1", "--vars.min_steps", "2", "--vars.threads", "1"]
    run_lines([*steps, "python -m spacy project run distill-split a"], tmp_path, short)
    assert len(api.convert(tmp_path / "a/corpus/train.spacy")) == len(api.convert(DATA))
    validation = spacy.load(tmp_path / "a/training/model-best").meta["validation"]
    assert validation["folds"] == 3 and "cross-validation" in (tmp_path / "a/card.json").read_text()
    assert json.loads((tmp_path / "a/metrics/dev.json").read_text())["f1"] == validation["f1"]


def test_the_light_wheels_tag_with_no_torch_and_no_transformers(project, tmp_path):
    programs = install_alone(sorted((project / "packages_light").iterdir()), tmp_path / "light")
    code = (
        "import spacy; from importlib.util import find_spec; "
        "assert not any(map(find_spec, ['torch', 'transformers', 'onnx'])); "
        "print(spacy.load('xx_ner')('Gisteren reisde Anke de Wit naar Leuven.').ents)"
    )
    command = [programs / "python", "-c", code]
    found = subprocess.check_output(command, text=True, cwd=tmp_path, env=environment())
    nlp = spacy.load(project / "training" / "model-best")
    assert found.strip() == str(nlp("Gisteren reisde Anke de Wit naar Leuven.").ents)


def test_a_project_with_dev_and_test_sets_takes_its_encoders_folder_along(encoder, tmp_path):
    sets = {"dev": SAMPLE / "test.conll", "test": SAMPLE / "train.conll"}
    api.init(tmp_path / "a", DATA, lang="xx", encoder=encoder, **sets)
    assert str(encoder) not in (tmp_path / "a" / "config.cfg").read_text()
    steps = [f"python -m spacy project run {step} a" for step in ("convert", "train", "evaluate")]
    run_lines(steps, tmp_path, ["--vars.min_steps", "2", "--vars.threads", "1"])
    assert (tmp_path / "a" / "metrics" / "test.html").exists()
