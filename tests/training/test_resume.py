"""`spacy-crf train` beside spaCy's own loop, and stopped on the way."""

import itertools

import pytest
import spacy
import srsly
from spacy.language import Language
from spacy.util import load_config

from models import CONFIG, ROOT, run_training
from spacy_crf.errors import InputError
from spacy_crf.training import loop
from spacy_crf.training.recipes import student
from spacy_crf.training.run import train


def outcome(folder):
    pipes = [spacy.load(folder / name).get_pipe("crf_ner") for name in ("model-best", "model-last")]
    log = [row | {"seconds": 0} for row in srsly.read_jsonl(folder / "log.jsonl")]
    return log, *(pipe.to_bytes(exclude=["vocab"]) for pipe in pipes)


def stop_after(n_updates, monkeypatch):
    """Gives the list of updates that are really made."""
    update, made = Language.update, []

    def counted(*arguments, **options):
        if len(made) == n_updates:
            raise KeyboardInterrupt
        made.append(update(*arguments, **options))

    monkeypatch.setattr(Language, "update", counted)
    return made


@pytest.mark.parametrize("encoder", ["bilstm", "transformer"])
def test_a_stopped_run_ends_exactly_as_spacy_train_does(
    encoder, sample_overrides, tmp_path, monkeypatch
):
    config, overrides = CONFIG, sample_overrides
    if encoder == "transformer":
        from tiny_encoders import write_encoder

        config = ROOT / "configs" / "nl_ner_trf.cfg"
        overrides = {key: value for key, value in overrides.items() if "tok2vec" not in key}
        folder = write_encoder("wordpiece", tmp_path / "tiny")
        overrides["components.crf_ner.model.tok2vec.name"] = str(folder)
    run_training(overrides, tmp_path / "whole", load_config(config))
    steps = [row["step"] for row in outcome(tmp_path / "whole")[0]]

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(0, patch)  # with nothing learnt, it leaves nothing to refuse another config for
        train(config, tmp_path / "out", overrides | {"system.seed": 1}, resume=True)
    for n_updates in 3, steps[1] - 2:  # within the first epoch, then just after it
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            stop_after(n_updates, patch)
            train(config, tmp_path / "out", overrides, resume=True)
        assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="out.checkpoint: is from a run with another config"):
        train(config, tmp_path / "out", overrides | {"system.seed": 1}, resume=True)
    made = stop_after(None, monkeypatch)
    train(config, tmp_path / "out", overrides, resume=True)
    assert len(made) == steps[2] - steps[1]
    (untrained, *log), best, last = outcome(tmp_path / "whole")  # only spaCy scores step 0
    our_log, our_best, our_last = outcome(tmp_path / "out")
    assert (our_log, our_last) == (log, last)
    assert our_best == best or untrained["score"] > max(row["score"] for row in log)
    assert not (tmp_path / "out.checkpoint").exists()


@pytest.mark.parametrize("is_student", [True, False])
def test_only_a_student_keeps_its_last_step_when_dev_falls(
    is_student, sample_overrides, tmp_path, monkeypatch
):
    falling = ((1 / n, {}) for n in itertools.count(1))
    monkeypatch.setattr(loop.loop, "create_evaluation_callback", lambda *_: lambda: next(falling))
    config = load_config(CONFIG, sample_overrides)
    if is_student:
        config = student(config)
        config["paths"]["model_labelled"] = config["paths"]["train"]
    config.to_disk(tmp_path / "config.cfg", interpolate=False)
    train(tmp_path / "config.cfg", tmp_path / "out", {"initialize.after_init.epochs": 2})
    log, best, last = outcome(tmp_path / "out")
    assert len(log) > 1
    assert (best == last) == is_student
