"""Runs a measurement in a new process, where no cache has seen the text."""

import multiprocessing
import os
import resource
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar
from unittest.mock import patch

Result = TypeVar("Result")
_THREAD_LIMITS = "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS"


def thread_limits(threads: int) -> dict[str, str]:
    return dict.fromkeys(_THREAD_LIMITS, str(threads))


def in_new_processes(
    function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], threads: int = 1
) -> list[Result]:
    """Make all the calls at once, each in a process of its own."""
    context = multiprocessing.get_context("spawn")
    with (
        patch.dict(os.environ, thread_limits(threads)),
        ProcessPoolExecutor(len(calls), context, max_tasks_per_child=1) as pool,
    ):
        return [job.result() for job in [pool.submit(function, *call) for call in calls]]


def peak_megabytes() -> float:
    if sys.platform == "linux":  # where `ru_maxrss` starts at the parent's peak
        with open("/proc/self/status") as status:  # noqa: PTH123
            return next(int(row.split()[1]) for row in status if row.startswith("VmHWM")) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
