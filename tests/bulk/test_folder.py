import errno
import os
import shutil
from pathlib import Path

import pytest

from spacy_crf.bulk import folder

COMMAND = ["in", "--part-size", 100, "-o"]


@pytest.fixture
def begun(desk):
    Path("in").mkdir()
    desk.write("in/a.jsonl", ["Gent", None, "In Gent", None, "Zoë Maes"])
    desk.tag(*COMMAND, "out")
    return desk


@pytest.mark.parametrize("writes", range(9))
def test_a_run_stopped_at_any_write_resumes_to_the_same_files(begun, monkeypatch, writes):
    write, left = folder._write, iter(range(writes))

    def write_or_stop(path, data):
        if next(left, None) is None:
            raise OSError("no space left")
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(folder, "_write", write_or_stop)
        begun.tag(*COMMAND, "stopped")
    begun.tag(*COMMAND, "stopped")
    assert begun.files("stopped") == begun.files("out")


def test_a_complete_run_is_not_redone_for_a_touched_file_or_a_moved_model(begun):
    os.utime("in/a.jsonl", (0, 0))
    shutil.copytree(begun.model, "moved")
    assert "complete already" in begun.tag(*COMMAND, "out", model="moved").stderr
    assert len(begun.loads()) == 1


def test_resuming_is_refused_when_anything_differs(begun):
    before = begun.files("out")
    shutil.copytree(begun.model, "other")
    Path("other/entity_ruler/patterns.jsonl").write_text('{"label": "ORG", "pattern": "Gent"}')
    assert "another model" in begun.refusal(*COMMAND, "out", model="other")
    assert "--format was jsonl" in begun.refusal(*COMMAND, "out", "--format", "docbin")
    assert "--max-chars was" in begun.refusal(*COMMAND, "out", "--max-chars", 5)
    Path("in/b.txt").touch()
    assert "in/b.txt is new" in begun.refusal(*COMMAND, "out")
    Path("in/b.txt").unlink()
    source = Path("in/a.jsonl")
    status = source.stat()
    source.write_text(source.read_text().replace("Gent", "Genk"))
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "in/a.jsonl has changed" in begun.refusal(*COMMAND, "out")
    assert begun.files("out") == before


def test_a_deleted_part_is_noticed(begun):
    Path("out/records/part-0000001.jsonl").unlink()
    assert "part-0000001.jsonl is missing" in begun.refusal(*COMMAND, "out")


@pytest.mark.parametrize("part_size", [1, 1000])
def test_parts_are_not_mixed_or_replaced_when_the_progress_is_deleted(desk, part_size):
    desk.write("a.jsonl", ["Gent"] * 6)
    desk.tag("a.jsonl", "--part-size", part_size, "-o", "out")
    Path("out/progress.json").unlink()
    before = desk.files("out")
    assert "does not count" in desk.refusal("-o", "out", stdin="Lier")
    assert desk.files("out") == before


def test_standard_input_never_resumes(desk):
    desk.tag("-o", "out", stdin="Gent")
    assert "standard input" in desk.refusal("-o", "out", stdin="Genk")


@pytest.mark.parametrize("name", ["rejects.jsonl", "run.json"])
def test_another_programs_files_are_left_alone(desk, name):
    Path("out").mkdir()
    Path("out", name).write_text("{}")
    assert "; name another " in desk.refusal("-o", "out", stdin="Gent")
    assert Path("out", name).read_text() == "{}"


def test_a_full_disk_under_the_rejects_is_named(desk, monkeypatch):
    def fail(reject):
        raise OSError(errno.ENOSPC, "No space left on device")

    desk.write("a.jsonl", ["Gent", None])
    monkeypatch.setattr(folder, "reject_line", fail)
    with pytest.raises(OSError, match="rejects.jsonl: no room to write"):
        desk.tag("a.jsonl", "-o", "out")
