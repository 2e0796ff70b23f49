"""The two ways to get a file that is not here: its address, and conda-forge."""

import http.client
import os
import queue
import shutil
import subprocess
import threading
import urllib.request
from pathlib import Path

from tqdm import tqdm

from spacy_crf.errors import InputError

ANSWER_SECONDS = 6.0
_STALL_SECONDS = 60.0
_CONDA_TOOLS = ("micromamba", "mamba", "conda")


class Unavailable(Exception):
    """This source has nothing to give, so the next one is tried."""


def download(url: str, target: Path) -> None:
    with _open(url) as response, target.open("wb") as file:
        try:
            with tqdm.wrapattr(file, "write", response.length, disable=None, leave=False) as shown:
                shutil.copyfileobj(response, shown)
        except (http.client.HTTPException, ConnectionError, TimeoutError) as error:
            raise InputError(f"the download broke off ({error}); run it again", url) from None
        if response.length:
            raise InputError(f"the download lacks {response.length:,} bytes; run it again", url)


def _open(url: str) -> http.client.HTTPResponse:
    # A thread, because urlopen's timeout leaves out DNS and starts anew for each IP address.
    answers: queue.SimpleQueue = queue.SimpleQueue()

    def ask() -> None:
        try:
            answers.put(urllib.request.urlopen(url, timeout=_STALL_SECONDS))
        except (OSError, ValueError, http.client.HTTPException) as error:
            answers.put(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        answer = answers.get(timeout=ANSWER_SECONDS)
    except queue.Empty:
        raise Unavailable(f"its address gave no answer in {ANSWER_SECONDS:g} seconds") from None
    if isinstance(answer, Exception):
        raise Unavailable(f"the download failed: {getattr(answer, 'reason', answer)}")
    return answer


def conda_tool() -> str:
    for name in _CONDA_TOOLS:
        if tool := shutil.which(name):
            return tool
    raise Unavailable("no micromamba, mamba or conda on PATH")


def conda_install(tool: str, package: str, prefix: Path) -> None:
    options = ["-y", "-p", os.fspath(prefix), "-c", "conda-forge", "--override-channels"]
    result = subprocess.run(
        [tool, "create", *options, "--no-deps", package],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        last_line = (result.stderr or result.stdout).strip().rpartition("\n")[2].strip()
        raise Unavailable(f"{Path(tool).name} could not install {package}: {last_line}")
