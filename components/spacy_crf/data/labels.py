from pathlib import Path

from ..errors import InputError


def check_spellings(first_lines: dict[str, int], path: Path) -> None:
    """Refuse `per` beside `PER`, which would train as two types. Labels map to their first line."""
    spellings: dict[str, str] = {}
    for label, line in first_lines.items():
        other = spellings.setdefault(label.casefold(), label)
        if other != label:
            cause = (
                f"the label {label!r} is {other!r} on line {first_lines[other]}; use one spelling"
            )
            raise InputError(cause, path, line)
