from pathlib import Path


class InputError(ValueError):
    """A fault in what the user gave us. Commands print it as one message, with no traceback."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None):
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.cause
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"


class NoRoomError(OSError):
    """A full disk, a quota or a limit on a file's size."""

    def __str__(self) -> str:
        return f"{self.filename}: no room to write ({self.strerror}); make room, or write elsewhere"


class SurrogateError(UnicodeEncodeError):
    def __str__(self) -> str:
        return (
            f"The text has half of a surrogate pair, {ascii(self.object[self.start])}, at offset "
            f"{self.start}. That is no character, and spaCy cannot hold it. Replace it, as "
            "text.encode(errors='replace').decode() does."
        )
