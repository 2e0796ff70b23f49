"""Fits the BiLSTM encoder to its corpus, and gives it the words of Docs."""

import logging
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.vectors import Vectors
from thinc.api import Model

from ..crf.numbering import distinct
from ..crf.packing import lengths_of
from ..extras import require_extra
from ..runtime.encoder import Encoder
from ..runtime.weights import Weights
from ..text.inputs import Text, WordFeatures
from ..text.layout import Layout
from ..text.sizes import EncoderSizes, WordSizes
from . import table
from . import vectors as vector_table
from .adversary import Adversary
from .download import EncoderUnavailable, find_encoder
from .features import N_SHAPE_FLAGS, N_SPECIAL_CHARS, Featurizer, learn_alphabet
from .frozen import measure_states
from .older import rows_of_new_words
from .rows import WordReader
from .settings import EncoderSettings, as_stored, settings_of
from .word_rows import common_words, drop_rates, rows_for

_WORD_SHARE = 0.2  # at first, or the model would lean on spellings and not learn from the states
_NO_TABLE = (
    "%s could not be downloaded (%s), so the model has no table, and is less accurate. "
    "Once it can be, delete the trained model and train again"
)

logger = logging.getLogger(__name__)


def _runtime(weights: Weights, **stored: Any) -> Encoder:
    return Encoder(weights, EncoderSizes.from_stored(stored))


class EncoderBridge(WordReader):
    adversary: Adversary | None = None
    common_words: dict[str, int] | None = None  # of the corpus that initialized it. Never saved

    def __init__(self) -> None:
        super().__init__("encoder", _runtime)
        self._featurizer: Featurizer | None = None

    def inputs(self, model: Model, docs: list[Doc], layout: Layout) -> tuple[Text, float]:
        groups = layout.lower[layout.form_of]
        if len(docs) > 1:
            groups += layout.doc_of * len(layout.lower)
        text = Text(
            layout.forms,
            layout.form_of,
            lengths_of(layout.starts),
            distinct(groups)[1],
            layout.doc_of,
            self.featurizer(model.attrs["lexicon"], docs[0].vocab.vectors),
            partial(model.layers[0].predict, (docs, layout)) if model.layers else None,
        )
        return text, model.attrs["dropout_rate"]

    def begin_words(self, model: Model, docs: list[Doc], layout: Layout) -> tuple[list, Callable]:
        text, rate = self.inputs(model, docs, layout)
        lowest, n_rows = settings_of(model).word_dropout, rows_of_new_words(model.attrs["lexicon"])

        def featurize(forms: list[str]) -> WordFeatures:
            rates = drop_rates(forms, self.common_words, lowest)
            return text.featurize(forms)._replace(drop_rates=rates, drop_rows=n_rows)

        inputs = text._replace(featurize=featurize), rate
        if self.adversary is None:
            return self.trainer.begin_update(inputs, model.ops)
        shape = len(layout), self.cfg["state_width"]
        return self.adversary.begin_update(self.trainer, inputs, shape, model.ops)

    def featurizer(self, lexicon: dict[str, Any], vectors: Vectors) -> Featurizer:
        """Vectors come from the Docs, as a sourced component keeps its old pipeline's vocab."""
        known = self._featurizer
        if known is None or not known.serves(lexicon, vectors):
            known = self._featurizer = Featurizer(lexicon, vectors)
        return known

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_featurizer": None, "common_words": None}


def initialize_encoder(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    if not X:
        raise ValueError("The encoder learns its words from the training data: give it examples.")
    settings, vectors = settings_of(model), X[0].vocab.vectors
    static, from_vectors = _uses_of(vectors, settings)
    layout = Layout(X, settings.ignore)
    counts = Counter(layout.forms[form] for form in layout.form_of.tolist())
    words = common_words(counts, settings.max_words) if settings.word_width else {}
    chars = learn_alphabet(counts)
    frozen = model.layers[0].initialize() if model.layers else None
    subwords = _table_for(model, settings)
    needs_vectors = static or from_vectors
    model.attrs["lexicon"] = {
        "rows": rows_for(words),
        "chars": chars,
        "max_chars": settings.max_chars,
        "shapes": settings.shapes,
        "static_vectors": static,
        "vectors": vector_table.VectorIndex(vectors).fingerprint() if needs_vectors else None,
    }
    n_flags = (vector_table.N_FLAGS if static else 0) + (N_SHAPE_FLAGS if settings.shapes else 0)
    table_width = None
    if subwords:
        model.attrs["lexicon"]["table"] = subwords
        n_flags, table_width = n_flags + table.N_FLAGS, table.N_SLOTS * subwords["width"]
    sizes = EncoderSizes(
        words=WordSizes(
            vector_width=vectors.shape[1],
            vector_slots=vector_table.N_SLOTS if static else 0,
            n_flags=n_flags,
            n_words=rows_for(words),
            word_width=settings.word_width,
            word_from_vectors=from_vectors,
            n_chars=len(chars) + N_SPECIAL_CHARS,
            char_width=settings.char_width,
            char_filters=settings.char_filters,
            char_kernel=settings.char_kernel,
            projection=settings.projection,
            table_width=table_width,
        ),
        lstm_width=settings.lstm_width,
        lstm_depth=settings.lstm_depth,
        memory=settings.memory,
        attention=settings.attention,
        state_width=frozen.get_dim("nO") if frozen else None,
    )
    bridge: Any = model.shims[0]
    bridge.common_words = words
    bridge.build(**as_stored(sizes))
    if frozen:
        mixer = bridge.module.mixer
        mean, scale = measure_states(frozen, X, layout.ignore)
        mixer.mean[:], mixer.scale[:] = mixer.mean.new_tensor(mean), mixer.mean.new_tensor(scale)
        bridge.module.words.normalize.weight.data.fill_(_WORD_SHARE)
    model.set_dim("nO", sizes.width, force=True)


def _table_for(model: Model, settings: EncoderSettings) -> dict[str, Any] | None:
    if not (settings.name and settings.table_width):
        return None
    if known := (model.attrs["lexicon"] or {}).get("table"):  # it learns nothing, so it stays
        return known
    require_extra("torch", "Training")
    try:
        find_encoder(settings.name, settings.revision)
    except EncoderUnavailable as error:
        if not settings.optional:
            raise
        logger.warning(_NO_TABLE, settings.name, error.reason)
        return None
    return table.make_table(settings.name, settings.revision, settings.table_width)


def _uses_of(vectors: Vectors, settings: EncoderSettings) -> tuple[bool, bool]:
    """Whether they are read as they are, and whether the embedding starts from them."""
    static = bool(vectors.size) if settings.static_vectors is None else settings.static_vectors
    from_vectors = settings.word_from_vectors and settings.word_width > 0
    if (static or from_vectors) and not vectors.size:
        raise ValueError(
            "The encoder is set to use vectors, but the pipeline has none. Set [initialize] "
            "vectors, or switch `static_vectors` and `word_from_vectors` off."
        )
    if from_vectors and settings.word_width != vectors.shape[1]:
        raise ValueError(f"`word_from_vectors` needs `word_width = {vectors.shape[1]}`.")
    return static, from_vectors
