"""The other ways in which corpora spell B-PER."""

import re
from collections import Counter

from .tags import UNKNOWN, prefix_of

_UNNAMED = "ENTITY"
_PREFIX, _LABEL = "(?P<prefix>[BIESLUM])", r"(?P<label>\S(?:.*\S)?)"
_BEFORE, _AFTER, _ALONE = (
    re.compile(pattern)
    for pattern in (f"{_PREFIX}[-_:.\u2013]{_LABEL}", f"{_LABEL}[-_]{_PREFIX}", _PREFIX)
)
_MOST_TAGS = 2000  # a column with more values holds words


def usual_spellings(counts: Counter[str]) -> tuple[dict[str, str], list[str]]:
    """What to read for these values of one column, and notes on what that assumes.

    A word may look like such a tag, as Hepatitis-B does, so most of the column must be spelt alike.
    """
    if len(counts) > _MOST_TAGS:
        return {}, []
    marked = Counter({tag: n for tag, n in counts.items() if prefix_of(tag) not in ("O", UNKNOWN)})
    fitting = {
        pattern: [found for tag in marked if (found := pattern.fullmatch(tag))]
        for pattern in (_BEFORE, _AFTER, _ALONE)
    }
    sizes = {pattern: sum(marked[found[0]] for found in own) for pattern, own in fitting.items()}
    pattern = max(sizes, key=sizes.__getitem__)
    has_outside = "O" in counts or "o" in counts
    opens = any(found["prefix"] == "B" for found in fitting[pattern])
    if 2 * sizes[pattern] <= marked.total() or not (opens or (has_outside and pattern != _ALONE)):
        return {}, []
    if pattern == _ALONE:
        if not has_outside or sizes[pattern] < marked.total():
            return {}, []
        note = f"the tags have no label, so they get {_UNNAMED}; --map {_UNNAMED}=NAME renames it"
        return {tag: f"{tag}-{_UNNAMED}" for tag in marked}, [note]
    usual = {found[0]: f"{found['prefix']}-{found['label']}" for found in fitting[pattern]}
    usual = {old: new for old, new in usual.items() if old != new}
    if pattern == _AFTER and "-" in counts and not has_outside:  # as in Korean corpora
        return usual | {"-": "O"}, ["no tag is O, so - is read as O, and not as unknown"]
    return usual, []
