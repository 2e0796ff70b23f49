"""Finds e-mail addresses, phone numbers and bank numbers."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import regex

from ...text.scripts import UNSPACED
from .repeats import Hidden

EMAIL, PHONE, BANK = CONTACTS = "EMAIL", "PHONE", "BANK"

_ANY_EMAIL = (
    r"(?<![\w.+-])\w(?:[\w.+-]|(?<=\w)['’](?=\w)){0,63}?(?:@|%40|&#64;|&#x40;|&commat;)"
    r"[\w-]++(?:\.[\w-]++)++"
)
_EMAIL = re.compile(_ANY_EMAIL)
# Chinese has no space around an address, and Korean none before a particle.
_EMAIL_IN_ASCII = re.compile(_ANY_EMAIL, re.ASCII)
_SYLLABLE = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_GAP = "[ \u00a0\u202f.-]"
_MAY_BE_IBAN = re.compile(
    rf"(?<![A-Za-z0-9])(?=([A-Za-z]{{2}} ?[0-9]{{2}}(?:{_GAP}?[A-Za-z0-9]){{11,30}}))"
)
_ENDS_A_GROUP = re.compile(r"[A-Za-z0-9]+")
_MAY_BE_CARD = re.compile(
    rf"(?<![\d.,])[2-6]\d{{3}}(?:({_GAP}?)\d{{4}}\1\d{{4}}\1\d{{4}}|({_GAP}?)\d{{6}}\2\d{{4,5}})(?!\d)"
)
_MAY_BE_PHONE = re.compile(r"[+＋(]{0,2}\d(?:[ \u00a0\u202f./()\u2010-\u2015-]{0,3}\d){6,}")
# Most countries start a national number with 0, and between them they use about every such number.
_WITH_TRUNK_ZERO = re.compile(
    r"(?<![A-Za-z\d])(?<!\d[./-])"  # not the end of another number
    r"(?!\d\d([./-])\d\d\1(?:19|20)?\d\d(?![./-]?\d))"  # nor a date
    r"(?:\(0|0)[1-9](?:[ \u00a0\u202f./()\u2010-\u2015-]{0,3}\d){7,}"  # or several
)
# Where a language is spoken and a number starts otherwise.
_REGIONS = {
    **dict.fromkeys(["ca", "eu", "gl"], "ES"),
    **dict.fromkeys(["nb", "nn"], "NO"),
    **dict.fromkeys(["bn", "gu", "hi", "kn", "ml", "mr", "ta", "te"], "IN"),
    **{lang: lang.upper() for lang in ["is", "it", "lt", "lv", "pl", "ru"]},
    **{"cs": "CZ", "da": "DK", "el": "GR", "en": "US", "es": "ES MX CO CL", "et": "EE"},
    **{"fr": "CA", "lb": "LU", "pt": "PT BR", "zh": "CN HK"},
}
_DATE = re.compile(
    r"(?:\d\d?([./-])\d\d?\1\d{4}|\d{4}([./-])\d\d?\2\d\d?|(?:19|20)\d\d ?[/–-] ?(?:19|20)\d\d)\b"
)


_DECIMAL = re.compile(r"\d+\.\d+")


def find_contacts(text: str, lang: str) -> list[Hidden]:
    """Of two that overlap, the earlier in the list has the right label."""
    found = list(_addresses(text))
    if any(map(str.isdigit, text)):
        found += [*_bank_numbers(text), *_phone_numbers(text, lang)]
    return found


def _addresses(text: str) -> Iterator[Hidden]:
    plain = _EMAIL_IN_ASCII.finditer(text) if _SYLLABLE.search(text) else ()
    inner = [match.span() for match in plain if _is_set_off(text, *match.span())]
    yield from (Hidden(*extent, EMAIL) for extent in inner)
    for match in _EMAIL.finditer(text):
        if bisect_left(inner, (match.start(),)) == bisect_left(inner, (match.end(),)):
            yield Hidden(*match.span(), EMAIL)


def _is_set_off(text: str, start: int, end: int) -> bool:
    """As "renée@b.be" does not start after its "é"."""
    beside = text[max(start - 1, 0) : start] + text[end : end + 1]
    return not any(map(str.isalnum, _SYLLABLE.sub("", beside)))


def _bank_numbers(text: str) -> Iterator[Hidden]:
    from stdnum import iban, luhn

    for match in _MAY_BE_IBAN.finditer(text):
        for group in _ENDS_A_GROUP.finditer(match[1]):
            number = "".join(filter(str.isalnum, match[1][: group.end()]))
            # Its form is enough, as one with a slip in it still points to a person.
            if len(number) > 14 and iban.is_valid(
                number[:2] + iban.calc_check_digits(number) + number[4:], check_country=False
            ):
                yield Hidden(match.start(), match.start() + group.end(), BANK)
    for match in _MAY_BE_CARD.finditer(text):
        if luhn.is_valid("".join(filter(str.isdigit, match[0]))):
            yield Hidden(*match.span(), BANK)


def _phone_numbers(text: str, lang: str) -> Iterator[Hidden]:
    import phonenumbers

    yield from (Hidden(*match.span(), PHONE) for match in _WITH_TRUNK_ZERO.finditer(text))
    spoken = " ".join(_REGIONS.values()) if lang == "xx" else _REGIONS.get(lang, "")
    valid, possible = phonenumbers.Leniency.VALID, phonenumbers.Leniency.POSSIBLE
    searches = [(None, possible), *((region, valid) for region in sorted({*spoken.split()}))]
    for digits in _MAY_BE_PHONE.finditer(text):
        shown = re.sub("^00", " +", digits[0])
        for region, leniency in searches:
            for match in phonenumbers.PhoneNumberMatcher(shown, region, leniency):
                if not _DATE.match(match.raw_string) and not _DECIMAL.fullmatch(digits[0]):
                    start = 0 if match.start == 1 and shown != digits[0] else match.start
                    yield Hidden(digits.start() + start, digits.start() + match.end, PHONE)
