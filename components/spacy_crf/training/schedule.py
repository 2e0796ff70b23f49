"""Training measured in epochs, for a corpus of any size. spaCy's loop counts only steps."""

import itertools
from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.util import registry, resolve_dot_names

from ..errors import InputError


def create_epochs_callback(
    epochs: int, patience: int = 0, min_steps: int = 0
) -> Callable[[Language], None]:
    """For `[initialize.after_init]`: set the steps so that dev is scored after every epoch.

    A small corpus is gone through several times in each, to reach `min_steps` in all.
    """
    if epochs < 1:
        raise ValueError("`epochs` must be at least 1.")

    def set_steps(nlp: Language) -> None:
        config = nlp.config.interpolate()
        training = config["training"]
        (corpus,) = resolve_dot_names(config, [training["train_corpus"]])
        batcher = registry.resolve({"batcher": training["batcher"]})["batcher"]
        try:
            steps = max(sum(1 for _ in batcher(corpus(nlp))), -(-min_steps // epochs))
        except InputError:
            return  # `nlp.initialize` was given its own examples; `spacy train` has stopped by now
        nlp.config["training"].update(
            eval_frequency=steps, max_steps=steps * epochs, patience=steps * patience, max_epochs=0
        )

    return set_steps


def warmup_linear(peak: float, total_steps: int | str, warmup: float = 0.1) -> Iterable[float]:
    """Rise to `peak` over a share of the steps, then fall to zero.

    With no total there is no decay to rely on, so the rate stays at a tenth of `peak`. That is
    also the case in `nlp.resume_training()`, which passes on the config's variable unresolved.
    """
    if isinstance(total_steps, str) or not total_steps:
        yield from itertools.repeat(peak / 10)
        return
    rising = max(round(total_steps * warmup), 1)
    for step in itertools.count(1):
        falling = max(total_steps - step, 0) / max(total_steps - rising, 1)
        yield peak * min(step / rising, falling)
