"""Says what to install for a job that needs more than is there."""

from importlib.util import find_spec

from .errors import InputError
from .installs import FULL_EXTRA, LIGHT, installed_distribution
from .shell import command_line

_MODULES = {
    "documents": ["docx", "pypdfium2"],
    "parquet": ["pyarrow"],
    "ray": ["ray", "pyarrow", "pandas"],
    "transformers": ["transformers", "torch"],
    "onnx": ["onnxruntime", "tokenizers"],
    "presidio": ["presidio_analyzer"],
    "torch": ["torch"],
    "seqeval": ["seqeval"],
    # Not `build` alone, which any folder of that name would pass for.
    "build": ["build", "pyproject_hooks"],
}
_IN_FULL_INSTALL = ("torch", "seqeval", "build")


def require_extra(extra: str, purpose: str) -> None:
    """`extra` is an extra, or a package that only the full install has."""
    if all(find_spec(module) for module in _MODULES[extra]):
        return
    name = installed_distribution().name
    needed, extras = (extra, []) if extra in _IN_FULL_INSTALL else (f"the {extra} extra", [extra])
    if name == LIGHT and set(_MODULES[extra]) & set(_IN_FULL_INSTALL):
        needed += ", which the light install leaves out"
        extras.insert(0, FULL_EXTRA)
    # pip reads these from the installed library, so it need not find that on an index.
    requirement = f"{name}[{','.join(extras)}]" if extras else name
    raise InputError(f"{purpose} needs {needed}: {command_line('pip', 'install', requirement)}")
