"""Time `spacy-crf tag`: two workers against one, and ten times the input against once."""

import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer

WORD = re.compile(r"[^\W\d_]{6,}")


def read_texts(corpus: Path) -> list[tuple[str, int]]:
    """Each text, with its number of tokens."""
    import spacy

    from spacy_crf.data.corpus import read_docbin

    docs = read_docbin(corpus, spacy.blank("xx").vocab)
    return [(doc.text, len(doc)) for doc in docs if len(doc)]


def write_input(path: Path, texts: list[tuple[str, int]], words: int) -> None:
    """Repeats the texts. Words that they hold once are new each time, as in a real archive."""
    counts = Counter(word for text, _ in texts for word in WORD.findall(text))
    draw = random.Random(0)

    def renew(match: re.Match[str]) -> str:
        if counts[word := match[0]] > 1:
            return word
        return word[:-3] + "".join(draw.choices(string.ascii_lowercase, k=3))

    with path.open("w", encoding="utf-8") as file:
        for number, (text, size) in enumerate(cycle(texts)):
            print(json.dumps({"id": number, "text": WORD.sub(renew, text)}), file=file)
            if (words := words - size) <= 0:
                return


def measure(model: str, source: Path, workers: int) -> dict[str, float]:
    """The whole command, start included. The memory is the peak of its largest process."""
    output = source.with_name(f"{source.stem}-{workers}")
    command = [sys.executable, "-m", "spacy_crf", "tag", model, str(source), "-o", str(output)]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "--workers", str(workers)])
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit("Error: the command failed")
    words = json.loads((output / "progress.json").read_bytes())["words"]
    return {
        "workers": workers,
        "words": words,
        "seconds": round(seconds, 2),
        "words_per_second": round(words / seconds),
        "peak_mb": round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)),
    }


def main(
    model: str,
    corpus: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    output: Path,
    words: Annotated[int, typer.Option(min=1, help="Of the smaller input.")] = 1_000_000,
) -> None:
    if not hasattr(os, "wait4"):
        sys.exit("Error: this benchmark needs Linux or macOS, to read a process's peak memory")
    # In another process: a child's peak memory starts at its parent's, so this one stays small.
    with ProcessPoolExecutor(1) as pool:
        texts = pool.submit(read_texts, corpus).result()
    if not texts:
        sys.exit(f"Error: {corpus} holds no text")
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.jsonl"), Path(folder, "large.jsonl")
        write_input(small, texts, words)
        write_input(large, texts, 10 * words)
        once = measure(model, small, workers=1)
        tenfold = measure(model, large, workers=1)
        shared = measure(model, large, workers=2)
    results = {
        "runs": [once, tenfold, shared],
        "two_workers_speedup": round(tenfold["seconds"] / shared["seconds"], 2),
        "tenfold_time_ratio": round(tenfold["seconds"] / once["seconds"], 2),
        "tenfold_memory_ratio": round(tenfold["peak_mb"] / once["peak_mb"], 2),
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(f"{json.dumps(results, indent=2)}\n")
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
