import os
import platform
from pathlib import Path
from typing import Any

import srsly
import torch

from spacy_crf.outputs import atomic_output


def machine() -> str:
    info = Path("/proc/cpuinfo")
    rows = info.read_text().splitlines() if info.exists() else []
    names = [row.partition(": ")[2] for row in rows if row.startswith("model name")]
    name = names[0] if names else platform.processor()
    return f"{name}, {torch.backends.cpu.get_cpu_capability()}, {os.cpu_count()} cores"


def save(path: Path, results: dict[str, Any]) -> None:
    with atomic_output(path) as draft:
        srsly.write_json(draft, results)


def markdown(header: list[str], rows: list[list[str]]) -> str:
    ruler = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ruler, *rows])


def figures_table(rows: dict[str, dict[str, float]], columns: dict[str, tuple[str, str]]) -> str:
    """`columns` gives the title and the format of each figure."""
    cells = [
        [name]
        + [format(row[key], form) if key in row else "" for key, (_, form) in columns.items()]
        for name, row in rows.items()
    ]
    return markdown(["", *(title for title, _ in columns.values())], cells)
