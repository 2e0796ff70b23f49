import math
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

# So `batch_size` does not set the memory, and a batch's states stay in the processor's cache.
_TOKENS_AT_A_TIME = 8_000


def by_tokens(docs: Iterable[Doc], most_docs: float = math.inf) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        if batch and size + len(doc) > _TOKENS_AT_A_TIME:
            yield batch
            batch, size = [], 0
        batch.append(doc)
        size += len(doc)
        if len(batch) >= most_docs:  # at once: the next Doc of a stream may be long in coming
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
