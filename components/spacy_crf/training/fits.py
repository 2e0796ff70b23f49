"""Trains many models on parts of one stock of states, each in a process that needs no encoder."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from spacy.language import Language
from spacy.training import Example, loop
from spacy.util import fix_random_seed, load_model_from_config, registry
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..layers.transformer import QuantizedBridge
from ..pipeline.base import CRFPipe
from ..pipeline.saving import save_pipeline
from ..processes import in_processes
from .checkpoint import trained_pipes
from .loop import checked_steps, training_settings
from .model_labelled import ending_on_gold
from .schedule import Epochs
from .stock import read_stock, readers_in, write_stock

# The Docs have their tokens, and a language's own tokenizer takes seconds to load.
_UNUSED_TOKENIZER = {"@tokenizers": "spacy_crf.Tokenizer.v1"}


class Workshop:
    """Takes the tokenizer and the frozen encoders out of `nlp`, once they have read the text."""

    def __init__(self, nlp: Language, examples: list[Example], folder: Path, workers: int):
        self._nlp, self._folder, self._workers = nlp, folder, workers
        write_stock(nlp, examples, folder / "stock", workers)
        self.examples = read_stock(folder / "stock", nlp.vocab)
        self._encoders = []
        for reader in readers_in(nlp):
            frozen = reader.get_ref("pretrained")
            self._encoders.append((frozen.shims[0], frozen.attrs["tokenizer"]))
            frozen.shims[0], frozen.attrs["tokenizer"] = QuantizedBridge(), None
        self._tokenizer = nlp.tokenizer, nlp.config["nlp"]["tokenizer"]
        nlp.config["nlp"]["tokenizer"] = _UNUSED_TOKENIZER
        nlp.tokenizer = registry.resolve({"it": _UNUSED_TOKENIZER})["it"](nlp)
        save_pipeline(nlp, folder / "start")

    def train(self, samples: Sequence[list[int]], sourced: Collection[str]) -> list[Language]:
        """A pipeline for each list of examples' numbers. It tags only Docs that have states."""
        # The largest first, so that no process is left alone with one at the end.
        order = sorted(range(len(samples)), key=lambda at: -len(samples[at]))
        jobs = [(self._folder, samples[at], sourced) for at in order]
        running = in_processes(_fit, jobs, self._workers)
        saved = dict(zip(order, tqdm(running, "Training", len(order), unit="model"), strict=True))
        return [self._loaded(saved[at]) for at in range(len(order))]

    def complete(self, nlp: Language) -> Language:
        """Put the tokenizer and the encoders into one of those."""
        nlp.tokenizer, nlp.config["nlp"]["tokenizer"] = self._tokenizer
        for reader, (bridge, tokenizer) in zip(readers_in(nlp), self._encoders, strict=True):
            frozen = reader.get_ref("pretrained")
            frozen.shims[0], frozen.attrs["tokenizer"] = bridge, tokenizer
        return nlp

    def _loaded(self, saved: bytes) -> Language:
        nlp = load_model_from_config(self._nlp.config, vocab=self._nlp.vocab)
        return nlp.from_bytes(saved, exclude=["vocab"])


@np.errstate(over="ignore", invalid="ignore", divide="ignore")  # `check_step` reports these
def _fit(folder: Path, numbers: list[int], sourced: Collection[str]) -> bytes:
    """On one thread and from the config's seed, so it is the same in any process."""
    torch.set_num_threads(1)
    nlp = spacy.load(folder / "start")
    stock = read_stock(folder / "stock", nlp.vocab)
    examples, config = [stock[number] for number in numbers], nlp.config.interpolate()
    fix_random_seed(config["training"]["seed"] or 0)
    with threadpool_limits(1):
        with warnings.catch_warnings(action="ignore"):  # the whole corpus has given them
            for name, pipe in trained_pipes(nlp):
                if isinstance(pipe, CRFPipe) and name not in sourced:
                    pipe.initialize(lambda: examples, nlp=nlp)
        length: Any = registry.resolve({"it": config["initialize"]["after_init"]})["it"]
        if isinstance(length, Epochs):
            # Less text is learnt in fewer steps, though not in as few passes.
            share = sum(map(len, examples)) / sum(map(len, stock))
            replace(length, min_steps=round(length.min_steps * share**0.5)).set_steps(nlp, examples)
        settings: dict[str, Any] = training_settings(nlp) | {"patience": 0}
        batcher, epochs = settings["batcher"], settings["max_epochs"]

        def endless(some: list[Example]) -> Iterable:
            return loop.create_train_batches(nlp, lambda _: some, batcher, epochs)

        batches = ending_on_gold(endless, batcher, examples, settings["max_steps"])
        # The last step is kept, so nothing is chosen on any score.
        for _ in checked_steps(nlp, settings, batches, lambda: (0.0, {})):
            pass
    with nlp.use_params(settings["optimizer"].averages):
        return nlp.to_bytes(exclude=["vocab"])
