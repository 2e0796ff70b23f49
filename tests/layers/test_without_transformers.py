import subprocess
import sys

from models import ROOT

BLOCKED = "import sys; sys.modules.update(transformers=None, tokenizers=None); "


def python(code, *arguments):
    command = [sys.executable, "-c", BLOCKED + code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_fast_model_does_not_import_transformers(trained_path):
    done = python("import spacy; print(spacy.load(sys.argv[1])('Naar Leuven.').ents)", trained_path)
    assert (done.returncode, done.stdout) == (0, "(Leuven,)\n"), done.stderr


def test_a_missing_extra_gets_one_message(tmp_path):
    arguments = "train", ROOT / "configs" / "nl_ner_trf.cfg", "--output", tmp_path / "out"
    done = python("from spacy_crf.cli import main; main()", *arguments, "--resume")
    assert done.returncode == 1
    assert done.stderr.endswith("pip install 'spacy-crf[transformers]'\n")
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())
