"""A Hugging Face encoder as a spaCy tok2vec layer: Docs in, one row a token out."""

from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..crf.numbering import distinct
from ..crf.packing import ranges
from ..extras import require_extra
from ..text.inputs import Subwords
from ..text.layout import Layout, check_ignore
from ..text.words import Kind
from .rows import WordReader, encode_tokens

TRANSFORMER_NAME = "spacy_crf.transformer_encoder"
_ITEM_END = ","


def build_transformer_encoder(
    *,
    name: str = "FacebookAI/xlm-roberta-base",
    window: int = 256,
    context: int = 31,
    learn_rate_scale: float = 0.025,
    train_embeddings: bool = False,
    bf16: bool = True,
    attention_dropout: bool = False,
    ignore: list[str] = ["emoji", "url"],  # noqa: B006 (spaCy copies defaults into the config)
) -> Model[list[Doc], list[Floats2d]]:
    """docs/transformer.md describes each setting."""
    require_extra("transformers", "the transformer encoder")
    if window < 1 or min(context, learn_rate_scale) < 0:
        raise ValueError(
            "`window` must be at least 1, `context` and `learn_rate_scale` at least 0."
        )
    arguments = {"window": window, "context": context, "train_embeddings": train_embeddings}
    return Model(
        TRANSFORMER_NAME,
        encode_tokens,
        init=_initialize,
        dims={"nO": None},
        attrs={
            "settings": {"ignore": list(check_ignore(ignore))},
            "pretrained": {
                "name": name,
                "attention_dropout": attention_dropout,
                "arguments": arguments,
            },
            "tokenizer": None,
        },
        shims=[TransformerBridge(learn_rate_scale, bf16)],
    )


class TransformerBridge(WordReader):
    """Holds the settings that are not saved, so that a config can change them later."""

    def __init__(self, rate_scale: float, bf16: bool):
        super().__init__("transformer", None, rate_scale)
        self.bf16 = bf16
        self._splitter: Splitter | None = None

    def inputs(self, model: Model, docs: list[Doc], layout: Layout) -> tuple[Subwords, bool]:
        return self.splitter(model.attrs["tokenizer"])(layout), self.bf16

    def splitter(self, saved: dict[str, Any]) -> "Splitter":
        if self._splitter is None or self._splitter.saved is not saved:
            self._splitter = Splitter(saved)
        return self._splitter

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_splitter": None}


class Splitter:
    def __init__(self, saved: dict[str, Any]):
        from tokenizers import Tokenizer

        self.saved = saved
        self._tokenizer = Tokenizer.from_str(saved["json"])
        self._tokenizer.encode_special_tokens = True  # a "[SEP]" in a text stays text
        added = self._tokenizer.get_added_tokens_decoder()
        self._special = {number for number, token in added.items() if token.special}

    def __call__(self, layout: Layout) -> Subwords:
        used, form_of = distinct(layout.form_of)
        pieces = [self._split(layout.forms[form]) for form in used.tolist()]
        # It reads across sentences, so only a mark can show it where an item of a list ends.
        is_open = layout.kinds[layout.last_token[:-1]] <= Kind.OPEN_COMPOUND
        is_open &= layout.doc_of[1:] == layout.doc_of[:-1]
        if len(lasts := (layout.items[1:] & is_open).nonzero()[0]):
            mark = self._split(_ITEM_END)
            form_of[lasts] += len(pieces)
            pieces += [ids + mark for ids in pieces]
        counts = np.array(list(map(len, pieces)))
        firsts, sizes = (counts.cumsum() - counts)[form_of], counts[form_of]
        ids = np.fromiter(chain.from_iterable(pieces), np.int64)[ranges(firsts, sizes)]
        lengths = np.bincount(layout.doc_of.repeat(sizes))
        return Subwords(ids, ranges(0, sizes) == 0, lengths[lengths > 0])

    def _split(self, form: str) -> list[int]:
        # Byte-level tokenizers know the start of a word by the space before it.
        ids = self._tokenizer.encode(f" {form}", add_special_tokens=False).ids
        unknown = self.saved["unknown"]
        return [unknown if number in self._special else number for number in ids] or [unknown]


def _initialize(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    from .pretrained import load_pretrained

    wanted = model.attrs["pretrained"]
    found = load_pretrained(
        wanted["name"], wanted["attention_dropout"], X[0].vocab.lang if X else ""
    )
    arguments = dict(wanted["arguments"])
    if arguments["window"] + 2 * arguments["context"] > found.room:
        arguments["context"] = min(arguments["context"], found.room // 8)
        arguments["window"] = min(arguments["window"], found.room - 2 * arguments["context"])
    bridge: Any = model.shims[0]
    config = found.network.config.to_json_string(use_diff=False)
    bridge.build(config=config, prefix=found.prefix, suffix=found.suffix, **arguments)
    bridge.module.network.load_state_dict(found.network.state_dict())
    model.attrs["tokenizer"] = {"json": found.tokenizer, "unknown": found.unknown}
    model.set_dim("nO", bridge.module.width, force=True)
