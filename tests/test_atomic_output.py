import os
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch

from spacy_crf.errors import InputError, NoRoomError
from spacy_crf.outputs import atomic_output
from support import file_size_limit, names_in, require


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


HOLDER = """
import sys
from pathlib import Path
from spacy_crf.outputs import atomic_output

with atomic_output(Path(sys.argv[1])) as draft:
    draft.write_text("unfinished")
    print(draft, flush=True)
    input()
"""


def test_a_draft_is_cleared_once_its_process_is_dead_and_no_sooner(tmp_path):
    folder = tmp_path / "folder"
    command = [sys.executable, "-c", HOLDER, folder / "theirs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        draft = Path(os.fsdecode(holder.stdout.readline().strip()))
        write(folder / "ours", "file", "beside it")
        write(folder, "folder", "around it")
        assert draft.read_text() == "unfinished"
        holder.kill()
    (folder / ".partial-notes").mkdir()
    write(folder / "ours", "file", "beside it")
    assert names_in(folder) == [".partial-notes", "around it", "ours"]


def test_a_draft_of_the_same_process_is_not_cleared(tmp_path):
    with atomic_output(tmp_path / "first") as draft:
        draft.write_text("first")
        write(tmp_path / "second", "file", "second")
    assert contents(tmp_path) == ["first", "second"]


def save_tensor(path):
    with path.open("wb") as file:
        torch.save(torch.zeros(10**6), file)


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        (lambda path: path.write_bytes(bytes(4 * 10**6)), "inner"),
        (lambda path: np.save(path, np.zeros(10**6)), "inner"),
        (save_tensor, "inner"),
        (lambda path: shutil.copytree("source", path), "inner/large"),
        (lambda path: shutil.copyfile("source/large", path), "inner"),
    ],
    ids=["write", "numpy", "torch", "copytree", "copyfile"],
)
def test_with_no_room_the_output_is_named_and_not_its_draft(tmp_path, monkeypatch, writer, name):
    monkeypatch.chdir(tmp_path)
    Path("source").mkdir()
    Path("source/large").write_bytes(bytes(4 * 10**6))
    with (
        pytest.raises(NoRoomError) as caught,
        file_size_limit(2 * 10**6),
        atomic_output(Path("out")) as outer,
        atomic_output(outer / "inner") as draft,
    ):
        writer(draft)
    assert str(caught.value).startswith(f"{Path('out', name)}: no room to write")
    assert names_in() == ["source"]


def test_another_fault_is_not_taken_for_a_full_disk(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"), atomic_output(tmp_path / "out") as draft:
        shutil.copyfile(tmp_path / "absent", draft)
