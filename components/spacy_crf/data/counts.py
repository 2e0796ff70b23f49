from collections import Counter
from collections.abc import Sequence

from spacy.tokens import Doc

from ..entities import entities_of


def describe_corpus(docs: Sequence[Doc]) -> str:
    """One line of counts, by which a user can tell whether a file was read as they meant."""
    labels = Counter(entity.label_ for doc in docs for entity in entities_of(doc))
    marked = [doc for doc in docs if doc.has_annotation("SENT_START")]
    sentences = sum(1 for doc in marked for _ in doc.sents)
    unknown = sum(int((doc.to_array("ENT_IOB") == 0).sum()) for doc in docs)

    counts = [f"{len(docs):,} Docs"]
    if len(marked) == len(docs):
        counts.append(f"{sentences:,} sentences")
    else:
        counts[0] += f" ({len(docs) - len(marked):,} with no sentences marked)"
    counts.append(f"{sum(map(len, docs)):,} tokens")
    parts_of_speech = {key for doc in docs for key in doc.to_array("TAG").tolist()} - {0}
    if unknown < sum(map(len, docs)) or not parts_of_speech:
        if unknown:
            counts[-1] += f" ({unknown:,} with an unknown tag)"
        counts.append(f"{labels.total():,} entities")
    if labels:
        counts[-1] += f" ({', '.join(f'{name} {n:,}' for name, n in sorted(labels.items()))})"
    if n_inner := labels.total() - sum(len(doc.ents) for doc in docs):
        counts.append(f"{n_inner:,} of them nested or overlapping")
    if parts_of_speech:
        counts.append(f"{len(parts_of_speech):,} POS tags")
    return ", ".join(counts)
