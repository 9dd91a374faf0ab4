# SPDX-License-Identifier: BSD-3-Clause
"""What the calls of a process share: idle algorithms, and a safe way through fork and exit."""

import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Algorithms that no call is using. They have their streams and pools ready for the next.
_idle: defaultdict[type, list[Any]] = defaultdict(list)
_of_parent: list[Any] = []

# One lock for each call that a daemon thread is in, held until that call is over.
_daemon_calls: set[Any] = set()
_is_exiting = threading.Event()


def release_memory() -> None:
    """Frees the scratch memory of past calls at once. A GPU's goes back after 5 s in any case."""
    _idle.clear()


@contextmanager
def idle_algorithm(kind: type) -> Iterator[Any]:
    try:
        algorithm = _idle[kind].pop()
    except IndexError:
        algorithm = kind()
    try:
        yield algorithm
    finally:
        _idle[kind].append(algorithm)


def leave_if_exiting() -> None:
    if _is_exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit


@contextmanager
def delaying_exit() -> Iterator[None]:
    """Python ends a daemon thread when that next takes the GIL, which C++ code does not survive."""
    with (running := threading.Lock()):
        if threading.current_thread().daemon:
            _daemon_calls.add(running)
        try:
            leave_if_exiting()
            yield
        finally:
            _daemon_calls.discard(running)


@atexit.register
def _end_daemon_calls() -> None:
    _is_exiting.set()
    for running in _daemon_calls.copy():
        running.acquire()


def _forget_parent() -> None:
    """A forked child has neither the threads nor the GPU, so it must not use or destroy these."""
    _of_parent.extend(_idle.values())
    _idle.clear()
    _daemon_calls.clear()


os.register_at_fork(after_in_child=_forget_parent)
