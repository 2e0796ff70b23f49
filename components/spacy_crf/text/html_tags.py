"""Finds the tags of HTML and XML in a text that may be neither."""

import re
from collections.abc import Iterator

from .marks import BORDER, INLINE, Mark

# fmt: off
_INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "img", "ins", "kbd", "mark", "q", "s", "samp", "small", "span", "strike", "strong", "sub",
    "sup", "time", "tt", "u", "var", "wbr",
}
_BLOCK = {
    "address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "col",
    "dd", "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1",
    "h2", "h3", "h4", "h5", "h6", "head", "header", "hr", "html", "input", "label", "legend", "li",
    "link", "main", "meta", "nav", "ol", "option", "p", "pre", "section", "select", "summary",
    "table", "tbody", "td", "textarea", "tfoot", "th", "thead", "title", "tr", "ul",
}
# fmt: on
ELEMENTS = _INLINE | _BLOCK | {"script"}
_NAME = r"[A-Za-z][A-Za-z0-9]*+(?:[:_-][A-Za-z0-9]++)*+"
# No part runs on past the next opening of its kind, so unclosed ones take linear time.
_TAG = re.compile(
    rf"""<(?:
        !--(?:(?!<!--).)*?-->
      | (?P<code>(?i:script|style))\b(?:(?!<(?i:script|style)\b).)*?</(?i:script|style)\s*>
      | !\[CDATA\[ | ![A-Za-z\[][^<>]*+> | \?[^<>]*\?>
      | (?P<closes>/)?(?P<name>{_NAME})
        (?P<attributes>(?:\s++[^\s<>"'=/]++(?:\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?)*+)
        \s*(?P<is_empty>/)?>
    )""",
    re.VERBOSE | re.DOTALL,
)
_CLOSING = re.compile(rf"</({_NAME})\s*>")
_NEXT_TAG = re.compile(r"\s*<")
_REST_OF_LINE = re.compile(r"[ \t]*\r?\n[ \t]*")


def find_tags(text: str) -> Iterator[Mark]:
    closed = set(_CLOSING.findall(text))
    end = 0
    for match in _TAG.finditer(text):
        if match["name"] is None:
            yield Mark(*match.span(), INLINE if match[0].startswith("<!--") else BORDER)
        elif not _is_tag(match, closed):
            continue
        elif _is_inline(match):
            yield from _with_its_own_line(match, end)
        else:
            yield Mark(*match.span(), BORDER)
        end = match.end()


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    """Not `a <b and c> d`, nor the speaker in a chat log's `<Mark> hello`."""
    name, attributes = match["name"], match["attributes"]
    if match["closes"] or match["is_empty"] or "=" in attributes or name in closed:
        return True
    is_known = name.lower() in _INLINE or name.lower() in _BLOCK
    return is_known and not attributes and (name.islower() or name.isupper())


def _is_inline(match: re.Match[str]) -> bool:
    """An XML element that closes just before another tag is a field of a record."""
    name = match["name"].lower()
    if name in _INLINE or name in _BLOCK:
        return name in _INLINE
    return not (match["closes"] and _NEXT_TAG.match(match.string, match.end()))


def _with_its_own_line(match: re.Match[str], earlier_end: int) -> Iterator[Mark]:
    """Formatters put a tag on a line of its own, and those line breaks mean nothing."""
    text, (start, end) = match.string, match.span()
    before = text[earlier_end:start]
    gap = before[len(before.rstrip()) :]
    after = _REST_OF_LINE.match(text, end) if gap.count("\n") == 1 else None
    if after:
        yield Mark(start - len(gap), start, INLINE)
    yield Mark(start, end, INLINE)
    if after:
        yield Mark(*after.span(), INLINE)
