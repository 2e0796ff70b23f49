"""Brings one asset's files into the assets folder, from the first source that has them."""

import errno
import hashlib
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import srsly

from spacy_crf.errors import InputError
from spacy_crf.outputs import atomic_output

from .sources import Unavailable, conda_install, conda_tool, download

Report = Callable[[str], None]
CATALOG = Path(__file__).parents[2] / "configs" / "assets.yml"


@dataclass(frozen=True)
class Asset:
    name: str
    url: str  # of a zip file or a wheel, or with a slash at its end, of the files' folder
    conda: str | None
    files: dict[str, str]  # a path inside the asset, and its sha256
    credit: dict[str, str] = field(default_factory=dict)


def file_name(url: str) -> str:
    return PurePosixPath(urlsplit(url).path).name


def by_hand(url: str, path: Path) -> str:
    return f"  Download {url}\n  and save it as {path}"


def fetch(
    asset: Asset, needed: Iterable[str], folder: Path, report: Report, local: Path | None = None
) -> None:
    """`local` is a folder that has the files. Raises `Unavailable`, with advice, if none serves."""
    target = folder / asset.name
    lacking = [name for name in needed if _sha256(target / name) != asset.files[name]]
    if not lacking:
        report(f"{target}: present, with the right checksums")
        return
    with tempfile.TemporaryDirectory() as scratch:
        tree = local or Path(scratch, "tree")
        try:
            origin = str(local) if local else _unpack_first_source(asset, folder, tree, report)
        except Unavailable as reason:
            wrong = [name for name in lacking if (target / name).exists()]
            state = f"has the wrong checksum for {', '.join(wrong)}" if wrong else "is missing"
            advice = by_hand(asset.url, folder / file_name(asset.url))
            if asset.url.endswith("/"):
                advice = "\n".join(by_hand(asset.url + name, target / name) for name in lacking)
            raise Unavailable(f"{target} {state} ({reason}).\n{advice}") from None
        # Files that only another language needs are kept too: fetching again can take minutes.
        found = {name: path for name in asset.files if (path := _find(asset, name, tree))}
        for name in lacking:
            if name not in found:
                raise InputError(f"holds no {name} with sha256 {asset.files[name]}", origin)
        for name, path in found.items():
            with atomic_output(target / name) as draft:
                shutil.copyfile(path, draft)
    report(f"{target}: taken from {origin}, with the right checksums")


def fetch_listed(
    name: str,
    folder: Path,
    report: Report,
    needed: Iterable[str] | None = None,
    local: Path | None = None,
) -> Path:
    """An asset of the catalog, whole unless `needed` names some files. Gives its folder."""
    asset = Asset(name, **srsly.read_yaml(CATALOG)["assets"][name])
    try:
        fetch(asset, needed or asset.files, folder, report, local)
    except Unavailable as advice:
        raise InputError(str(advice)) from None
    return folder / name


def _unpack_first_source(asset: Asset, folder: Path, tree: Path, report: Report) -> str:
    if asset.url.endswith("/"):
        tree.mkdir()
        for name in asset.files:
            report(f"Downloading {asset.url}{name}")
            download(asset.url + name, tree / name)
        return asset.url
    archive = folder / file_name(asset.url)
    if archive.exists():
        _unzip(asset, archive, tree, str(archive))
        return str(archive)
    try:
        report(f"Downloading {asset.url}")
        download(asset.url, tree.with_name("archive"))
    except Unavailable as no_download:
        if asset.conda is None:
            raise
        try:
            tool = conda_tool()
            # The advice comes first, as conda can take minutes even to find that it is offline.
            report(
                f"Installing {asset.conda} from conda-forge, as {no_download}.\n"
                f"That can take minutes. To skip it:\n{by_hand(asset.url, archive)}"
            )
            conda_install(tool, asset.conda, tree)
        except Unavailable as no_conda:
            raise Unavailable(f"{no_download}; {no_conda}") from None
        return f"conda-forge's {asset.conda}"
    _unzip(asset, tree.with_name("archive"), tree, asset.url)
    return asset.url


def _unzip(asset: Asset, archive: Path, tree: Path, origin: str) -> None:
    try:
        with zipfile.ZipFile(archive) as members:
            members.extractall(tree, [m for m in members.namelist() if m.endswith((*asset.files,))])
    # Damage can also look like a password, an unknown method or a negative offset.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            raise
        raise InputError(f"is corrupt ({error}); download it again", origin) from None


def _find(asset: Asset, name: str, tree: Path) -> Path | None:
    """Every source has its own folders around the files, so the checksum picks the one."""
    return next((path for path in tree.rglob(name) if _sha256(path) == asset.files[name]), None)


def _sha256(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
