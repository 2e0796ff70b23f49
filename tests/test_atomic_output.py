import os
import stat
import threading
from pathlib import Path

import pytest

from spacy_crf.errors import InputError
from spacy_crf.files import atomic_output
from support import require


def write(path, kind, text, fail=False):
    with atomic_output(path) as draft:
        if kind == "folder":
            draft.mkdir()
            draft = draft / text
        draft.write_text(text)
        if fail:
            raise KeyboardInterrupt


def contents(folder):
    return [path.is_file() and path.read_text() for path in sorted(folder.rglob("*"))]


@pytest.mark.parametrize(("kind", "folders"), [("file", []), ("folder", [False])])
def test_only_finished_output_replaces_the_old(tmp_path, kind, folders):
    write(tmp_path / "out", kind, "old")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "out", kind, "half", fail=True)
    assert contents(tmp_path) == [*folders, "old"]
    write(tmp_path / "out", kind, "new")
    assert contents(tmp_path) == [*folders, "new"]


@pytest.mark.parametrize("kind", ["file", "folder"])
def test_a_link_and_private_permissions_are_kept(tmp_path, kind):
    require(os.name == "posix", "links")
    real, link = tmp_path / "disk" / "real", tmp_path / "link"
    write(real, kind, "old")
    real.chmod(0o700)
    link.symlink_to(real)
    write(link, kind, "new")
    assert link.is_symlink()
    assert contents(real.parent)[-1] == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o700


def test_the_working_folder_stays_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path(), "folder", "old")
    write(Path(), "folder", "new")
    assert contents(Path()) == ["new"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    require(hasattr(os, "mkfifo"), "named pipes")
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
    reader.start()
    write(pipe, "file", "scores")
    reader.join(10)
    assert received == ["scores"]
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("present", "name", "kind", "cause"),
    [
        ("folder", "out", "file", "out: is a folder"),
        ("file", "out", "folder", "out: is a file"),
        ("file", "out/below", "file", "below: cannot be written"),
    ],
)
def test_a_path_of_the_wrong_kind_is_named_and_kept(tmp_path, present, name, kind, cause):
    write(tmp_path / "out", present, "old")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        write(tmp_path / name, kind, "new")
    assert contents(tmp_path) == before
