"""Fetches the public corpora that stand in for a user's own, and cuts them to a user's size."""

import random
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import srsly

from downloads.fetch import CATALOG, Report, fetch_listed
from spacy_crf.outputs import atomic_output

from .small_variants import a_character_a_row, with_particles


@dataclass(frozen=True)
class SmallCorpus:
    name: str
    lang: str
    vectors: str  # the asset that spaCy's `ner` is given
    sets: dict[str, tuple[str, int | None]]
    asset: str | None = None  # if that is not its name
    columns: Sequence[int] = (0, 1)  # of the word and the tag
    variant: str | None = None  # "characters" in training, or "particles" in every set

    def fetch(self, assets: Path, local: Path | None, report: Report) -> None:
        """`local` is a folder that has the files somewhere under it."""
        needed = [file for file, _ in self.sets.values()]
        if local and not all(any(local.rglob(file)) for file in needed):
            local = None
        fetch_listed(self.asset or self.name, assets, report, needed, local)

    def cut(self, assets: Path, part: str, output: Path, size: int | None = None) -> Path:
        """Write a seeded sample of a set, in the order of its file."""
        file, most = self.sets[part]
        source = assets / (self.asset or self.name) / file
        output = output.with_suffix(".jsonl") if self.variant == "particles" else output
        with atomic_output(output) as draft:
            if most is None:
                shutil.copyfile(source, draft)
                return output
            sentences = self.sentences(assets, part)
            numbers = range(len(sentences))
            drawn = sorted(random.Random(0).sample(numbers, min(size or most, len(numbers))))
            lines: Iterable[str] = (f"{sentences[n]}\n" for n in drawn)
            if self.variant == "particles":
                lines = with_particles(list(lines))
            elif self.variant == "characters" and part == "train":
                lines = a_character_a_row(list(lines))
            draft.write_text("".join(lines), encoding="utf-8")
        return output

    def sentences(self, assets: Path, part: str) -> list[str]:
        """All of a set, each as its rows of word and tag, after its `# text =` if it has one."""
        source, sentences = assets / (self.asset or self.name) / self.sets[part][0], []
        for block in source.read_text(encoding="utf-8").split("\n\n"):
            lines = (
                line for line in block.split("\n") if line and not line.startswith("-DOCSTART-")
            )
            # Only a file whose rows are numbered has comments. In the others, "#" is a word.
            rows = [
                line.split("\t" if "\t" in line else " ")
                for line in lines
                if not (self.columns[0] and line.startswith("#"))
            ]
            texts = [line for line in block.split("\n") if line.startswith("# text = ")]
            if rows:
                kept = [*texts, *("\t".join(row[c] for c in self.columns) for row in rows)]
                sentences.append("".join(f"{line}\n" for line in kept))
        return sentences


def small_corpora() -> dict[str, SmallCorpus]:
    listed = srsly.read_yaml(CATALOG.parent / "small.yml")
    return {name: SmallCorpus(name, **settings) for name, settings in listed.items()}
