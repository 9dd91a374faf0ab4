# SPDX-License-Identifier: BSD-3-Clause
"""What every function does around its algorithm: options, reuse, progress, warnings and reports."""

import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import Enum
from types import TracebackType
from typing import Any, Literal, TypedDict, TypeVar

from . import _arrays, _core, _names
from ._vtk import is_dataset, unwrapped, version_of
from .errors import BadInputError, HalvixError, HalvixWarning

T = TypeVar("T")
_MIB = 2**20

# ParaView's panels call the choice "auto" by these names.
_AUTOMATIC = ("automatic", "same as input")


class Cache:
    """Keeps a function's input on the GPU between calls, with what was derived from it.

    Passing the same cache again is a promise that no array has changed in place. Other arrays, and
    a dataset on which Modified() was called, are noticed and read anew. The cache holds the last
    input until it is cleared or deleted.

    >>> import halvix, numpy as np
    >>> volume, cache = np.random.default_rng(0).random((20, 20, 20)), halvix.Cache()
    >>> surfaces = [halvix.contour(volume, level, cache=cache) for level in (0.2, 0.5)]
    >>> halvix.last_report().reused_input
    True
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._version = 0
        self.clear()

    def clear(self) -> None:
        """Frees all that is kept. Call it after changing an array in place."""
        self._algorithm: Any = None
        self._identity: Any = None
        self._prepared: Any = None
        # Last, since copies in `_prepared` are freed in the streams among these.
        self._held: list[Any] = []

    def _version_of(self, dataset: Any) -> Any:
        return version_of(dataset)

    # ParaView's plugin takes the warnings here, in the terms of its panels.
    _listener: Callable[[str], None] | None = None


class Execution(TypedDict, total=False):
    """The keywords that every function takes. On one backend, none of them changes the result.

    backend: "auto", "cuda" or "cpu". "auto" takes the GPU that the arrays lie on, or else follows
        the variable HALVIX_BACKEND, or else takes the quicker. "cuda" never falls back.
    devices: The numbers of the GPUs to use. By default, as many as save time.
    partitions: The number of parts that the work is split into. 0 chooses.
    memory_limit: The MiB that the call may hold on each GPU. 0 follows what is free.
    progress: True for a progress bar, or a function that is called with the fraction done. An
        exception that it raises ends the call.
    cache: A `Cache`, to keep the input on the GPU for the next call.
    """

    backend: Literal["auto", "cuda", "cpu"]
    devices: Sequence[int]
    partitions: int
    memory_limit: int
    progress: bool | Callable[[float], object] | None
    cache: Cache | None


@dataclass(frozen=True)
class Report:
    """How a call went: where it ran and why, and the seconds of each of its phases."""

    backend: Literal["cuda", "cpu"]
    summary: str
    reason: str
    reused_input: bool
    peak_device_bytes: int
    phases: tuple[tuple[str, float], ...]


_last = threading.local()

# Algorithms that no call is using. They have their streams and pools ready for the next.
_idle: defaultdict[type, list[Any]] = defaultdict(list)

# A forked child has neither their threads nor their GPU, so it must not use or destroy them.
_of_parent: list[Any] = []
os.register_at_fork(after_in_child=lambda: _of_parent.extend(map(_idle.pop, list(_idle))))


def last_report() -> Report | None:
    """The report of the last call that this thread completed, if there was one.

    >>> import halvix, numpy as np
    >>> lines = halvix.contour(np.eye(9), 0.5, backend="cpu")
    >>> halvix.last_report().backend
    'cpu'
    """
    return getattr(_last, "report", None)


def release_memory() -> None:
    """Frees the scratch memory of past calls at once. A GPU's goes back after 5 s in any case."""
    _idle.clear()


def chosen(choices: type[Enum], name: str, value: object) -> Any:
    text = str(value).lower()
    if (choice := choices.__members__.get("auto" if text in _AUTOMATIC else text)) is None:
        known = ", ".join(f'"{member}"' for member in choices.__members__)
        raise BadInputError(f"{name} is {value!r}. Use one of {known}.")
    return choice


def filled(kind: type[T], **fields: Any) -> T:
    """A struct of _core with those of the fields that are not None. It keeps them alive."""
    struct = kind()
    for name, value in fields.items():
        default = getattr(struct, name)
        if value is None:
            continue
        if isinstance(default, Enum) and not isinstance(value, Enum):
            value = chosen(type(default), name, value)
        try:
            setattr(struct, name, bool(value) if isinstance(default, bool) else value)
        except TypeError:
            wanted = {int: "a whole number of usual size", float: "a number"}.get(type(default))
            raise TypeError(f"{name} is {value!r}. Give {wanted or 'another type'}.") from None
    vars(struct)["held"] = fields
    return struct


@contextmanager
def _bar(name: str) -> Iterator[Callable[[float], object]]:
    from tqdm.auto import tqdm

    with tqdm(desc=name, total=100, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        yield lambda fraction: bar.update(int(100 * fraction) - bar.n)
        bar.update(100 - bar.n)


class Call:
    """One call of a public function, as a context manager. `data` is the function's first argument.

    Errors and warnings inside it use ParaView's names, and leave it with the function's.
    """

    def __init__(
        self, function: Callable[..., Any], algorithm: type, data: Any, options: Mapping[str, Any]
    ) -> None:
        self._function, self._kind, self._data = function, algorithm, data
        if unknown := options.keys() - Execution.__optional_keys__:
            raise TypeError(f"{function.__name__}() has no argument {min(unknown)!r}.")
        self._options = dict(options)
        self._progress = self._options.pop("progress", None)
        self._cache: Cache | None = self._options.pop("cache", None)
        if not isinstance(self._cache, Cache | None):
            raise TypeError(f"cache is {self._cache!r}. Give a halvix.Cache().")
        self._first: Any = None
        self._held: list[Any] = []
        self._warnings: list[str] = []

        #: The VTK dataset that was given, or None for an array.
        self.dataset: Any = unwrapped(data) if is_dataset(data) else None
        #: The number of axes of an array whose last axis the kernels call X.
        self.axes = 0
        self.summary = ""

    def __enter__(self) -> "Call":
        if self._cache and not self._cache._lock.acquire(blocking=False):
            raise BadInputError("Another call is using this cache. Give each thread its own.")
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        listener = self._cache and self._cache._listener
        if self._cache:
            self._cache._lock.release()
        if isinstance(error, HalvixError) and not listener:
            error.args = (self._translated(str(error)),)
        for message in dict.fromkeys([] if error else self._warnings):
            if listener:
                listener(message)
            else:
                warnings.warn(self._translated(message), HalvixWarning, stacklevel=3)

    def _translated(self, message: str) -> str:
        keywords = {*(self._function.__kwdefaults__ or ()), *Execution.__optional_keys__}
        code = self._function.__code__
        keywords.update(code.co_varnames[self.dataset is not None : code.co_argcount])
        message = _names.in_python_terms(message, keywords)
        return _names.in_array_axes(message, self.axes) if self.axes else message

    def warn(self, *messages: str) -> None:
        self._warnings += messages

    @property
    def has_warned(self) -> bool:
        return bool(self._warnings)

    def refuse(self, **given: Any) -> None:
        """Refuses those of the keywords that were set, which are for the other kind of input."""
        for name, value in given.items():
            if value is not (self._function.__kwdefaults__ or {})[name]:
                kind = "VTK's datasets" if self.dataset is None else "arrays"
                raise BadInputError(f"{name} is only for {kind}. Leave it out.")

    def view(self, array: Any, name: str, masked_as: float = float("nan")) -> Any:
        """Views an array, or gives None for None. Results go where the first array lies."""
        if array is None and self._first is not None:
            return None
        view = _arrays.view_of(array, name, masked_as)
        self._held.append(_arrays.current_stream(array)[0])
        self._first = view if self._first is None else self._first
        return view

    def give(self, result: Any) -> Any:
        """A view of a result as the kind of array that the function was given."""
        return _arrays.like(self._data, self._first, result)

    def _identity_of(self, cache: Cache, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._identity_of(cache, item) for item in value]
        if isinstance(value, _core.View):
            return value.identity
        return cache._version_of(value) if value is self.dataset is not None else value

    def prepare(self, make: Callable[..., T], *inputs: Any) -> T:
        """`make(self, *inputs)`, or what that gave in the cache's last call if it is the same."""
        cache = self._cache
        if not cache:
            return make(self, *inputs)
        identity = make, self._identity_of(cache, inputs)
        if identity != cache._identity:
            cache._identity = cache._prepared = None
            cache._version += 1
            cache._prepared = make(self, *inputs)
            # While the inputs are held, no other array can take their addresses.
            cache._identity, cache._held = identity, [inputs, self._held]
        return cache._prepared  # type: ignore[no-any-return]

    @contextmanager
    def _algorithm(self) -> Iterator[Any]:
        if cache := self._cache:
            if not isinstance(cache._algorithm, self._kind):
                cache._algorithm = self._kind()
            yield cache._algorithm
            return
        try:
            algorithm = _idle[self._kind].pop()
        except IndexError:
            algorithm = self._kind()
        try:
            yield algorithm
        finally:
            _idle[self._kind].append(algorithm)

    def run(self, *arguments: Any) -> Any:
        """Runs the algorithm, and notes its report."""
        version = self._cache._version if self._cache else 0
        execution = filled(_core.Execution, input_version=version, **self._options)
        execution.memory_limit = min(execution.memory_limit, 2**40) * _MIB
        if self.dataset is None:
            execution.output_beside(self._first)
        with ExitStack() as stack:
            progress = self._progress
            if not callable(progress):
                progress = stack.enter_context(_bar(self._function.__name__)) if progress else float
            result = stack.enter_context(self._algorithm()).run(execution, progress, *arguments)
        report = result.report
        _last.report = Report(
            report.backend.name,
            report.summary,
            report.reason,
            report.reused_input,
            report.peak_device_bytes,
            tuple((phase.name, phase.seconds) for phase in report.phases),
        )
        self.summary = report.summary
        self.warn(*report.warnings)
        return result
