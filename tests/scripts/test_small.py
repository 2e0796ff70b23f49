import random

from downloads.fetch import CATALOG
from experiments.small_corpora import SmallCorpus, small_corpora
from spacy_crf import api


def test_a_set_is_the_seeded_sample_of_its_file_in_order(tmp_path):
    corpus = SmallCorpus("own", "xx", "", {"train": ("a.iob2", 5)}, columns=(1, 2))
    rows = (f"# text = W{n} #\n1\tW{n}\tB-PER\t-\n2\t#\tO\t-\n\n" for n in range(30))
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "a.iob2").write_text("".join(rows))
    (doc,) = api.convert(corpus.cut(tmp_path, "train", tmp_path / "train.conll"))
    drawn = sorted(random.Random(0).sample(range(30), 5))
    assert doc.text.split() == [word for n in drawn for word in (f"W{n}", "#")]


def test_every_file_and_table_that_is_named_can_be_fetched():
    listed = CATALOG.read_text(encoding="utf-8")
    for corpus in small_corpora().values():
        names = corpus.asset or corpus.name, corpus.vectors, *(f for f, _ in corpus.sets.values())
        assert [name for name in names if f"{name}:" not in listed] == []
