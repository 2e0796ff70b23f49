"""What earlier components have set."""

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from models import blank_tagger, confidences, entities, examples_of, fit, model_config

TEXT = "Dat maakte schepen Anke de Wit maandag bekend in Leuven."
FOUND = [("Anke de Wit", "PER"), ("Leuven", "LOC")]


def with_ruler(nlp, *patterns):
    nlp.add_pipe("entity_ruler", first=True).add_patterns(list(patterns))
    return nlp


def test_a_preset_entity_is_kept_and_others_are_still_found(load):
    nlp = with_ruler(load(), {"label": "THING", "pattern": "rode fiets", "id": "bike"})
    doc = nlp("De rode fiets staat in Utrecht")
    assert entities(doc) == [("rode fiets", "THING"), ("Utrecht", "LOC")]
    assert (doc.ents[0].id_, doc.ents[0]._.confidence) == ("bike", 1)
    assert "THING" not in nlp.get_pipe("crf_ner").labels


def test_a_ruler_that_matches_nothing_changes_nothing(load):
    assert entities(with_ruler(load(), {"label": "X", "pattern": "fiets"})(TEXT)) == FOUND


def test_a_preset_binds_the_decoder_and_is_not_patched_in_afterwards(load):
    nlp = with_ruler(load(spans_key="likely", threshold=0.001), {"label": "ORG", "pattern": "Wit"})
    doc = nlp(TEXT)
    covering = [span for span in doc.spans["likely"] if "Wit" in span.text]
    assert [(span.text, span.label_, span._.confidence) for span in covering] == [("Wit", "ORG", 1)]
    assert any(span.text == "Anke" for span in doc.spans["likely"])


def test_blocked_tokens_stay_out_of_entities(trained):
    doc = trained.make_doc(TEXT)
    doc.set_ents([], blocked=[doc[3:6]], default="unmodified")
    assert entities(trained(doc)) == FOUND[1:]


def test_overwrite_drops_presets_blocks_and_their_ids(load, trained):
    doc = trained.make_doc(TEXT)
    preset = Span(doc, 8, 10, "X", kb_id="Q1", span_id="rule")
    doc.set_ents([preset], blocked=[doc[3:4]], default="unmodified")
    doc = load(overwrite=True)(doc)
    assert entities(doc) == FOUND
    assert confidences(doc) == pytest.approx(confidences(trained(TEXT)))
    assert {(token.ent_id_, token.ent_kb_id_) for token in doc} == {("", "")}


def test_tagging_twice_changes_nothing(load):
    nlp = load(spans_key="likely")
    once, twice = nlp(TEXT), nlp(nlp(TEXT))
    assert (entities(twice), confidences(twice)) == (entities(once), confidences(once))


def test_earlier_sentence_starts_are_used(trained):
    doc = trained.make_doc(TEXT)
    doc[5].is_sent_start = True
    doc = trained.get_pipe("crf_ner")(doc)
    assert doc.ents and not any(ent.start < 5 < ent.end for ent in doc.ents)


@pytest.fixture(scope="module", params=["CRF BIOES", "CRF BIO", "Softmax BIOES", "Softmax BIO"])
def eager(request):
    """A model that takes every word for part of a name, so that it pushes at every constraint."""
    head, scheme = request.param.split()
    nlp = blank_tagger(model=model_config(head), scheme=scheme)
    fit(nlp, examples_of(nlp, ["[PER a b a b]", "[PER b a]", "[PER a]", "[PER b]"]), steps=8)
    return nlp


WORDS = st.sampled_from(["a", "b", "a", "b", ".", "a-", "\n", "\n\n", "😀"])
STRETCHES = st.tuples(
    st.lists(WORDS, min_size=1, max_size=3), st.sampled_from([None, None, "PER", "OTHER", ""])
)


@settings(max_examples=40)
@given(st.lists(st.lists(STRETCHES, max_size=5), min_size=1, max_size=3))
def test_any_presets_survive_and_no_block_is_crossed(eager, batch):
    docs = []
    for stretches in batch:
        doc, start = Doc(eager.vocab, [word for words, _ in stretches for word in words]), 0
        for words, label in stretches:
            span, start = doc[start : start + len(words)], start + len(words)
            if label:
                doc.set_ents([Span(doc, span.start, start, label)], default="unmodified")
            elif label == "":
                doc.set_ents([], blocked=[span], default="unmodified")
        docs.append(doc)
    before = [doc.copy() for doc in docs]
    for doc, old in zip(eager.pipe(docs), before, strict=True):
        bounds = {(ent.start, ent.end, ent.label_) for ent in doc.ents}
        assert bounds >= {(ent.start, ent.end, ent.label_) for ent in old.ents}
        assert all(doc[token.i].ent_type == token.ent_type for token in old if token.ent_iob)
        assert all(0 <= confidence <= 1 for confidence in confidences(doc))


def test_sourced_into_a_pipeline_with_the_same_vectors(load, sample_overrides):
    host = spacy.load(sample_overrides["paths.vectors"])
    host.add_pipe("sentencizer")
    host.add_pipe("crf_ner", name="ner", source=load())
    reloaded = spacy.util.load_model_from_config(host.config).from_bytes(host.to_bytes())
    assert entities(host(TEXT)) == entities(reloaded(TEXT)) == FOUND


@pytest.mark.filterwarnings("ignore:.*W113")
@pytest.mark.parametrize("change", ["none", "values", "keys"])
def test_wrong_vectors_are_refused(load, sample_overrides, change):
    host = spacy.blank("xx") if change == "none" else spacy.load(sample_overrides["paths.vectors"])
    vectors = host.vocab.vectors
    if change == "values":
        vectors.data *= -1
    elif change == "keys":
        vectors.key2row = {key + 1: row for key, row in vectors.key2row.items()}
    source = load()
    source(TEXT)  # what it has cached must not hide the change
    host.add_pipe("crf_ner", source=source)
    with pytest.raises(ValueError, match="Wrong vectors.*894 keys"):
        host(TEXT)
