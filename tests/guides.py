"""Runs the commands of a page in docs as written, with short training."""

import re
import shlex
import subprocess
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest
from spacy.cli import app as spacy_app
from spacy.util import load_config
from typer.testing import CliRunner

from models import ROOT, SMALL
from spacy_crf.cli import app
from spacy_crf.shell import unquoted

SHORT = ["--vars.epochs", "1", "--vars.min_steps", "60"]
SMALL_MODELS = True


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def invoke(program, arguments):
    result = CliRunner().invoke(program, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def smaller(config):
    """Overrides with which a model learns in few steps, and a new fast one is small."""
    is_student = "batcher" in config["training"]["batcher"]
    batcher = "training.batcher.batcher" if is_student else "training.batcher"
    overrides = {f"{batcher}.size": 200, f"{batcher}.run_length": 50}
    name = config["nlp"]["pipeline"][-1]
    component = config["components"][name]
    if "source" in component:
        overrides["training.optimizer.learn_rate.peak"] = 0.01
    elif "word_width" in component["model"]["tok2vec"]:
        overrides |= {f"components.{name}.model.tok2vec.{key}": size for key, size in SMALL.items()}
        overrides |= {"training.dropout": 0.1, "training.optimizer.learn_rate.peak": 0.03}
    return [f"--{key}={value}" for key, value in overrides.items()]


def run(words, variables=()):
    """Our own commands run in this process, which saves an import of torch for each."""
    match words:
        case [_, "-m", "spacy_crf", "train", *arguments] if SMALL_MODELS:
            invoke(app, ["train", *arguments, *smaller(load_config(arguments[0]))])
        case ["spacy-crf", *arguments] | [_, "-m", "spacy_crf", *arguments]:
            invoke(app, arguments)
        case ["python", "-m", "spacy", *arguments]:
            invoke(spacy_app, [*arguments, *SHORT, *variables])
        case ["python", script, *arguments] if script.endswith(".py"):
            subprocess.run([sys.executable, script, *arguments], check=True)
        case ["pip", "install", pattern]:
            offline = ["--no-index", "--no-deps", "--no-compile", "--target", "installed"]
            pip = [sys.executable, "-m", "pip", "install", "-q", *offline]
            subprocess.run([*pip, *Path().glob(pattern)], check=True)
        case _:
            pytest.fail(f"unknown command {words}")


def run_step(words, capture):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_crf.shell.WINDOWS", True)
        run([unquoted(word) for word in words])


def run_lines(lines, folder, variables=()):
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        # Split as on Windows. test_sample_workflow.py runs its steps as this system does.
        patch.setattr("weasel.util.commands.is_windows", True)
        patch.setattr("weasel.cli.run.run_command", run_step)
        for line in lines:
            run(shlex.split(line), variables)


def card(project):
    (path,) = (project / "packages").glob("[a-z][a-z]_*.whl")
    with zipfile.ZipFile(path) as wheel:
        return wheel.read(next(n for n in wheel.namelist() if n.endswith("README.md"))).decode()
