"""Every command as a function. docs/python.md describes them.

Data is a path, Docs, or the records that a JSON file would hold. A model is a pipeline, its folder
or its name. `reading` is any option of `convert`, such as `encoding`, `bad_spans` or `map`.
"""

from .corpora import convert, split, vectors
from .redacting import redact
from .reviewing import audit, select
from .scoring import compare, evaluate, inspect, score
from .shipping import cascade, package, quantize
from .tagging import label, tag
from .training import init, train, train_from_config

__all__ = [
    "audit",
    "cascade",
    "compare",
    "convert",
    "evaluate",
    "init",
    "inspect",
    "label",
    "package",
    "quantize",
    "redact",
    "score",
    "select",
    "split",
    "tag",
    "train",
    "train_from_config",
    "vectors",
]
