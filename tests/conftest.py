import os

# Before Hugging Face's client is imported. With no encoder to be had, `auto` trains the fast model.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=f"{__file__}.no-cache")

import pytest
import spacy
import torch
from hypothesis import settings

from models import run_training, write_sample
from spacy_crf import kernels
from spacy_crf.text import forms
from support import require

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# Threads that wait for each other make tiny models many times slower on a busy machine.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)


@pytest.fixture(scope="module", params=dict.fromkeys([*kernels.AVAILABLE, "portable"]))
def every_kernel(request):
    """Runs a test in NumPy, and with the kernels of each instruction set that the processor has."""
    if request.param != "numpy":
        require(len(kernels.AVAILABLE) > 1, "the compiled kernels")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "level", kernels.LEVELS.index(request.param))
        patch.setattr(forms, "_table", forms.FormTable(0))
        yield


@pytest.fixture(scope="session")
def sample_overrides(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def trained_path(sample_overrides, tmp_path_factory):
    """The folder of a small Dutch pipeline that knows corpus/sample/train.conll well."""
    output = tmp_path_factory.mktemp("trained")
    run_training(sample_overrides | {"initialize.after_init.min_steps": 160}, output)
    return output / "model-last"


@pytest.fixture(scope="session")
def trained(trained_path):
    """Shared by all tests: load `trained_path` to get one that may be changed."""
    return spacy.load(trained_path)
