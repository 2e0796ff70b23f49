import pytest
import spacy

from models import SAMPLE
from spacy_crf.data.corpus import read_corpus


@pytest.fixture(scope="session")
def load(trained_path):
    """Load the trained pipeline afresh, with other options for `crf_ner`."""

    def load(**options):
        return spacy.load(trained_path, config={"components": {"crf_ner": options}})

    return load


@pytest.fixture(scope="session")
def articles():
    """Texts, some seen in training and some not, with punctuation as people attach it."""
    nlp = spacy.blank("xx")
    docs = read_corpus(SAMPLE / "train.conll", nlp)[:5] + read_corpus(SAMPLE / "test.conll", nlp)
    return [_attach_punctuation([token.text for token in doc]) for doc in docs]


def _attach_punctuation(words):
    text, quoted = "", False
    for word in words:
        closes = word in ".,:;?!)" or (word == '"' and quoted)
        quoted ^= word == '"'
        opens = word == "(" or (word == '"' and quoted)
        text = (text.rstrip() if closes else text) + word + ("" if opens else " ")
    return text.rstrip()
