"""Finds the marks of Markdown, and their like in plain text: bullets, rules and quoted replies."""

import re
from collections import Counter
from collections.abc import Iterator

from .marks import BORDER, INLINE, Mark

_BULLETS = "•◦▪▫‣⁃∙·●○■□◆◇►▶➢➤→✓✔☐☑☒\uf0a7\uf0b7"  # the last two are Word's
_DRAWN = "\u2500-\u257f"  # box drawing
_LINE_START = re.compile(
    rf"""\n(?P<quote>(?:[ \t]*+>)++)?+[ \t]*+(?:
        (?P<rule>(?:[-=_*~#+|:{_DRAWN}][ \t]*+){{2,}}+(?=\r?\n)
            | (?:```|~~~)[\w+-]*(?=\s*\n) | \[[^\]\n]{{1,99}}\]:[ ]+https?://\S+)
      | (?P<heading>\#{{1,6}})[ \t]
      | (?P<bullet>[{_BULLETS}])
      | (?P<dash>[-*+–—](?:[ ]\[[ xX]\])?)[ \t]
      | (?P<tight_dash>-)(?=[^\W\d])
      | (?P<number>\(?\d{{1,3}}(?:\.\d{{1,3}})*[.)])(?!\d)
      | (?P<letter>\(?(?:[a-z]|[ivx]{{1,4}}|[IVX]{{2,4}})[.)]|\(?[A-Z]\))[ \t]
      | (?(quote)|(?!))
    )""",
    re.VERBOSE,
)
_MAY_BE_PROSE = "dash", "tight_dash", "number", "letter"
_BLANK_LINE = re.compile(r"\n[ \t>]*+\r?\n")
_HEADING_END = re.compile(r"(?:[ \t]#+[ \t]*)?\r?\n")

# An address or a number, unlike the names in "[chair](Gent)" and "[10:32][Anke]".
_TARGET = r"""(?: \( (?=[^\s()/.#:]*+[/.#:]) [^\s()]*+ (?:\([^\s()]*+\)[^\s()]*+)*+
    (?:\s+"[^"\n]{0,200}")? \) | \[\d*\] )"""
_ADDRESS = r"(?:https?://|mailto:)[^\s<>]++|[\w.+-]{1,64}@[\w.-]++"
_IN_LINE = re.compile(
    rf"""(?P<link>!?\[)(?=[^\[\]]{{0,500}}\]{_TARGET}) | (?P<target>\]{_TARGET})
      | (?P<footnote>\[\^\w{{1,20}}\]:?) | (?P<data_end>\]\]>)
      | (?P<opens><)(?:{_ADDRESS})(?P<closes>>)
      | ://(?:[^\s<>\[\]|*`]*[^\W_] | [^\s<>\[\]|*`]*+)  # the marks in a URL are its own
      | (?P<border>[|¦{_DRAWN}]+ | ={{4,}} | -{{4,}} | _{{4,}} | \*{{4,}} | \.{{5,}})
      | (?<!\w)(?P<code>`)[^`\n]{{1,200}}(?P<code_end>`)(?!\w)
      | (?P<emphasis>\*{{2,3}} | ~~ | (?<![\w*])[*_]++(?=\S) | (?<=\S)(?<![*_])[*_]++(?![\w*]))""",
    re.VERBOSE,
)
# Most texts have none of these, and looking for them is far quicker than the pattern.
_SIGNS = *"*_`|¦<─│═║", "](", "][", "[^", "~~", "====", "----", "....."
_PLAIN_START = re.compile(r"[^\W\d_](?<![ivxIVX])[^\W\d_]|[\"'‘“]")


def find_line_starts(text: str) -> Iterator[Mark]:
    if "\n" not in text and _PLAIN_START.match(text):
        return
    lines = f"\n{text}\n".replace("\ufeff", " ")  # so each offset in it is one too high
    matches = list(_LINE_START.finditer(lines))
    items = _list_items(matches)
    for match in matches:
        kind = match.lastgroup
        if kind and kind != "quote" and (kind not in _MAY_BE_PROSE or match in items):
            yield Mark(match.start(kind) - 1, match.end(kind) - 1, BORDER)
        if kind == "heading" and (end := _HEADING_END.search(lines, match.end(kind))):
            yield Mark(end.start() - 1, min(end.end() - 1, len(text)), BORDER)
    yield from _quote_marks([match for match in matches if match["quote"]], len(text))


def _list_items(matches: list[re.Match[str]]) -> set[re.Match[str]]:
    """A dash or a number may also start a wrapped line of prose, but seldom twice in a row."""
    doubtful = [match for match in matches if match.lastgroup in _MAY_BE_PROSE]
    places, paragraph, end = [], 0, 0
    for match in doubtful:
        paragraph += bool(_BLANK_LINE.search(match.string, end, match.start() + 1))
        places.append((match.lastgroup, paragraph))
        end = match.start()
    in_paragraph, in_text = Counter(places), Counter(kind for kind, _ in places)
    if len({match["letter"] for match in doubtful} - {None}) == 1:  # as in "v. Dijk" and "v. Dam"
        in_paragraph = Counter(place for place in places if place[0] != "letter")
        in_text["letter"] = 0
    items = set()
    for match, place in zip(doubtful, places, strict=True):
        before = match.string[max(match.start() - 20, 0) : match.start()].rstrip(" \t\r>")
        is_first = not before or before.endswith(("\n", ":"))
        if in_paragraph[place] > 1 or (is_first and (place[0] == "dash" or in_text[place[0]] > 1)):
            items.add(match)
    return items


def _quote_marks(quoted: list[re.Match[str]], length: int) -> Iterator[Mark]:
    """A quoted paragraph reads on over its `>`, until their number changes."""
    depth_at = {match.start(): match["quote"].count(">") for match in quoted}
    going_on = set()
    for match in quoted:
        start, end = match.span("quote")
        start = match.string.index(">", start)
        yield Mark(start - 1, end - 1, INLINE if match.start() in going_on else BORDER)
        line_end = match.string.index("\n", end)
        if depth_at.get(line_end) == depth_at[match.start()]:
            going_on.add(line_end)
        elif line_end <= length:
            yield Mark(line_end - 1, line_end, BORDER)


def find_in_lines(text: str) -> Iterator[Mark]:
    if any(map(text.__contains__, _SIGNS)):
        for match in _IN_LINE.finditer(text):
            for kind, found in match.groupdict().items():
                if found:
                    yield Mark(*match.span(kind), BORDER if kind == "border" else INLINE)
