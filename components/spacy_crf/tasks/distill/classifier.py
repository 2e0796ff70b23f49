"""A Hugging Face token classifier as a teacher."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc

from ...data.labels import NO_ENTITY
from ...errors import InputError
from ...layers.pretrained import load_classifier
from ...pipeline.candidates import Candidate
from .teacher import Teacher

_TAG = re.compile(r"(?:([BIMELSU])[-_])?(.*)", re.DOTALL)
_OPENING, _CLOSING = "BSU", "ELSU"


def described(name: str, config: Any) -> Teacher:
    if NO_ENTITY not in (tags := list(config.id2label.values())):
        raise InputError(f"finds no entities: its tags, such as {tags[0]}, include no O", name)
    shown = Path(name).resolve().name if Path(name).is_dir() else name
    credit = {"name": f"Teacher: {shown}", "license": "see its own card"}
    return Teacher({_parts_of(tag)[1] for tag in tags} - {NO_ENTITY}, True, [credit])


class Classifier:
    """Each token takes the tag of its first subword. Hugging Face's own pipeline would take the
    comma of "Gent," for a part of the word, with most tokenizers."""

    def __init__(self, name: str):
        self._network, self._tokenizer = load_classifier(name)

    def __call__(self, doc: Doc) -> list[Candidate]:
        numbers, chances = self._by_character(doc.text)
        found: list[Candidate] = []
        open_label = NO_ENTITY
        for token in (token for token in doc if numbers[token.idx] >= 0 and not token.is_space):
            place, label = _parts_of(self._network.config.id2label[numbers[token.idx]])
            start, chance = token.idx, float(chances[token.idx])
            if label != NO_ENTITY:
                if label == open_label and place not in _OPENING:
                    start, _, _, earlier = found.pop()
                    chance = min(chance, earlier)
                found.append((start, token.idx + len(token), label, chance))
            open_label = NO_ENTITY if place in _CLOSING else label
        return found

    @torch.inference_mode()
    def _by_character(self, text: str) -> tuple[list[int], np.ndarray]:
        """The number of the likeliest tag, or -1 where no subword lies, and its probability."""
        overlap = self._tokenizer.model_max_length // 4
        windows = self._tokenizer(
            text,
            truncation=True,
            stride=overlap,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        numbers, chances = np.full(len(text), -1), np.zeros(len(text))
        for at, ids in enumerate(windows["input_ids"]):
            best = self._network(input_ids=torch.tensor([ids])).logits[0].softmax(-1).max(-1)
            rows = zip(windows["offset_mapping"][at], *best, strict=True)
            # The window before saw more of the text around the first of them.
            for (start, end), chance, number in list(rows)[overlap // 2 if at else 0 :]:
                numbers[start:end], chances[start:end] = int(number), float(chance)
        return numbers.tolist(), chances


def _parts_of(tag: str) -> tuple[str, str]:
    """Its place in an entity, and its label."""
    place, label = _TAG.fullmatch(tag).groups("I")  # type: ignore[union-attr]
    return place, label
