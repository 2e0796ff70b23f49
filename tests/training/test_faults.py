"""What `spacy-crf train` refuses, and what it gets over."""

import re
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.language import Language

from models import CONFIG, FACTS, ROOT, SMALL, gold_doc, with_vectors
from spacy_crf.data.corpus import write_docbin
from spacy_crf.errors import InputError, NoRoomError
from spacy_crf.training import loop
from spacy_crf.training.dev_set import check_dev_set
from spacy_crf.training.run import train
from support import file_size_limit, leave_draft, names_in

PEAK = "training.optimizer.learn_rate.peak"
OUTPUTS = ["log.jsonl", "model-best", "model-last"]


def write_facts(path, *, entities=True, tags=True):
    marked = FACTS if entities else ["Het regent al de hele dag ."]
    docs = [gold_doc(spacy.vocab.Vocab(), sentence) for sentence in marked]
    for token in (token for doc in docs for token in doc if tags):
        token.tag_ = "N" if token.is_title or token.ent_type else "X"
    write_docbin(docs, path)
    return str(path)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Trains for four steps, in an empty working folder."""
    facts = write_facts(tmp_path / "facts.spacy")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def run(changes=(), task="crf_ner", output="out", **options):
        config = CONFIG if task == "crf_ner" else ROOT / "configs" / "nl_pos.cfg"
        overrides = {f"components.{task}.model.tok2vec.{key}": n for key, n in SMALL.items()} | {
            f"components.{task}.model.tok2vec.static_vectors": None,
            "nlp.lang": "xx",
            "paths.train": facts,
            "paths.dev": facts,
            "paths.vectors": None,
            "training.logger.progress_bar": None,
            "initialize.after_init.epochs": 1,
            "initialize.after_init.min_steps": 4,
        }
        train(config, Path(output), overrides | dict(changes), **options)

    return run


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("task", "resume"), [("crf_ner", True), ("crf_tagger", False)])
def test_a_diverging_run_stops_at_once_with_advice_that_works(run, monkeypatch, task, resume):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    Path("out").mkdir()
    Path("out/log.jsonl").write_text("earlier")
    with pytest.raises(InputError, match="diverged at step 1: the loss") as caught:
        run({PEAK: 1000}, task, resume=resume)
    assert (names_in(), Path("out/log.jsonl").read_text()) == (["out"], "earlier")
    key, value = re.search(r"Lower (\S+) from 1000 to (\S+),", str(caught.value)).groups()
    run({key: float(value)}, task, resume=resume)
    assert names_in("out") == OUTPUTS


def test_divergence_is_seen_though_the_loss_stays_at_its_floor(run, monkeypatch):
    update = Language.update

    def floored(*arguments, losses, **options):
        losses.update(dict.fromkeys(update(*arguments, **options), 0.0))

    monkeypatch.setattr(Language, "update", floored)
    with pytest.raises(InputError, match="diverged at step [12]: the weights"):
        run({PEAK: 1000})


@pytest.mark.parametrize(("task", "lacking"), [("crf_ner", "entities"), ("crf_tagger", "tags")])
def test_a_dev_set_with_nothing_to_score_is_refused(run, tmp_path, task, lacking):
    dev = write_facts(tmp_path / "dev.spacy", **{lacking: False})
    with pytest.raises(InputError, match=f"dev.spacy: has no {lacking}"):
        run({"paths.dev": dev}, task)


def test_a_score_that_needs_several_docs_refuses_no_dev_set(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("textcat_multilabel").add_label("RAIN")
    docs = [nlp.make_doc(text) for text in ("Het regent", "De zon schijnt")]
    docs[0].cats, docs[1].cats = {"RAIN": 1.0}, {"RAIN": 0.0}
    write_docbin(docs, tmp_path / "dev.spacy")
    nlp.config["paths"].update(dict.fromkeys(["train", "dev"], str(tmp_path / "dev.spacy")))
    assert check_dev_set(nlp) is None


def test_vectors_with_a_nan_are_refused(run, tmp_path):
    nlp = with_vectors(spacy.blank("xx"))
    nlp.vocab.vectors.data[7, 1] = np.nan
    nlp.to_disk(tmp_path / "table")
    with pytest.raises(InputError, match="table.vocab.vectors: row 8 has a value that is infinite"):
        run({"paths.vectors": str(tmp_path / "table")})


@pytest.mark.parametrize("change", [{"components.crf_ner.shceme": 0}, {"absent.section": 0}])
def test_a_fault_in_the_config_is_one_message(run, change):
    with pytest.raises(InputError, match=r"(?s)nl_ner.cfg: .*(shceme|absent)"):
        run(change)


def test_a_killed_run_into_the_working_folder_is_cleared_up_after(run):
    assert leave_draft(Path()).exists()
    run(output=".")
    assert names_in() == OUTPUTS


def test_with_no_room_the_model_is_named(run, capsys):
    with pytest.raises(NoRoomError, match="^out.model-last: no room"), file_size_limit(20_000):
        run()
    assert names_in() == []
