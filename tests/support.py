import os
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from spacy_crf.outputs import atomic_output


def require(present, what):
    """Skip on a user's machine when an extra is missing. In CI, fail."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} must be installed in CI")
    pytest.skip(f"needs {what}", allow_module_level=True)


@contextmanager
def file_size_limit(size):
    require(os.name == "posix", "a limit on the size of files")
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def leave_draft(output):
    """What a command leaves when it is killed while it writes the folder `output`."""
    with suppress(KeyboardInterrupt), atomic_output(output) as draft:
        draft.mkdir()
        shutil.copytree(draft.parent, left := draft.parent.with_name(".partial-killed"))
        raise KeyboardInterrupt
    return left


def names_in(folder="."):
    return sorted(entry.name for entry in Path(folder).iterdir())
