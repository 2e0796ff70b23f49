from itertools import count

import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_crf.confidence import set_confidence


@pytest.fixture
def columns(tmp_path):
    """Write sentences, each a tuple of spaced columns of tags. A bare string is a line."""
    numbers = count()

    def write(*sentences, words=None):
        spellings = iter(words.split()) if words else (f"w{i}" for i in count())
        lines = []
        for sentence in sentences:
            if isinstance(sentence, str):
                lines.append(sentence)
            else:
                rows = zip(*(column.split() for column in sentence), strict=True)
                lines += [*(" ".join([next(spellings), *row]) for row in rows), ""]
        path = tmp_path / f"{next(numbers)}.txt"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def doc():
    """Make a Doc from words and (start, end, label) or (start, end, label, confidence)."""
    vocab = spacy.blank("xx").vocab

    def make(words, *entities, **options):
        made = Doc(vocab, words.split() if isinstance(words, str) else words, **options)
        made.ents = [Span(made, *entity[:3]) for entity in entities]
        for span, entity in zip(made.ents, entities, strict=True):
            if len(entity) > 3:
                set_confidence(span, entity[3])
        return made

    return make
