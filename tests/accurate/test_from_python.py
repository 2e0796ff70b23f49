"""What the models that `api.train` and `api.cascade` give say of themselves."""

import pytest

from models import SAMPLE
from spacy_crf import api
from spacy_crf.shipping.card import describe_model
from spacy_crf.shipping.credits import encoder_credits


@pytest.fixture(scope="module")
def fast(train):
    return train(SAMPLE / "train.conll", model="fast")


@pytest.mark.parametrize("kind", ["accurate", "fast", "fine-tuned"])
def test_a_model_does_not_tell_where_its_encoder_stood(kind, encoder, request, tmp_path):
    if kind == "fine-tuned":
        nlp = api.train(SAMPLE / "dev.conll", lang="xx", transformer=encoder, epochs=1, min_steps=2)
    else:
        nlp = request.getfixturevalue(kind)
    nlp.to_disk(tmp_path)
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert [file for file in files if b"pytest-" in file.read_bytes()] == []
    (credit,) = encoder_credits(nlp.config)
    assert credit["name"].startswith("Pretrained encoder: ") and "/" not in credit["name"]


def test_a_cascade_does_not_keep_the_fast_models_validation(fast, accurate, tmp_path):
    assert "cross-validation" in describe_model(fast.meta, [], None)["scored_on"]
    fast.to_disk(tmp_path / "fast")
    meta = api.cascade(tmp_path / "fast", accurate, dev=SAMPLE / "dev.conll").meta
    card = describe_model(meta, [], None)
    assert card["scored_on"].startswith("the dev set") and "doubts" in card["description"]
