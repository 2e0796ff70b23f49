"""Finds an encoder's files: in a folder, in Hugging Face's cache, or else on its Hub."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .kinds import DEFAULT_ENCODER

_DEFAULT_REVISION = "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
_DEFAULT_FILES = "config.json tokenizer.json tokenizer_config.json model.safetensors"
_DESCRIPTIONS = ["config.json", "tokenizer*.json", "*tokens*.json", "vocab.*", "merges.txt"]
# Many encoders for a field have only the second, of which transformers reads nothing but tensors.
_WEIGHTS = "model.safetensors", "pytorch_model.bin"


class EncoderFiles(NamedTuple):
    folder: Path
    revision: str | None  # its commit on the Hub


class EncoderUnavailable(InputError):
    def __init__(self, reason: str, name: str):
        self.reason, folder = reason, name.rpartition("/")[2]
        files = f" {_DEFAULT_FILES}" if name == DEFAULT_ENCODER else ""
        super().__init__(
            f"is no folder, and could not be downloaded ({reason}). Where the Hugging Face Hub can "
            f"be reached, run `hf download {name}{files} --local-dir {folder}`, bring that folder "
            f"here, and pass --encoder {folder}",
            name,
        )


def find_encoder(name: str, revision: str | None = None) -> EncoderFiles:
    """Only an encoder that is not yet on this machine needs the network."""
    if Path(name).is_dir():
        return EncoderFiles(Path(name), None)
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise InputError("is neither a folder nor a name on the Hugging Face Hub", name)
    is_default = name == DEFAULT_ENCODER
    revision = revision or (_DEFAULT_REVISION if is_default else None)
    kinds = _WEIGHTS[:1] if is_default else _WEIGHTS
    for weights in kinds:
        with suppress(EncoderUnavailable):
            if found := _snapshot(name, revision, weights, only_cached=True):
                return found
    for weights in kinds:
        if found := _snapshot(name, revision, weights, only_cached=False):
            return found
    raise EncoderUnavailable(f"it has no {' or '.join(kinds)}, or no tokenizer", name)


def _snapshot(
    name: str, revision: str | None, weights: str, only_cached: bool
) -> EncoderFiles | None:
    from huggingface_hub import snapshot_download

    files = [*_DESCRIPTIONS, weights]
    try:
        found = snapshot_download(
            name, revision=revision, allow_patterns=files, local_files_only=only_cached
        )
    except Exception as error:  # the Hub's client, HTTP and the disk each have their own
        raise EncoderUnavailable(first_line(error.__cause__ or error), name) from None
    folder = Path(found)
    # A download that was stopped leaves some of the files.
    needed = [weights], ["config.json"], ["tokenizer.json", "vocab.txt", "vocab.json"]
    is_whole = all(any((folder / file).exists() for file in either) for either in needed)
    return EncoderFiles(folder, folder.name) if is_whole else None


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
