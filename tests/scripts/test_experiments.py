import json
import runpy
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config

from experiments import runs
from experiments.plan import plan_runs
from experiments.prose import as_prose
from experiments.samples import read_docs, single_sentences
from models import CONFIG, ROOT, SAMPLE, SMALL
from spacy_crf.data.corpus import read_corpus

PLANS = sorted((ROOT / "configs" / "experiments").glob("*.yml"))


def test_prose_attaches_punctuation_and_keeps_the_entities():
    sentences = ["Storm in Gent", '" Ja , " zei Anke ( 31 ) .', 'Nee ! "']
    words = [(word, i == 0) for text in sentences for i, word in enumerate(text.split())]
    tags = ["B-X" if word in ("Gent", "Anke") else "O" for word, _ in words]
    texts, starts = map(list, zip(*words, strict=True))
    prose = as_prose(Doc(spacy.blank("nl").vocab, texts, sent_starts=starts, ents=tags))
    assert prose.text == 'Storm in Gent\n\n"Ja," zei Anke (31). Nee!" '
    assert [entity.text for entity in prose.ents] == ["Gent", "Anke"]


def test_a_sample_is_seeded_and_keeps_sentences_whole():
    docs = read_corpus(SAMPLE / "train.conll", spacy.blank("nl"))

    def sentences(docs):
        return [(s.text, [(e.text, e.label_) for e in s.ents]) for doc in docs for s in doc.sents]

    sample = single_sentences(docs, 25)
    assert len(sample) == len(sentences(sample)) == 25
    assert sentences(sample) == sentences(single_sentences(docs, 25))
    assert all(sentence in sentences(docs) for sentence in sentences(sample))
    assert sentences(single_sentences(docs)) == sentences(docs)


@pytest.mark.parametrize("path", PLANS, ids=lambda path: path.stem)
def test_every_row_is_a_pipeline_of_its_own(path, tmp_path):
    plan, seen = srsly.read_yaml(path), set()
    plan["config"] = ROOT / plan["config"]
    for row in plan["rows"]:
        sample = row.pop("sentences", None)
        config = plan_runs(plan, row, tmp_path)[0].config
        assert load_model_from_config(config, auto_fill=True).pipe_names[-1].endswith("ner")
        seen.add((config.to_str(), sample))
    assert len(seen) == len(plan["rows"])


def test_the_default_config_and_the_dutch_one_differ_only_in_language_and_table():
    default = load_config(ROOT / "components" / "spacy_crf" / "training" / "default.cfg")
    dutch = load_config(CONFIG)
    default["nlp"].update(lang="nl", tokenizer=dutch["nlp"]["tokenizer"])
    ours, theirs = (each["components"]["crf_ner"]["model"]["tok2vec"] for each in (default, dutch))
    ours.update({key: theirs[key] for key in ("@architectures", "name", "table_width", "optional")})
    assert default == dutch


def test_an_experiment_goes_on_where_it_was(sample_overrides, tmp_path, monkeypatch):
    paths = {part: sample_overrides[f"paths.{part}"] for part in ("train", "dev", "vectors")}
    small = {f"components.crf_ner.model.tok2vec.{key}": size for key, size in SMALL.items()}
    small |= {"initialize.after_init.epochs": 1, "initialize.after_init.min_steps": 0}
    row = {"name": "a", "title": "A", "overrides": small, "sentences": 30}
    plan = {"config": str(CONFIG), "paths": paths | {"test": paths["dev"]}, "rows": [row]}
    main = runpy.run_path(str(ROOT / "scripts" / "experiment.py"))["main"]
    monkeypatch.chdir(tmp_path)
    srsly.write_yaml("tiny.yml", plan)

    main(Path("tiny.yml"))
    assert len(read_docs(Path("training/tiny/corpus/30-sentences.spacy"))) == 30
    scores = json.loads(Path("training/tiny/a-0/scores.json").read_text())
    (summary,) = json.loads(Path("metrics/tiny.json").read_text())["rows"]
    assert summary["dev_f1"] == pytest.approx(100 * scores["dev_f1"])
    assert summary["f1_by_seed"] == [pytest.approx(100 * scores["f1"])]

    monkeypatch.setattr(runs, "call", lambda command, log: pytest.fail("trains again"))
    main(Path("tiny.yml"))
    small["training.dropout"] = 0.2
    srsly.write_yaml("tiny.yml", plan)
    with pytest.raises(pytest.fail.Exception, match="trains again"):
        main(Path("tiny.yml"))
