import numpy as np
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_crf.text.layout import Layout
from spacy_crf.text.questions import find_questions

VOCAB = spacy.blank("xx").vocab
WORD = st.tuples(st.sampled_from("ab."), st.integers(0, 1), st.sampled_from([0.4, 0.85, 1.0]))


def questions(texts, ask_below):
    layout = Layout([Doc(VOCAB, [word for word, *_ in text]) for text in texts], ())
    _, tags, sureness = map(np.array, zip(*(word for text in texts for word in text), strict=True))
    return layout, sureness, find_questions(layout, tags, sureness, ask_below)


@given(st.lists(st.lists(WORD, min_size=1, max_size=25), min_size=1, max_size=3), st.floats(0, 1))
def test_every_doubt_gets_the_answer_for_its_own_word_from_its_own_doc(texts, ask_below):
    layout, sureness, (depths, sources) = questions(texts, ask_below)
    answered = np.flatnonzero(sources >= 0)
    assert (sources[sureness < ask_below] >= 0).all()
    assert set(sources[answered]) == set(np.flatnonzero(depths == 1))
    for same in layout.form_of, layout.doc_of:
        assert (same[sources[answered]] == same[answered]).all()
    alone = [questions([text], ask_below)[2].depths for text in texts]
    assert np.array_equal(np.concatenate(alone), depths)


def test_a_name_is_read_once_with_the_words_near_it_in_its_sentence():
    sure, stop = [("a", 0, 1.0)], [(".", 0, 1.0)]
    text = sure + stop + [("Jan", 1, 1.0)] + sure * 12 + [("Jan", 1, 0.5)]
    _, _, (depths, sources) = questions([text], 0.9)
    assert np.flatnonzero(depths).tolist() == list(range(2, 11))
    assert sources[[2, 15]].tolist() == [2, 2]
