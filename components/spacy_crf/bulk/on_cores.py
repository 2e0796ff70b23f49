"""Tags chunks on this machine's cores, and gives the parts back in order.

Each worker has a pipe of its own. In the standard library's pools all workers share one, so a
worker that is killed while it sends a result leaves the parent waiting for ever.
"""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from multiprocessing.connection import Connection, wait
from typing import Any

from ..errors import InputError
from .chunks import Chunk
from .tagger import Job, Part, Tagger

_CHUNKS_AHEAD = 4  # for each worker: how far the others may run ahead of a slow chunk


def available_cores() -> int:
    from joblib import cpu_count  # knows affinity and a container's quota

    return cpu_count()


def tag_on_cores(job: Job, chunks: Iterable[Chunk], workers: int) -> Generator[Part, None, None]:
    """Starts no process for input so small that tagging it takes less time than that."""
    chunks = iter(chunks)
    tagger, size = None, 0
    for chunk in chunks:
        size += chunk.size
        if workers > 1 and size >= job.options.part_size // 2:
            tagger = None
            yield from _tag_in_processes(job, chain([chunk], chunks), workers)
            return
        tagger = tagger or Tagger(job)
        yield tagger(chunk)


def _tag_in_processes(job: Job, chunks: Iterator[Chunk], workers: int) -> Iterator[Part]:
    pool = _Pool(job, workers)
    try:
        for chunk in chunks:
            packed = pickle.dumps(chunk)  # now, while no worker waits for it
            while pool.is_full:
                yield from pool.collect()
            pool.submit(packed)
            while chunk.urgent and pool.busy:
                yield from pool.collect()
        while pool.busy:
            yield from pool.collect()
    finally:
        pool.close()


class _Pool:
    def __init__(self, job: Job, size: int):
        self._job = job
        self._size = size
        self._processes: dict[Any, Any] = {}  # by pipe
        self.busy: dict[Any, int] = {}  # the number of each pipe's chunk
        self._early: dict[int, Part] = {}
        self._submitted = self._delivered = 0

    @property
    def is_full(self) -> bool:
        ahead = self._submitted - self._delivered
        return len(self.busy) == self._size or ahead >= _CHUNKS_AHEAD * self._size

    def submit(self, chunk: bytes) -> None:
        pipe = next((p for p in self._processes if p not in self.busy), None) or self._start()
        self.busy[pipe] = self._submitted
        self._submitted += 1
        # Sending blocks until the worker reads, which a new one does only after its imports.
        threading.Thread(target=_send, args=(pipe, chunk), daemon=True).start()

    def collect(self) -> Iterator[Part]:
        """Wait for a worker, and yield the parts whose turn has come."""
        ready: list[Any] = wait(list(self.busy))
        for pipe in ready:
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                self._processes[pipe].join(5)
                raise InputError(
                    f"a worker died with exit code {self._processes[pipe].exitcode}. The same "
                    "command resumes an --output folder; if memory ran out, give fewer --workers."
                ) from None
            if isinstance(result, InputError):
                raise result
            self._early[self.busy.pop(pipe)] = result
        while self._delivered in self._early:
            yield self._early.pop(self._delivered)
            self._delivered += 1

    def _start(self) -> Any:
        context = multiprocessing.get_context("spawn")  # a fork would inherit the folder's lock
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._job, theirs), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for process in self._processes.values():
            process.join()


def _send(pipe: Connection, data: bytes) -> None:
    with suppress(OSError):  # the worker has died, which `collect` reports
        pipe.send_bytes(data)


def _serve(job: Job, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        try:
            tagger = Tagger(job)
        except InputError as error:
            pipe.send(error)
            return
        while True:
            pipe.send(tagger(pipe.recv()))
    except (EOFError, ConnectionError):
        return


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
