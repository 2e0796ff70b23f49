"""Rebuilds this library's wheel from its installed files, however they were installed."""

import base64
import hashlib
import zipfile
from importlib import metadata
from pathlib import Path

DISTRIBUTION = "spacy-crf"
_PACKAGE = Path(__file__).parents[1]
_WHEEL = "Wheel-Version: 1.0\nGenerator: spacy-crf\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_library_wheel(folder: Path) -> Path:
    installed = metadata.distribution(DISTRIBUTION)
    stem = f"{_PACKAGE.name}-{installed.version}"
    info = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "WHEEL": _WHEEL,
        **{n: installed.read_text(n) for n in ("entry_points.txt", "top_level.txt")},
        "licenses/LICENSE": installed.read_text("licenses/LICENSE")
        or installed.read_text("LICENSE"),
    }
    files = _package_files()
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in info.items() if text}
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[record] = "\n".join([*rows, f"{record},,\n"]).encode()

    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # undated, so the same files give the same wheel
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return wheel


def _package_files() -> dict[str, bytes]:
    """Read from the folder, since an editable install records none of its files."""
    names = sorted(path.relative_to(_PACKAGE.parent) for path in _PACKAGE.rglob("*"))
    return {
        name.as_posix(): (_PACKAGE.parent / name).read_bytes()
        for name in names
        if (_PACKAGE.parent / name).is_file()
        and not any(part == "__pycache__" or part.startswith(".") for part in name.parts)
    }


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
