from contextlib import contextmanager

import pytest
import spacy

from models import SAMPLE
from spacy_crf import api
from spacy_crf.scaffold.config import use_states as recipe
from tiny_encoders import write_encoder


@contextmanager
def quick_recipe():
    """Small batches and a high rate, with which a tiny model learns in a second."""

    def use_states(config, **options):
        recipe(config, **options)
        config["training"]["dropout"] = 0.0
        config["training"]["batcher"]["size"] = 150
        config["training"]["optimizer"].update(use_averages=False)
        config["training"]["optimizer"]["learn_rate"]["peak"] *= 4
        if encoder := config["components"]["crf_ner"].get("model", {}).get("tok2vec"):
            encoder.update(projection=32, lstm_width=16, char_filters=32)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_crf.scaffold.assets.use_states", use_states)
        yield


@pytest.fixture(scope="session")
def quickly():
    return quick_recipe


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder("wordpiece", tmp_path_factory.mktemp("tiny"), num_hidden_layers=2)


@pytest.fixture(scope="session")
def train(encoder):
    def train(data=SAMPLE / "dev.conll", **options):
        given = {"lang": "xx", "encoder": encoder} if "base" not in options else {}
        with quick_recipe():
            return api.train(data, **given | {"epochs": 1, "min_steps": 3, "threads": 1} | options)

    return train


@pytest.fixture(scope="session")
def accurate_folder(train, tmp_path_factory):
    """Has `model`, which knows corpus/sample/train.conll fairly well, and `held_out.spacy`."""
    folder = tmp_path_factory.mktemp("accurate")
    nlp = train(SAMPLE / "train.conll", min_steps=60, held_out=folder / "held_out.spacy")
    nlp.to_disk(folder / "model")
    return folder


@pytest.fixture(scope="session")
def accurate(accurate_folder):
    return spacy.load(accurate_folder / "model")
