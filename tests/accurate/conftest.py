import pytest
import spacy

from models import SAMPLE
from spacy_crf import api
from tiny_encoders import write_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder("wordpiece", tmp_path_factory.mktemp("tiny"), num_hidden_layers=2)


@pytest.fixture(scope="session")
def train(encoder):
    def train(data=SAMPLE / "dev.conll", **options):
        given = {"lang": "nl", "encoder": encoder} if "base" not in options else {}
        return api.train(data, **given | {"epochs": 1, "min_steps": 3, "threads": 1} | options)

    return train


@pytest.fixture(scope="session")
def accurate_folder(train, tmp_path_factory):
    """Has `model`, which knows corpus/sample/train.conll fairly well, and `held_out.spacy`."""
    folder = tmp_path_factory.mktemp("accurate")
    nlp = train(SAMPLE / "train.conll", min_steps=40, held_out=folder / "held_out.spacy")
    nlp.to_disk(folder / "model")
    return folder


@pytest.fixture(scope="session")
def accurate(accurate_folder):
    return spacy.load(accurate_folder / "model")
