import re
from itertools import chain

import numpy as np
import pytest
import spacy
import transformers
from hypothesis import given
from hypothesis import strategies as st

from models import FACTS, SAMPLE, assert_learnt, confidences, examples_of, fit
from spacy_crf import kernels
from spacy_crf.errors import InputError
from spacy_crf.layers.bridge import Bridge
from spacy_crf.layers.table import SubwordTable, make_table
from spacy_crf.layers.vocabulary import Vocabulary
from spacy_crf.runtime.weights import Linear
from spacy_crf.shipping.credits import encoder_credits
from tiny_encoders import KINDS, write_encoder

WORDS = sorted({*(SAMPLE / "test.conll").read_text("utf-8").split(), "Zwolle-Zuid", "(in)", "bij"})


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    return {kind: write_encoder(kind, tmp_path_factory.mktemp(kind)) for kind in KINDS}


@pytest.fixture(scope="module")
def saved(encoders):
    return make_table(str(encoders["wordpiece"]), None, 8)


def with_or_without_space(piece):
    return st.sampled_from([piece, f" {piece}"])


def cut(saved, word):
    return [n for n in Vocabulary(saved["pieces"].split("\n")).cut([word])[0].tolist() if n >= 0]


@pytest.mark.usefixtures("every_kernel")
@given(
    st.lists(st.text("abé南.", min_size=1, max_size=3).flatmap(with_or_without_space), min_size=1),
    st.lists(st.text("abé南.Ω", min_size=1, max_size=9), min_size=1, max_size=5),
)
def test_any_word_gets_the_longest_subwords_that_fit(pieces, words):
    pieces = ["A", *pieces]
    any_piece = "|".join(map(re.escape, sorted(pieces, key=len, reverse=True)))
    parts = [re.sub("([南.]|[^南.]+)", r" \1", word) for word in words]
    cuts = [[pieces.index(p) for p in re.findall(any_piece, each)] or [-1] for each in parts]
    found, counts = Vocabulary(pieces).cut(words)
    assert (found.tolist(), counts.tolist()) == ([*chain(*cuts)], list(map(len, cuts)))
    whole = [pieces.index(f" {word}") if f" {word}" in pieces else -1 for word in words]
    assert Vocabulary(pieces).find(words).tolist() == whole


def test_words_are_cut_as_berts_own_tokenizer_cuts_them(encoders, saved):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoders["wordpiece"])
    cuts = {word: tokenizer.encode(word, add_special_tokens=False) for word in WORDS}
    known = {word: ids for word, ids in cuts.items() if tokenizer.unk_token_id not in ids}
    plain = {word: ids for word, ids in known.items() if word.isalnum()}
    assert len(plain) > 100 and {word: cut(saved, word) for word in plain} == plain


@pytest.mark.parametrize("kind", KINDS)
def test_the_subwords_of_any_tokenizer_spell_the_word(encoders, kind):
    made = make_table(str(encoders[kind]), None, 8)
    pieces = made["pieces"].split("\n")
    for word in "Zwolle", "woonbijt", "Zwolle-in":
        assert "".join(pieces[number] for number in cut(made, word)).replace(" ", "") == word
    assert cut(made, "Ωμ") == []


def test_the_rows_keep_the_angles_between_the_embeddings(encoders):
    made = make_table(str(folder := encoders["wordpiece"]), None, 10_000)
    ours = np.frombuffer(made["rows"], np.int8).reshape(-1, made["width"]).astype(float)
    theirs = transformers.AutoModel.from_pretrained(folder).get_input_embeddings().weight.detach()

    def unit(rows):
        return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)

    theirs = unit(theirs.numpy()[: len(ours)])
    ours, theirs = unit(ours), unit(theirs - theirs.mean(axis=0))
    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=0.03)


@pytest.mark.usefixtures("every_kernel")
@given(st.lists(st.text("Zwolle-inbjΩ.南", min_size=1, max_size=60), min_size=1, max_size=6))
def test_a_word_is_its_first_mean_and_last_subword_whatever_it_is_looked_up_with(saved, forms):
    table, rows = SubwordTable(saved), np.frombuffer(saved["rows"], np.int8).reshape(-1, 8)
    found, flags = table.look_up(forms)
    for at, form in enumerate(forms):
        own = rows[cut(saved, form)].astype(float) if cut(saved, form) else np.zeros((1, 8))
        slots = np.array([own[0], own.mean(axis=0), own[-1]])
        slots = (slots - slots.mean(1, keepdims=True)) / np.sqrt(slots.var(1, keepdims=True) + 1e-5)
        np.testing.assert_allclose(found[at], slots.ravel(), atol=1e-4)
        np.testing.assert_allclose(flags[:, at], table.look_up([form])[1][:, 0])


def test_a_model_needs_no_encoder_once_trained_and_tags_as_in_torch(
    encoders, tmp_path, monkeypatch
):
    nlp, sizes = spacy.blank("xx"), {"table_width": 8, "projection": 32, "lstm_width": 16}
    table = {"@architectures": "spacy_crf.TableEncoder.v1", "name": str(encoders["wordpiece"])}
    model = {"@architectures": "spacy_crf.CRF.v1", "tok2vec": table | sizes}
    nlp.add_pipe("crf_ner", config={"model": model})
    fit(nlp, examples_of(nlp))
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.crf_ner.model.tok2vec.name": "gone"})
    assert_learnt(loaded, examples_of(loaded))
    text = FACTS[0].translate(dict.fromkeys(b"[]"))
    found = confidences(loaded(text))
    monkeypatch.setattr(Bridge, "predicts_in_torch", True)
    assert found and found == pytest.approx(confidences(loaded(text)), abs=2e-3)


@pytest.mark.usefixtures("every_kernel")
@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 14), st.sampled_from([1e-9, 1, 1e9]))
def test_rounded_products_are_near_and_the_same_in_any_batch(depth, width, n_rows, size):
    random = np.random.default_rng(depth)
    matrix, rows = (size * random.normal(size=(n, depth)).astype("f") for n in (width, n_rows))
    rows[0], rows[-1] = 0, matrix[0]  # the smallest sum, and the largest
    bias = size**2 * random.normal(size=width).astype("f")
    layer = Linear({"a.weight": matrix, "a.bias": bias}, "a", depth, width, may_round=True)
    found = layer(rows)
    np.testing.assert_allclose(found, rows @ matrix.T + bias, atol=3e-4 * depth * size**2)
    if kernels.level:
        assert np.array_equal(found[-1:], layer(rows[-1:]))


def test_only_an_optional_table_is_done_without_and_then_it_is_not_credited(caplog):
    def initialized(**settings):
        nlp, table = spacy.blank("xx"), {"@architectures": "spacy_crf.TableEncoder.v1"}
        model = {"@architectures": "spacy_crf.CRF.v1", "tok2vec": table | settings}
        nlp.add_pipe("crf_ner", config={"model": model})
        nlp.initialize(lambda: examples_of(nlp))
        return nlp

    with pytest.raises(InputError, match="could not be downloaded"):
        initialized()
    assert encoder_credits(initialized(optional=True).config) == []
    assert "the model has no table" in caplog.text
