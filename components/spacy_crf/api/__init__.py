"""Every command as a function. docs/python.md describes them.

Data is a path, Docs, or the records that a JSON file would hold. A model is a pipeline, its folder
or its name. `reading` is any option of `convert`, such as `encoding`, `bad_spans` or `map`.
"""

from .corpora import convert, split, vectors
from .scoring import compare, evaluate, inspect, score
from .shipping import cascade, package, quantize
from .tagging import label, tag
from .training import init, train, train_from_config

__all__ = [
    "cascade",
    "compare",
    "convert",
    "evaluate",
    "init",
    "inspect",
    "label",
    "package",
    "quantize",
    "score",
    "split",
    "tag",
    "train",
    "train_from_config",
    "vectors",
]
