import pytest
import spacy

from spacy_crf import api
from spacy_crf.data.corpus import read_corpus
from spacy_crf.errors import InputError

WORDS = [
    ("cs", "cp1250", "Dvořák"),
    ("hr", "cp1250", "Ivić"),
    ("pl", "cp1250", "Łódź"),
    ("ru", "cp1251", "Иван"),
    ("el", "cp1253", "Αθήνα"),
    ("tr", "cp1254", "Beşiktaş"),
    ("ja", "shift_jis", "田中"),
    ("zh", "gbk", "南京"),
    ("nl", "cp1252", "België"),
    ("es", "latin-1", "España"),
    ("fr", "cp1252", "à"),
    ("nl", "utf-16", "Dvořák"),
    ("ru", "utf-8-sig", "België"),
]


def read(path, lang, **options):
    nlp = spacy.blank("xx")
    nlp.lang = lang  # some languages' own tokenizers are not installed
    return read_corpus(path, nlp, **options)[-1][-1].text


@pytest.mark.parametrize(("lang", "encoding", "word"), WORDS)
@pytest.mark.parametrize("rows_before", [0, 250_000])
def test_a_file_is_read_rightly_or_with_no_language_refused(
    tmp_path, lang, encoding, word, rows_before
):
    (path := tmp_path / "a.conll").write_bytes(
        ("\n" * rows_before + f"{word} B-X\n").encode(encoding)
    )
    assert read(path, lang) == word
    try:
        assert read(path, "xx") == word
    except InputError as error:
        assert "--encoding" in error.cause and error.line == rows_before + 1
    assert read(path, "xx", encoding=encoding) == word


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Иван живёт в Москве и работает в банке"),
        ("shift_jis", "田中さんは 東京に住んでいる"),
    ],
)
def test_enough_of_another_script_needs_no_language(tmp_path, encoding, text):
    (path := tmp_path / "a.jsonl").write_bytes(
        f'{{"text": "{text}", "spans": []}}'.encode(encoding)
    )
    assert [api.convert(path, lang=lang)[0].text for lang in ("xx", "nl")] == [text] * 2


@pytest.mark.parametrize("lang", ["nl", "ru", "zh", "xx"])
def test_utf_8_with_a_bad_byte_is_refused(tmp_path, lang):
    (path := tmp_path / "a.conll").write_bytes("België B-X\nZoë B-X\n".encode() + b"x\xff O\n")
    with pytest.raises(InputError, match="line 3: is not utf-8"):
        read(path, lang)


def test_raw_text_is_read_in_the_code_page_of_the_models_language(tmp_path, capsys):
    spacy.blank("cs").to_disk(tmp_path / "model")
    (tmp_path / "a.txt").write_bytes("Dvořák".encode("cp1250"))
    api.tag(tmp_path / "model", tmp_path / "a.txt", text_field="body")
    assert '"text": "Dvořák"' in capsys.readouterr().out
