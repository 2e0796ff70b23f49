"""`spacy_crf.add_to`."""

import pickle
import re
import zipfile

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc, Span
from spacy.training import Example

import nested_models
from models import ROOT
from spacy_crf import add_to
from spacy_crf.entities import entities_of
from spacy_crf.errors import InputError

TEXT = "Gisteren reisde Anke de Wit naar Leuven."
OURS = [("Anke de Wit", "PER"), ("Leuven", "LOC")]
THEIRS = [("Gisteren", "DATE"), ("Anke", "PERSON")]
ANNOTATION = ["ORTH", "TAG", "LEMMA", "HEAD", "DEP", "SENT_START"]


def named(spans):
    return [(span.text, span.label_) for span in spans]


def exactly(doc):
    return [(*e._.exact_offsets, e.label_, round(e._.confidence, 3)) for e in entities_of(doc)]


@pytest.fixture(scope="module")
def host_path(tmp_path_factory):
    """Of another language and with other vectors, and it knows TEXT by heart."""
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("Leuven", np.arange(4, dtype="float32"))
    small = {"model": {"tok2vec": {"width": 16, "depth": 1, "embed_size": 50}}}
    nlp.add_pipe("parser", config=small | {"min_action_freq": 1})
    nlp.add_pipe("trainable_lemmatizer", config={"min_tree_freq": 1})
    nlp.add_pipe("ner", config=small)
    nlp.add_pipe("attribute_ruler")
    gold = {
        "entities": [(0, 8, "DATE"), (16, 20, "PERSON")],
        "lemmas": TEXT.replace("reisde", "reizen").replace(".", " .").split(),
        "heads": [1] * 8,
        "deps": ["dep", "ROOT", *["dep"] * 6],
    }
    examples = [Example.from_dict(nlp.make_doc(TEXT), gold)]
    spacy.util.fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    nlp.get_pipe("attribute_ruler").add([[{"ORTH": "naar"}]], {"TAG": "VZ"})
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    nlp.meta |= {"license": "Theirs", "performance": {"ents_f": 0.5, "dep_uas": 0.5}}
    nlp.to_disk(folder := tmp_path_factory.mktemp("host"))
    return folder


@pytest.fixture
def host(host_path):
    return spacy.load(host_path)


@pytest.mark.parametrize(
    ("ner", "ents"), [("replace", OURS), ("merge", [THEIRS[0], *OURS]), ("keep", THEIRS)]
)
def test_only_the_entities_change(host, trained, ner, ents):
    before = host(TEXT)
    assert named(before.ents) == THEIRS
    after = add_to(host, trained, ner=ner)(TEXT)
    assert (named(after.ents), named(after.spans["crf"])) == (ents, OURS)
    assert after.has_annotation("ENT_IOB", require_complete=True)
    assert [e._.confidence is None for e in after.ents] == [each in THEIRS for each in ents]
    assert (after.to_array(ANNOTATION) == before.to_array(ANNOTATION)).all()
    assert after[6].vector.tolist() == [0, 1, 2, 3]
    assert host.pipe_names[-2:] == ["crf", "attribute_ruler"]
    assert ("ner" in host.pipe_names, "ents_f" in host.meta["performance"]) == (
        ner != "replace",
        ner == "keep",
    )


def test_it_finds_what_the_model_finds_alone_however_it_is_stored(
    host, trained, articles, tmp_path
):
    texts = [*articles, f"<p>{TEXT}</p>", "", " "]
    expected = list(map(exactly, trained.pipe(texts)))
    add_to(host, trained).to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(host.config).from_bytes(host.to_bytes())
    for nlp in host, spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(host)):
        assert list(map(exactly, nlp.pipe(texts, batch_size=3))) == expected
    assert "<p>" in trained.vocab.strings
    assert "<p>" not in srsly.read_json(tmp_path / "crf/vocab/strings.json")


def test_rules_and_blocks_of_earlier_components_stay(trained):
    nlp = add_to(spacy.blank("xx"), trained)
    doc = nlp.make_doc(TEXT)
    doc.set_ents([Span(doc, 4, 6, "RULE")], blocked=[doc[6:7]], default="outside")
    assert named(nlp(doc).ents) == [("Wit naar", "RULE")]
    assert named(doc.spans["crf"]) == OURS


def test_tokens_that_are_too_wide_are_kept(trained):
    nlp = add_to(spacy.blank("xx"), trained)
    doc = nlp(Doc(nlp.vocab, TEXT.split()))
    start, end = doc.ents[1]._.exact_offsets
    assert (doc.ents[1].text, doc.text[start:end]) == ("Leuven.", "Leuven")
    with pytest.warns(UserWarning, match="several entities in one token"):
        assert named(nlp(Doc(nlp.vocab, [TEXT], [False])).ents) == [(TEXT, "PER")]


def test_a_nested_model_keeps_its_inner_entities(host):
    nested = nested_models.trained()
    doc = add_to(host, nested)(nested_models.BANK)
    assert exactly(doc) == exactly(nested(nested_models.BANK))
    assert (len(doc.ents), len(entities_of(doc))) == (1, 2)


def test_a_memory_zone_and_the_length_limit_are_the_hosts(load):
    nlp = add_to(spacy.blank("xx"), model := load())
    model.max_length, known = 5, len(model.vocab.strings)
    with nlp.memory_zone():
        assert len(nlp(f"{TEXT} Nooitgezien").ents) >= 2
    assert "Nooitgezien" not in model.vocab.strings and len(model.vocab.strings) == known


def test_a_refusal_leaves_the_pipeline_as_it_was(host, trained):
    names = host.pipe_names
    for model, options, cause in [
        ("nl_nothing", {}, "not an installed"),
        (spacy.blank("xx"), {}, "finds no entities"),
        (host, {}, "itself"),
        (trained, {"ner": "beside"}, "replace, merge, keep"),
        (trained, {"name": "parser"}, "another `name`"),
    ]:
        with pytest.raises(InputError, match=cause):
            add_to(host, model, **options)
        assert host.pipe_names == names
    with pytest.raises(InputError, match="spacy.load"):
        add_to("en_core_web_md", trained)
    add_to(add_to(host, trained, name="ner"), trained, name="second")
    assert host.pipe_names[-3:-1] == ["ner", "second"] and named(host(TEXT).ents) == OURS


def test_the_manuals_example_packages_a_pipeline_that_works_as_before(
    host, load, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (model := load()).meta |= {"license": "Ours", "sources": [{"name": "A corpus"}]}
    page = (ROOT / "docs/guides/your-pipeline.md").read_text(encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr("spacy_crf.pipeline.adding.load", lambda name: model)
        code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
        exec(code.replace('spacy.load("nl_core_news_md")', "host"), {"host": host})
    assert "Leuven LOC" in capsys.readouterr().out
    zipfile.ZipFile(next(tmp_path.glob("packages/en_*.whl"))).extractall("wheel")
    packaged = spacy.load(next(tmp_path.glob("wheel/*/*/config.cfg")).parent)
    doc = packaged(TEXT)
    assert (named(doc.ents), doc[1].lemma_, doc[5].tag_) == (OURS, "reizen", "VZ")
    terms = [source.get("license") or source["name"] for source in packaged.meta["sources"]]
    assert terms[:3] == ["Theirs", "Ours", "A corpus"]
    assert packaged.meta["performance"] == {"dep_uas": 0.5}
