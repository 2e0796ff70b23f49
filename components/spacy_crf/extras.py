from importlib.util import find_spec

from .errors import InputError

_MODULES = {
    "parquet": ["pyarrow"],
    "ray": ["ray", "pyarrow", "pandas"],
    "transformers": ["transformers"],
}


def require_extra(extra: str, purpose: str) -> None:
    if not all(find_spec(module) for module in _MODULES[extra]):
        raise InputError(f"{purpose} needs the {extra} extra: pip install 'spacy-crf[{extra}]'")
