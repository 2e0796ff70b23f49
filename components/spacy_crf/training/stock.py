"""A corpus that a frozen encoder has read once, on disk, for any process to train from."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

import numpy as np
import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from tqdm import tqdm

from ..data.formats.docbin import read_docbin, write_docbin
from ..layers.frozen import key_of, read_states
from ..layers.known_states import attach_states, mark_as_read
from ..pipeline.base import layers_in
from ..pipeline.batches import by_tokens
from ..runtime.frozen import STATE_TYPE
from ..text.layout import Layout

_SIDES = "predicted", "reference"


def readers_in(nlp: Language) -> Iterator[Model]:
    """The BiLSTM encoders that read a frozen one."""
    return (node for node in layers_in(nlp) if node.has_ref("pretrained"))


def write_stock(nlp: Language, examples: list[Example], folder: Path, threads: int) -> None:
    folder.mkdir()
    for side in _SIDES:
        write_docbin([getattr(example, side) for example in examples], folder / f"{side}.spacy")
    docs = [example.predicted for example in examples]
    widths: dict[str, int] = {}
    for reader in readers_in(nlp):
        frozen, ignore = reader.get_ref("pretrained"), reader.attrs["settings"]["ignore"]
        if (key := key_of(frozen, ignore)) in widths:
            continue
        path, widths[key] = folder / f"{len(widths)}.states", frozen.get_dim("nO")
        bar = tqdm(None, "Reading", sum(map(len, docs)), unit=" words", unit_scale=True)
        with path.open("wb") as file, ThreadPoolExecutor(threads) as pool, bar:
            for batch in by_tokens(docs):
                layout = Layout(batch, ignore)
                states = read_states(frozen, layout, pool.map) if layout else []
                for rows in _by_token(states, layout, widths[key]):
                    file.write(rows.data)
                    bar.update(len(rows))
    srsly.write_json(folder / "widths.json", list(widths.items()))


def _by_token(parts: Iterable[np.ndarray], layout: Layout, width: int) -> Iterator[np.ndarray]:
    """A token that is not read gets zeros."""
    tokens, done = layout.first_token, 0
    for part in parts:
        own, tokens = tokens[: len(part)] - done, tokens[len(part) :]
        rows = np.zeros((own[-1] + 1, width), STATE_TYPE)
        rows[own], done = part, done + len(rows)
        yield rows
    yield np.zeros((layout.offsets[-1] - done, width), STATE_TYPE)


def read_stock(folder: Path, vocab: Vocab) -> list[Example]:
    """The states stay on disk, where all processes share them."""
    predicted, reference = (read_docbin(folder / f"{side}.spacy", vocab) for side in _SIDES)
    for doc in predicted:
        mark_as_read(doc)
    for number, (key, width) in enumerate(srsly.read_json(folder / "widths.json")):
        rows = np.asarray(np.memmap(folder / f"{number}.states", STATE_TYPE, "r"))
        for doc, stop in zip(predicted, accumulate(map(len, predicted)), strict=True):
            attach_states(doc, key, rows.reshape(-1, width)[stop - len(doc) : stop])
    return list(map(Example, predicted, reference))
