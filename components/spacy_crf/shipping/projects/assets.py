"""A project's configs, and the vectors and models that they name."""

import shutil
from pathlib import Path

import srsly
from thinc.api import Config

from ...bulk.sample import Excerpt
from ...pipeline.initialization import needs_all_tokens
from ...pipeline.saving import save_pipeline
from ...training import recipes
from ...training.base_model import recognizer_of, rename_base, save_base
from .plan import Plan

VECTORS = "assets/vectors"
BASE = "assets/base"
TEXT = "assets/text"
_WHOLE_BASE = "assets/base_with_all_labels"
_TRANSFORMER, _ENCODER = "assets/transformer", "assets/encoder"


def filler_of(plan: Plan) -> str:
    """Without a label, the base would give that label's entities to the others."""
    return _WHOLE_BASE if plan.base_map else BASE


def write_configs(plan: Plan, folder: Path, root: Path = Path()) -> dict[str, Config]:
    """Save what they need in `folder`, which they know as `root`. Gives them by file name."""
    (folder / "assets").mkdir(parents=True)
    nlp, options = plan.nlp, plan.options
    read_all_tokens = any(map(needs_all_tokens, plan.docs.values()))
    source = (root / (BASE if options.base else VECTORS)).as_posix()
    if options.base:
        recognizer_of(nlp).learn_cuts(plan.parts["train"])
    if plan.base_map:
        save_base(nlp, folder / _WHOLE_BASE, read_all_tokens=read_all_tokens)
        rename_base(nlp, plan.base_map)
    if options.base:
        save_base(nlp, folder / BASE, read_all_tokens=read_all_tokens)
    elif options.vectors:
        save_pipeline(nlp, folder / VECTORS)
    config = fast = recipes.new_config(nlp, source, read_all_tokens=read_all_tokens)
    if options.nested:
        config = fast = recipes.nested(fast)
    # It learns, and is scored, on the text as it will be given it.
    fast["components"][fast["nlp"]["pipeline"][-1]]["retokenize"] = True
    fast["corpora"]["dev"]["sentences"] = False
    if options.base:
        config = recipes.continuing(fast, nlp, source)

    def taken_along(encoder: str, place: str) -> str:
        is_moved = root != folder and Path(encoder).is_dir()
        return _copied(encoder, folder, place) if is_moved else encoder

    if options.transformer:
        config = recipes.fine_tuned(config, taken_along(str(options.transformer), _TRANSFORMER))
    if encoder := plan.choice.encoder:
        # The card credits a folder by its name. In a config, `$` has a meaning.
        place = f"{_ENCODER}/{Path(encoder).resolve().name.replace('$', '')}"
        encoder = taken_along(encoder, place)
        n_words = sum(map(len, plan.parts["train"])) + plan.prelabelled_words
        tabled = recipes.with_table(fast, encoder, plan.choice.revision, n_words)
        fast, config = tabled, config if plan.choice.is_accurate else tabled
    if plan.choice.is_accurate:
        config = recipes.accurate(config, None if options.base else encoder, plan.choice.revision)
    if plan.passages:
        (folder / TEXT).mkdir()
        srsly.write_jsonl(folder / TEXT / "sample.jsonl", map(Excerpt._asdict, plan.passages))
    if options.prelabels:  # its annotated data is too little to teach on, and may be none
        return {"config.cfg": config}
    if plan.is_fine_tuned or plan.choice.is_accurate:
        return {"config.cfg": config, "student.cfg": recipes.student(fast), "fast.cfg": fast}
    return {"config.cfg": config, "student.cfg": recipes.student(config)}


def _copied(encoder: str, folder: Path, place: str) -> str:
    (folder / place).mkdir(parents=True)
    for file in filter(Path.is_file, Path(encoder).iterdir()):
        shutil.copyfile(file, folder / place / file.name)
    return place
