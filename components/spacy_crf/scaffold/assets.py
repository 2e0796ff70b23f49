"""A project's configs, and the vectors and models that they name."""

import shutil
from pathlib import Path

from thinc.api import Config

from ..credits import encoder_credits
from ..data.vectors import save_pipeline
from .base import rename_base, save_base
from .config import (
    continuing_config,
    needs_all_tokens,
    new_config,
    student_config,
    use_nesting,
    use_transformer,
)
from .plan import Plan

VECTORS = "assets/vectors"
BASE = "assets/base"
_WHOLE_BASE = "assets/base_with_all_labels"
_TRANSFORMER = "assets/transformer"


def filler_of(plan: Plan) -> str:
    """Without a label, the base would give that label's entities to the others."""
    return _WHOLE_BASE if plan.base_map else BASE


def has_transformer(plan: Plan) -> bool:
    return bool(plan.transformer or (plan.base and encoder_credits(plan.nlp.config)))


def write_configs(plan: Plan, folder: Path, root: Path = Path()) -> dict[str, Config]:
    """Save what they need in `folder`, which they know as `root`. Gives them by file name."""
    (folder / "assets").mkdir(parents=True)
    nlp, read_all_tokens = plan.nlp, any(map(needs_all_tokens, plan.docs.values()))
    source = (root / (BASE if plan.base else VECTORS)).as_posix()
    if plan.base_map:
        save_base(nlp, folder / _WHOLE_BASE, read_all_tokens=read_all_tokens)
        rename_base(nlp, plan.base_map)
    if plan.base:
        save_base(nlp, folder / BASE, read_all_tokens=read_all_tokens)
    elif plan.vectors:
        save_pipeline(nlp, folder / VECTORS)
    fast = new_config(nlp, source, read_all_tokens=read_all_tokens)
    config = continuing_config(nlp, source) if plan.base else fast.copy()
    if plan.transformer:
        is_moved = root != folder and Path(plan.transformer).is_dir()
        use_transformer(config, _copied(plan.transformer, folder) if is_moved else plan.transformer)
    if plan.reading.nested:  # which can neither be taught nor join a cascade
        use_nesting(config)
        return {"config.cfg": config}
    if not has_transformer(plan):
        return {"config.cfg": config, "student.cfg": student_config(config)}
    return {"config.cfg": config, "student.cfg": student_config(fast), "fast.cfg": fast}


def _copied(transformer: str, folder: Path) -> str:
    (folder / _TRANSFORMER).mkdir()
    for file in filter(Path.is_file, Path(transformer).iterdir()):
        shutil.copyfile(file, folder / _TRANSFORMER / file.name)
    return _TRANSFORMER
