"""Spreads batches over the cores, and keeps their order. The models' kernels run without the interpreter's lock."""

import os
import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    """An executor of daemon threads, which cannot hold up an exit while they wait for Redis."""

    def __init__(self, count: int) -> None:
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._serve, daemon=True).start()

    def submit[Result](self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((future, lambda: work(*arguments)))
        return future

    def _serve(self) -> None:
        while True:
            future, work = self._jobs.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)


class Conveyor[Item, Result]:
    """Runs `work` on several items at once, and `finish` on each result as soon as those before it are finished."""

    def __init__(self, work: Callable[[Item], Result], finish: Callable[[Result], None], threads: int | None) -> None:
        self._work, self._finish, self._threads = work, finish, threads or cores()
        self._workers, self._finisher = Threads(self._threads), Threads(1)
        self._open: deque[Future[None]] = deque()

    def put(self, item: Item) -> None:
        """Blocks while every thread is busy, and raises an earlier item's error."""
        if self._threads == 1:
            self._finish(self._work(item))
            return
        self._wait(leave=self._threads)
        result = self._workers.submit(self._work, item)
        self._open.append(self._finisher.submit(lambda: self._finish(result.result())))

    def drain(self) -> None:
        self._wait(leave=0)

    def _wait(self, leave: int) -> None:
        while self._open and (len(self._open) > leave or self._open[0].done()):
            self._open.popleft().result()
