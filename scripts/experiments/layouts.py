"""Writes a corpus's names into lists, tables and mail, and its articles as markup."""

import html
import random
import re
import textwrap
from collections.abc import Callable, Iterator
from html.entities import codepoint2name
from itertools import pairwise

from spacy.tokens import Doc, Span

# Each `{}` takes a name: of a person for P, a place for L, an organisation for O, or any for A.
TEMPLATES = {
    "Lists": [
        "Aanwezig:\n{P}\n{P}\n{P}\n{P}\n{P}",
        "{A}\r\n{A}\r\n{A}\r\n{A}",
        "Wij bezoeken deze plaatsen:\n- {L}\n- {L}\n- {L}\nDaarna keren we terug naar huis.",
        "Deelnemers\n\n1. {P}\n2. {P}\n3. {O}\n4. {O}",
        "  • {P} ({O})\n  • {P} ({O})\n  • {P} ({L})",
        "Het bestuur is gekozen.\n{P}, voorzitter\n{P}, secretaris\n{P}, penningmeester",
        "<ul>\n<li>{A}</li>\n<li><b>{A}</b></li>\n<li>{A}</li>\n</ul>",
    ],
    "Tables": [
        "Naam\tWoonplaats\tWerkgever\n{P}\t{L}\t{O}\n{P}\t{L}\t{O}",
        "| Wie | Waar | Bedrag |\n|---|---|--:|\n| {P} | {L} | 12 |\n| {O} | {L} | 340 |",
        "Naam  Plaats  Punten\n{P}  {L}  31\n{P}  {L}  7\n{O}  {L}  112",
        "naam;plaats;jaar\n{P};{L};1998\n{P};{L};2001\n{P};{L};1987",
        "<table><tr><td>{P}</td><td>{O}</td></tr><tr><td>{P}</td><td>{L}</td></tr></table>",
    ],
    "Mail, addresses and chat": [
        "Van: {P} <info@example.org>\nAan: {P}\nCc: {P}; {P}\nOnderwerp: Verslag\n\nZie bijlage.",
        "Beste {P},\n\nDank voor uw bericht.\n\nMet vriendelijke groet,\n{P}\nDirecteur\n{O}\n{L}",
        "{O}\nT.a.v. {P}\nPostbus 120\n3000 {L}\n{L}",
        "Akkoord.\n\nOp 3 mei schreef {P}:\n> Kan het morgen?\n>\n> Groeten,\n> {P}\n> {O}",
        "[09:12] {P}: ben je er al\n[09:13] {P}: Bijna, ik sta nog in {L}\n[09:15] {P}: goed",
    ],
    "Pairs joined by a dash": [
        "De trein {L}–{L} rijdt vandaag niet.",
        "Het duel {P}–{P} bleef onbeslist.",
        "De fusie {O}—{O} gaat door.",
        "{L}–{L}",
    ],
}
_LABELS = {"P": ["PER"], "L": ["LOC"], "O": ["ORG"], "A": ["PER", "LOC", "ORG"]}
_TIMES = 40
_MARKED = 0.5  # the share of an article's names that are in bold, a link or the like
Piece = tuple[str, str]  # a text, and its label or ""


def filled(docs: list[Doc], templates: list[str]) -> list[Doc]:
    """Each name is a mention from `docs`."""
    draw, entities = random.Random(0), [ent for doc in docs for ent in doc.ents]
    pools = {key: [e for e in entities if e.label_ in labels] for key, labels in _LABELS.items()}
    written = []
    for template in templates * _TIMES:
        pieces = [(part, "") for part in re.split(r"\{(\w)\}", template)]
        names = [draw.choice(pools[key]) for key, _ in pieces[1::2]]
        pieces[1::2] = [(name.text, name.label_) for name in names]
        written.append(_doc(docs[0], _aligned(pieces) if "Punten" in template else pieces))
    return written


def as_html(prose: Doc) -> Doc:
    def escape(text: str) -> str:
        named = (f"&{codepoint2name[ord(c)]};" if ord(c) in codepoint2name else c for c in text)
        return "".join(named).replace("'", html.escape("'")).replace("\n\n", "</p>\n<p>")

    tags = ("<b>", "</b>"), ('<a href="/zoek?q=1&amp;p=2">', "</a>"), ("<span class=n>", "</span>")
    start = '<html><head><style>p { color: red }</style></head>\n<body class="news">\n<p>'
    return _doc(prose, [(start, ""), *_marked(prose, tags, escape), ("</p></body></html>", "")])


def as_markdown(prose: Doc) -> Doc:
    marks = ("__", "__"), ("**", "**"), ("_", "_"), ("[", "](https://example.org/a_b)")
    return _doc(prose, list(_marked(prose, marks, str)))


def hard_wrapped(prose: Doc, width: int) -> Doc:
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    text = "\n".join(map(wrapper.fill, prose.text.split("\n"))).ljust(len(prose.text))
    return _doc(prose, _pieces(prose, text))


def _pieces(doc: Doc, text: str) -> list[Piece]:
    edges = [0, *(edge for e in doc.ents for edge in (e.start_char, e.end_char)), len(text)]
    labels = [label for ent in doc.ents for label in ("", ent.label_)] + [""]
    return [(text[a:b], label) for (a, b), label in zip(pairwise(edges), labels, strict=True)]


def _marked(
    prose: Doc, marks: tuple[tuple[str, str], ...], escape: Callable[[str], str]
) -> Iterator[Piece]:
    draw = random.Random(len(prose))
    for text, label in _pieces(prose, prose.text):
        opening, closing = draw.choice(marks) if label and draw.random() < _MARKED else ("", "")
        yield from [(opening, ""), (escape(text), label), (closing, "")]


def _aligned(pieces: list[Piece], width: int = 26) -> list[Piece]:
    """Pads each gap of two spaces, so that the cells start in the same columns."""
    padded, column = [], 0
    for text, label in pieces:
        for part in re.split("(  |\n)", text):
            part = " " * (2 + -(column + 2) % width) if part == "  " else part
            column = 0 if part == "\n" else column + len(part)
            padded.append((part, label))
    return padded


def _doc(source: Doc, pieces: list[Piece]) -> Doc:
    """One token a piece: it is only scored by its characters."""
    pieces = [piece for piece in pieces if piece[0]]
    doc = Doc(source.vocab, [text for text, _ in pieces], [False] * len(pieces))
    doc.set_ents([Span(doc, i, i + 1, label) for i, (_, label) in enumerate(pieces) if label])
    return doc
