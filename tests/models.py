"""Small models, trained in this process on corpus/sample with the Dutch config."""

import io
from pathlib import Path

import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import fix_random_seed, load_config
from thinc.api import Adam

from spacy_crf.data.corpus import read_corpus, write_docbin
from spacy_crf.data.vectors import load_vectors
from spacy_crf.training.corpus import make_example

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "corpus" / "sample"
CONFIG = ROOT / "configs" / "nl_ner.cfg"
SMALL = {"word_width": 16, "char_width": 8, "char_filters": 16, "projection": 32, "lstm_width": 16}
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": False,
}
FACTS = [
    "[PER Anke de Wit] woont in [LOC Leuven] .",
    "In [LOC Den Haag] werkt [PER Bram] bij [ORG Steenhof] .",
    "Het regent al de hele dag .",
    "Gisteren belde [PER Bram] [PER Anke] op .",
]


def with_vectors(nlp):
    load_vectors(nlp, SAMPLE / "vectors.vec")
    return nlp


def write_sample(folder):
    """Convert the sample, and give the overrides that train a small model on it."""
    nlp = with_vectors(spacy.blank("nl"))
    nlp.to_disk(folder / "vectors")
    overrides = {f"components.crf_ner.model.tok2vec.{key}": size for key, size in SMALL.items()}
    for part in "train", "dev":
        write_docbin(read_corpus(SAMPLE / f"{part}.conll", nlp), folder / f"{part}.spacy")
        overrides[f"paths.{part}"] = str(folder / f"{part}.spacy")
    return overrides | {
        "paths.vectors": str(folder / "vectors"),
        "training.dropout": 0.1,
        "training.batcher.size": 300,
        "training.optimizer.learn_rate.peak": 0.02,
        "training.logger.progress_bar": None,
        "initialize.after_init.epochs": 2,
        "initialize.after_init.min_steps": 0,
    }


def run_training(overrides, output=None, config=None):
    """What `spacy train` does."""
    text = (config or load_config(CONFIG)).to_str(interpolate=False)
    nlp = init_nlp(spacy.util.load_config_from_str(text, overrides=overrides))
    if output is not None:
        output.mkdir(exist_ok=True)
    return train(nlp, output, stdout=io.StringIO(), stderr=io.StringIO())[0]


def gold_doc(vocab, marked):
    """`[PER Anke de Wit] ?woont ergens`: an entity, a word whose tag is unknown, and an O."""
    words, tags, label = [], [], None
    for piece in marked.split():
        if piece.startswith("["):
            label = f"B-{piece[1:]}"
            continue
        words.append(piece.removeprefix("?").removesuffix("]"))
        tags.append(label or ("" if piece.startswith("?") else "O"))
        label = None if not label or piece.endswith("]") else f"I-{label[2:]}"
    return spacy.tokens.Doc(vocab, words, ents=tags)


def examples_of(nlp, marked=FACTS):
    return [make_example(gold_doc(nlp.vocab, sentence)) for sentence in marked]


def model_config(head="CRF", **encoder):
    tok2vec = {"@architectures": "spacy_crf.BiLSTMEncoder.v1"} | SMALL | encoder
    return {"@architectures": f"spacy_crf.{head}.v1", "tok2vec": tok2vec}


def blank_tagger(**config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("crf_ner", config={"model": model_config()} | config)
    return nlp


def fit(nlp, examples, *, steps=40, initialize=True, rate=0.02):
    """A hand-written training loop. Gives the loss of each step."""
    fix_random_seed(0)
    if initialize:
        nlp.initialize(lambda: examples)
    optimizer = Adam(rate)
    return [nlp.update(examples, sgd=optimizer)["crf_ner"] for _ in range(steps)]


def entities(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def offsets(doc):
    return [(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents]


def confidences(doc):
    return [ent._.confidence for ent in doc.ents]


def assert_learnt(nlp, examples):
    found = [entities(nlp(example.predicted.copy())) for example in examples]
    expected = [entities(example.reference) for example in examples]
    assert found == expected, found
