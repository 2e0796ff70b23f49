import os

import pytest


def require(present, what):
    """Skip on a user's machine when an extra is missing. In CI, fail."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} must be installed in CI")
    pytest.skip(f"needs {what}", allow_module_level=True)
