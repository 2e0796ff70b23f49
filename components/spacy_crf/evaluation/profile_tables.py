"""A profile of corpora as tables of text."""

from collections.abc import Iterator
from pathlib import Path

from .profile import UNITS
from .scores import Scores, ratio
from .tables import Table, percent

_COUNTS = {
    "documents": "Documents",
    "sentences": "Sentences",
    "tokens": "Tokens",
    "entities": "Entities",
    "inner_entities": "Entities inside others",
    "unknown_tokens": "Tokens with no tag",
}
_SHARES = {
    "o_share": "Tokens tagged O",
    "capitalised_entity_tokens": "Entity tokens capitalised",
    "capitalised_o_tokens": "O tokens capitalised",
    "unseen_entity_tokens": "Entity tokens unseen in training",
    "unseen_entities": "Entities unseen in training",
    "tokens_with_vector": "Tokens with a vector",
    "entity_tokens_with_vector": "Entity tokens with a vector",
}


def profile_tables(result: Scores, show: int) -> Iterator[Table]:
    corpora = result["corpora"]
    names = [Path(corpus["name"]).name for corpus in corpora]
    if len(set(names)) < len(names):
        names = [corpus["name"] for corpus in corpora]
    rows = [[title, *(f"{c[key]:,}" for c in corpora)] for key, title in _COUNTS.items()]
    for unit in ("sentence", "document"):
        spreads = [c[f"{unit}_length"] for c in corpora]
        rows.append([f"Mean {unit} length", *(f"{spread['mean']:,.1f}" for spread in spreads)])
        rows.append([f"Longest {unit}", *(f"{spread['max']:,}" for spread in spreads)])
    yield Table("Counts", ["", *names], rows)
    rows = [
        [title, *(percent(c[key]) if key in c else "" for c in corpora)]
        for key, title in _SHARES.items()
        if key in corpora[-1]
    ]
    caption = f"The training data is {names[0]}." if len(names) > 1 else ""
    yield Table("Shares", ["%", *names], rows, caption)
    for title, column, key in (
        ("Labels", "Type", "labels"),
        ("Entity lengths", "Tokens", "entity_lengths"),
    ):
        groups = dict.fromkeys(group for c in corpora for group in c[key])
        rows = [
            [group, *(_part(c[key].get(group, 0), c["entities"]) for c in corpora)]
            for group in groups
        ]
        yield Table(title, [column, *names], rows)
    yield from _findings(result, show)


def _part(count: int, total: int) -> str:
    return f"{count:,} {ratio(count, total):6.1%}"


def _findings(result: Scores, show: int) -> Iterator[Table]:
    rows = [
        [f"{corpus['name']}, {row['place']}", row["text"], " ".join(row["tags"]), row["scheme"]]
        for corpus in result["corpora"]
        for row in corpus["invalid_sequences"]
    ]
    yield Table.listing("Invalid tag sequences", ["Place", "Text", "Tags", "Scheme"], rows, show)
    rows = [
        [row["text"], ", ".join(f"{label} {count:,}" for label, count in row["labels"].items())]
        for row in result["conflicts"]
    ]
    yield Table.listing("Names with conflicting labels", ["Name", "Labels"], rows, show)
    if pairs := result["shared"]:
        rows = [[p["corpus"], p["also_in"], *(f"{p[unit]:,}" for unit in UNITS)] for p in pairs]
        header = ["Corpus", "Also in", "Sentences", "Documents"]
        yield Table("Shared between splits", header, rows, text_columns=2)
        texts = dict.fromkeys(text for pair in pairs for text in pair["sentence_texts"])
        rows = [[text] for text in sorted(texts, key=len, reverse=True)]
        yield Table.listing("Distinct shared sentences", ["Longest first"], rows, show)
