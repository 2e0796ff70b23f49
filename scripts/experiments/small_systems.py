"""Trains and scores one system on one small corpus. It is run in a process of its own."""

import json
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import spacy
from spacy.language import Language

from spacy_crf import api
from spacy_crf.errors import InputError
from spacy_crf.layers.kinds import DEFAULT_ENCODER
from spacy_crf.shipping.credits import encoder_credits
from spacy_crf.training.recipes import new_config

from .plan import spacy_config
from .results import save

TITLES = {
    "default": "spacy-crf, by default",
    "fast": "`--model fast`",
    "bare": "`--model fast --encoder none`",
    "spacy": "spaCy's `ner`, with its `md` vectors",
    "transformer": "`--transformer`, with the same encoder",
    "accurate": "`--model accurate`",
    "unfolded": "The default, with a dev set and `--folds 1`",
}
_SPACY_STEPS = {"training.max_steps": 1600, "training.patience": 600}


def train_spacy(train: str, lang: str, vectors: str, folder: Path) -> Language:
    """It needs a dev set, and gets a fifth of the documents, as the fast model does."""
    api.split(train, folder / "corpus", lang=lang)
    api.vectors(vectors, folder / "vectors", lang=lang)
    config = spacy_config(new_config(spacy.blank(lang), "", read_all_tokens=False), "ner")
    config["nlp"]["tokenizer"] = spacy.blank(lang).config["nlp"]["tokenizer"]
    for part in "train", "dev":  # it is scored on raw text, so it learns on its own tokens too
        config["corpora"][part] = {"@readers": "spacy.Corpus.v1", "path": f"${{paths.{part}}}"}
    config.to_disk(folder / "config.cfg", interpolate=False)
    paths = {f"paths.{part}": str(folder / "corpus" / f"{part}.spacy") for part in ("train", "dev")}
    overrides = paths | {"paths.vectors": str(folder / "vectors")} | _SPACY_STEPS
    return spacy.load(api.train_from_config(folder / "config.cfg", folder / "training", overrides))


def train_ours(system: str, train: str, lang: str, options: dict[str, Any]) -> Language:
    if system == "transformer":
        options = options | {"transformer": DEFAULT_ENCODER, "threads": 1}
    elif system == "bare":
        options = options | {"model": "fast", "encoder": "none"}
    elif system != "default":
        options = options | {"model": system}
    nlp = api.train(train, lang=lang, **options)
    if system != "bare" and not encoder_credits(nlp.config):
        raise InputError("the model did not get its encoder, so its figures would mislead")
    return nlp


def train_unfolded(train: str, dev: str, lang: str, folder: Path) -> Language:
    """The default's model in a fifth of the time: a dev set calibrates it, and chooses nothing."""
    shutil.rmtree(project := folder / "project", ignore_errors=True)
    api.init(project, train, dev=dev, lang=lang, model="accurate")
    config, paths = project / "config.cfg", {}
    for part, file in ("train", train), ("dev", dev):
        api.convert(file, project / f"{part}.spacy", config=config)
        paths[f"paths.{part}"] = str(project / f"{part}.spacy")
    return spacy.load(api.train_from_config(config, folder / "training", paths, folds=1))


def watch_memory(peak: list[int]) -> None:
    """Summed over all processes, so what they share counts more than once."""
    own = psutil.Process()
    while True:
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in (own, *own.children(recursive=True))]
            peak[0] = max(peak[0], sum(sizes))
        time.sleep(0.25)


def f1_by_offsets(nlp: Language, data: str) -> float:
    """With none of the library's scoring."""
    gold = api.convert(data)
    found, right = (
        {(n, e.start_char, e.end_char, e.label_) for n, doc in enumerate(docs) for e in doc.ents}
        for docs in (nlp.pipe(doc.text for doc in gold), gold)
    )
    return 2 * len(found & right) / (len(found) + len(right))


def measure(
    system: str, train: str, scored: str, lang: str, vectors: str, folder: Path, **options: Any
) -> dict[str, Any]:
    peak, started = [0], time.perf_counter()
    threading.Thread(target=watch_memory, args=(peak,), daemon=True).start()
    if system == "spacy":
        nlp = train_spacy(train, lang, vectors, folder)
    elif system == "unfolded":
        nlp = train_unfolded(train, options["dev"], lang, folder)
    else:
        nlp = train_ours(system, train, lang, options)
    costs = {"minutes": (time.perf_counter() - started) / 60, "gb": peak[0] / 2**30}
    if system in ("default", "accurate", "fast"):
        nlp.to_disk(folder / "model")
    scores = api.evaluate(nlp, scored, raw_text=True)  # as a project's `run all` does
    # Text with offsets has no tokens of its own.
    own_tokens = None if scored.endswith(".jsonl") else api.evaluate(nlp, scored)["f1"]
    validated = nlp.meta.get("validation", {}).get("f1")
    found = {"f1": scores["f1"], "ece": scores.get("calibration", {}).get("ece")}
    found["reported"] = found["of_plain_text"] = None
    if system == "unfolded":
        found["reported"] = nlp.meta["performance"]["ents_f"]
        found["of_plain_text"] = f1_by_offsets(nlp, options["dev"])
    return costs | found | {"own_tokens": own_tokens, "cross_validated": validated}


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    folder = Path(job.pop("folder"))
    save(folder / "scores.json", measure(folder=folder, **job))
