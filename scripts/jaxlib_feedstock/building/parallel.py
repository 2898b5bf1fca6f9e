"""Work in threads, of which the first failure stops all, with every program that they run."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

from .. import logged

T = TypeVar("T")
WORKERS = min(os.cpu_count() or 1, 4)
_failures: list[BaseException] = []  # all but the first come of being stopped


@contextmanager
def meanwhile(work: Callable[[T], object], items: Iterable[T]) -> Iterator[None]:
    """The work goes on during the block, and has ended after it."""
    pool = ThreadPoolExecutor(WORKERS)
    jobs = [pool.submit(work, item) for item in items]
    try:
        yield
        for done in as_completed(jobs):
            done.result()
    except BaseException as error:
        _failures.append(error)
        logged.stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                child.terminate()
        wait([job for job in jobs if job.running()], timeout=5)  # an audit cannot be stopped, and need not finish
        raise _failures[0] from None
    pool.shutdown()


def each(work: Callable[[T], object], items: Iterable[T]) -> None:
    with meanwhile(work, items):
        pass
