"""Cuts texts into subwords, by a tokenizer that the `tokenizers` library has saved."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

Cut = Callable[[list[str]], list[list[int]]]


def load_tokenizer(saved: str, unknown: int) -> Cut:
    """A "[SEP]" in a text stays text: no special token but `unknown` is ever given."""
    described = json.loads(saved)
    model, added = described["model"], described["added_tokens"]
    cut: Cut | None = None
    if model["type"] == "Unigram" and model["unk_id"] is not None and not model["byte_fallback"]:
        numbers = {piece: number for number, (piece, _) in enumerate(model["vocab"])}
        if all(numbers.get(token["content"]) == token["id"] for token in added):
            cut = _Unigram(described, numbers)
    cut = cut or _compiled(saved)
    special = {token["id"] for token in added if token["special"]}
    return lambda texts: [[unknown if n in special else n for n in ids] for ids in cut(texts)]


def in_ascii(saved: str) -> str:
    """Python then keeps it in one byte a character, and not four."""
    return json.dumps(json.loads(saved), separators=(",", ":"))


def _compiled(saved: str) -> Cut:
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_str(saved)
    # `transformers` asks for 0.x, and a light install gets 1.x.
    if hasattr(tokenizer, "compile"):
        encode = partial(tokenizer.compile().encode, encode_special_tokens=True)
    else:
        tokenizer.encode_special_tokens = True
        encode = tokenizer.encode
    return lambda texts: [encode(text, add_special_tokens=False).ids for text in texts]


class _Unigram:
    """Gives the library only the pieces that occur in the texts at hand, which cut them the same.

    Its index of all of XLM-R's pieces would take 300 MB.
    """

    def __init__(self, described: dict[str, Any], numbers: dict[str, int]):
        vocab = described["model"].pop("vocab")
        self._described, self._numbers = described, numbers
        self._scores = np.array([score for _, score in vocab])
        self._longest = max(map(len, numbers))
        self._unknown = vocab[described["model"]["unk_id"]][0]
        # An unknown letter is scored by the rarest piece.
        rarest = vocab[self._scores.argmin()][0]
        self._always = {self._unknown, rarest, *(t["content"] for t in described["added_tokens"])}
        # Only so does 1.x show what its normalizer makes of a text.
        self._letters = sorted(self._always.union(*numbers))
        self._spell = self._of(self._letters, [-1.0] * len(self._letters))

    def __call__(self, texts: list[str]) -> list[list[int]]:
        found = set(self._always)
        for letters in self._spell(texts):
            text = "".join(self._letters[letter] for letter in letters)
            for size in range(1, min(len(text), self._longest) + 1):
                parts = (text[start : start + size] for start in range(len(text) - size + 1))
                found.update(filter(self._numbers.__contains__, parts))
        pieces = sorted(found, key=self._numbers.__getitem__)
        numbers = [self._numbers[piece] for piece in pieces]
        cut = self._of(pieces, self._scores[numbers].tolist())
        return [[numbers[place] for place in places] for places in cut(texts)]

    def _of(self, pieces: list[str], scores: list[float]) -> Cut:
        described = self._described
        vocab, unknown = list(zip(pieces, scores, strict=True)), pieces.index(self._unknown)
        part = {
            "model": described["model"] | {"vocab": vocab, "unk_id": unknown},
            "added_tokens": [
                token | {"id": pieces.index(token["content"])}
                for token in described["added_tokens"]
            ],
            "post_processor": None,
        }
        return _compiled(json.dumps(described | part))
