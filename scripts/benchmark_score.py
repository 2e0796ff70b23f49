"""Time `spacy-crf score`, report included, on made-up predictions of growing size."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

LABELS = ("PER", "LOC", "ORG", "MISC")


def write_predictions(path: Path, n_tokens: int) -> None:
    """Sentences of 20 tokens with two entities each, half of which are predicted wrongly."""
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for sentence in range(n_tokens // 20):
            if sentence % 20 == 0:
                file.write("-DOCSTART- O O\n")
            gold, predicted = ["O"] * 20, ["O"] * 20
            for start in (draw.randrange(7), 10 + draw.randrange(7)):
                label, size = draw.choice(LABELS), draw.randint(1, 3)
                gold[start : start + size] = [f"B-{label}"] + [f"I-{label}"] * (size - 1)
                if draw.random() < 0.55:
                    label, size = draw.choice(LABELS), draw.randint(1, 3)
                predicted[start : start + size] = [f"B-{label}"] + [f"I-{label}"] * (size - 1)
            for tags in zip(gold, predicted, strict=True):
                print(f"w{draw.randrange(100_000)}", *tags, file=file)
            print(file=file)


def main(
    sizes: Annotated[list[int] | None, typer.Argument(help="Numbers of tokens.")] = None,
) -> None:
    if not hasattr(os, "wait4"):
        sys.exit("Error: this benchmark needs Linux or macOS, to read a process's peak memory")
    print("| Tokens | Seconds | CPU seconds | Peak MB |\n|--:|--:|--:|--:|")
    for size in sizes or (250_000, 500_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            write_predictions(Path(folder, "tags.txt"), size)
            command = [sys.executable, "-m", "spacy_crf", "score", "tags.txt"]
            command += ["--json", "scores.json", "--html", "report.html"]
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        if status:
            sys.exit("Error: the command failed")
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"| {size:,} | {seconds:.1f} | {usage.ru_utime + usage.ru_stime:.1f} | {peak:,.0f} |")


if __name__ == "__main__":
    typer.run(main)
