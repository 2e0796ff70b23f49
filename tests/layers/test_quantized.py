"""The transformer in 8 bits, held to torch's own forward pass."""

from importlib.util import find_spec

import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import Doc

from models import blank_tagger, examples_of
from spacy_crf.errors import InputError
from spacy_crf.text.layout import Layout
from spacy_crf.training.quantize import quantize_encoders
from support import require
from tiny_encoders import encoder_config, write_encoder

require(find_spec("onnxruntime") and find_spec("onnx"), "the onnx extra")

WORDS = ("Anke de Wit woont in onwaarschijnlijk Zwolle . " * 8).split()


def pipeline(folder, architecture, **settings):
    write_encoder("sentencepiece", folder, architecture, num_hidden_layers=3, **settings)
    model = {"@architectures": "spacy_crf.CRF.v1", "tok2vec": encoder_config(folder)}
    nlp = blank_tagger(model=model)
    nlp.initialize(lambda: examples_of(nlp))
    return nlp, nlp.get_pipe("crf_ner").model.get_ref("tok2vec")


def error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact - exact.mean(axis=0))


@pytest.mark.parametrize("kind", ["bert", "camembert", "distilbert", "electra", "xlm-roberta"])
def test_it_gives_torchs_states_and_keeps_them_when_saved(tmp_path, kind):
    nlp, encoder = pipeline(tmp_path, kind, **{"embedding_size": 32} if kind == "electra" else {})
    docs = [Doc(nlp.vocab, WORDS), Doc(nlp.vocab, []), Doc(nlp.vocab, ["in"])]
    exact = np.concatenate(encoder.predict(docs))
    quantize_encoders(nlp)
    found = np.concatenate(encoder.predict(docs))
    assert 0 < error(found, exact) < 0.08
    again = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    alone = [again.get_pipe("crf_ner").model.get_ref("tok2vec").predict([doc])[0] for doc in docs]
    assert np.array_equal(np.concatenate(alone), found)


def test_an_outlying_channel_leaves_the_others_their_precision(tmp_path):
    nlp, encoder = pipeline(tmp_path, "bert")
    with torch.no_grad():
        for layer in encoder.shims[0].module.network.encoder.layer:
            layer.attention.output.LayerNorm.bias[0] = 300
            layer.intermediate.dense.weight[:, 0] /= 300
            layer.output.dense.bias[0] = -300
    (exact,) = encoder.predict([Doc(nlp.vocab, WORDS)])
    quantize_encoders(nlp)
    assert error(encoder.predict([Doc(nlp.vocab, WORDS)])[0], exact) < 0.08


def test_context_is_attended_to_one_layer_beyond_its_depth(tmp_path):
    nlp, encoder = pipeline(tmp_path, "bert")
    network, docs = (
        encoder.shims[0].module.network,
        [Doc(nlp.vocab, ["woont", "in", "Zwolle", "bij"])],
    )
    excerpt = Layout(docs, ()).excerpt(np.array([1 / 3, 1 / 3, 1, 0]))
    ids = encoder.shims[0].inputs(encoder, docs, excerpt)[0].ids
    with torch.no_grad():
        first, second, third = network.encoder.layer
        states = second(first(network.embeddings(torch.tensor([[0, *ids, 2]]))))
        exact, whole = third(states[:, [0, 3, 4]])[0, 1].numpy(), third(states)[0, 3].numpy()
    quantize_encoders(nlp)
    (found,) = encoder.shims[0].predict_words(encoder, docs, excerpt)
    assert 3 * np.linalg.norm(found - exact) < np.linalg.norm(found - whole)


def test_another_architecture_and_training_are_refused(tmp_path):
    with pytest.raises(InputError, match="deberta encoder is not built as BERT"):
        quantize_encoders(pipeline(tmp_path / "a", "deberta")[0])
    nlp, _ = pipeline(tmp_path / "b", "bert")
    quantize_encoders(nlp)
    examples = examples_of(nlp)
    for attempt in lambda: nlp.update(examples), lambda: nlp.initialize(lambda: examples):
        with pytest.raises(InputError, match="cannot learn"):
            attempt()
    with pytest.raises(InputError, match="nothing to quantize"):
        quantize_encoders(nlp)
