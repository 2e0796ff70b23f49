"""xdist's controller reads this file too, so spaCy and torch are imported only where needed."""

import gc
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from interpreters import NO_PRESIDIO_PLUGIN, NO_TORCH, put_first

# Before Hugging Face's client is imported. With no encoder to be had, `auto` trains the fast model.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=f"{__file__}.no-cache")
# Before torch is. Threads that wait for each other make tiny models many times slower.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
put_first(NO_PRESIDIO_PLUGIN, pytest.MonkeyPatch())

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")

TESTS = Path(__file__).resolve().parent
MOST_WORKERS = 4  # each one imports torch and holds its own models
# These start first, so that no core is left with a long file at the end.
SLOWEST = [
    "test_sample_workflow.py",
    "shipping/projects/test_guide.py",
    "accurate/test_training.py",
    "tasks/distill/test_guide.py",
    "accurate/test_projects.py",
    "accurate/test_teaching.py",
    "training/test_train.py",
    "pipeline/test_cascade.py",
    "scripts/test_experiments.py",
    "bulk/test_on_cores.py",
    "bulk/test_on_ray.py",  # not sooner: Ray's workers give way to CI's mypy
]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Tests that are picked by path or by name run in this process, where a debugger works."""
    is_whole = [Path(name).resolve() for name in config.args] == [TESTS]
    return min(os.cpu_count(), MOST_WORKERS) if is_whole and not config.option.keyword else 0


def pytest_collection_modifyitems(items):
    ranks = {TESTS / name: rank for rank, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: ranks.get(item.path, len(ranks)))


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks all that torch and transformers have defined


@pytest.fixture(scope="session", autouse=True)
def few_special_cases():
    """spaCy takes over a second to load a Dutch pipeline, for its 4,670 abbreviations.

    New interpreters have them all, as in test_sample_workflow.py.
    """
    from spacy.util import get_lang_class

    with pytest.MonkeyPatch.context() as patch:
        for defaults in (get_lang_class(lang).Defaults for lang in ("nl", "da")):
            cases = defaults.tokenizer_exceptions
            patch.setattr(
                defaults, "tokenizer_exceptions", {c: cases[c] for c in cases if len(c) < 3}
            )
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the folder that `make` has filled, in this worker of xdist or in another."""
    root = tmp_path_factory.getbasetemp()
    shared = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def made_once(name, make):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
                done.touch()
        return folder

    return made_once


@pytest.fixture(scope="session", autouse=True)
def one_build_of_each_library_wheel(made_once):
    """shipping/wheels/test_package.py holds that a second build gives the same bytes."""
    from spacy_crf.shipping.wheels.library import write_library_wheel

    def copy(folder, distribution):
        built = made_once(distribution, lambda empty: write_library_wheel(empty, distribution))
        return Path(shutil.copy(next(built.glob("*.whl")), folder))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_crf.shipping.wheels.model.write_library_wheel", copy)
        yield


@pytest.fixture
def children_lack_torch(monkeypatch):
    put_first(NO_TORCH, monkeypatch)


def pytest_generate_tests(metafunc):
    if "every_kernel" in metafunc.fixturenames:
        from spacy_crf.kernels import AVAILABLE

        levels = dict.fromkeys([*AVAILABLE, "portable"])
        metafunc.parametrize("every_kernel", list(levels), indirect=True, scope="module")


@pytest.fixture(scope="module")
def every_kernel(request):
    """Runs a test in NumPy, and with the kernels of each instruction set that the processor has."""
    from spacy_crf import kernels
    from spacy_crf.text import forms
    from support import require

    if request.param != "numpy":
        require(len(kernels.AVAILABLE) > 1, "the compiled kernels")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "level", kernels.LEVELS.index(request.param))
        patch.setattr(forms, "_table", forms.FormTable(0))
        yield


@pytest.fixture(scope="session")
def sample_overrides(tmp_path_factory):
    from models import write_sample

    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def trained_path(sample_overrides, made_once):
    """The folder of a small Dutch pipeline that knows corpus/sample/train.conll well."""
    from models import run_training

    overrides = sample_overrides | {"initialize.after_init.min_steps": 160}
    return made_once("trained", lambda folder: run_training(overrides, folder)) / "model-last"


@pytest.fixture(scope="session")
def trained(trained_path):
    """Shared by all tests: load `trained_path` to get one that may be changed."""
    import spacy

    return spacy.load(trained_path)


@pytest.fixture(scope="module")
def browser():
    from support import require

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    require(chromium and find_spec("playwright"), "chromium and playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a file. It must raise nothing, and load nothing but the pages beside it."""
    page, folders, requests, faults = browser.new_page(), [], [], []
    page.on("request", lambda request: requests.append(request))
    page.on("pageerror", lambda error: faults.append(error))

    def visit(path):
        folders.append(path.resolve().parent.as_uri())
        page.goto(path.resolve().as_uri())
        return page

    yield visit
    own = [r for r in requests if r.resource_type == "document" and r.url.startswith(folders[0])]
    others = [r.url for r in requests if r not in own and not r.url.startswith("blob:")]
    page.close()
    assert own and (others, faults) == ([], [])
