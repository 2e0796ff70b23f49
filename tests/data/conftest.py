import pytest
import spacy

from spacy_crf.data.corpus import read_corpus, write_docbin


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read a file's contents as a corpus, and pass the Docs through a DocBin."""
    folder = tmp_path_factory.mktemp("corpus")
    nlp = spacy.blank("nl")

    def read(contents, name="data.conll", **options):
        path = folder / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        write_docbin(read_corpus(path, nlp, **options), folder / "out.spacy")
        return read_corpus(folder / "out.spacy", nlp)

    return read
