# SPDX-License-Identifier: BSD-3-Clause
"""What every function does around its algorithm: options, reuse, progress, warnings and reports."""

import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Literal, TypedDict, TypeVar

import numpy as np

from . import _arrays, _core, _names, _process, _vtk
from ._structs import filled
from .errors import BadInputError, HalvixError, HalvixWarning

T = TypeVar("T")
_MIB = 2**20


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
        self._algorithms: dict[type, Any] = {}
        self._identity: Any = None
        self._prepared: Any = None
        self._warnings: list[str] = []
        self._views: dict[Any, Any] = {}
        # Last, since copies in `_prepared` are freed in the streams among these.
        self._held: list[Any] = []

    def _version_of(self, dataset: Any) -> Any:
        return _vtk.version_of(dataset)

    # Set by ParaView's plugin. It takes the warnings, and messages keep the names of its panels.
    _warn_in_paraview: Callable[[str], None] | None = None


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


def last_report() -> Report | None:
    """The report of the last call that this thread completed, if there was one.

    >>> import halvix, numpy as np
    >>> lines = halvix.contour(np.eye(9), 0.5, backend="cpu")
    >>> halvix.last_report().backend
    'cpu'
    """
    return getattr(_last, "report", None)


@contextmanager
def _bar(name: str) -> Iterator[Callable[[float], object]]:
    from tqdm.auto import tqdm

    with tqdm(desc=name, total=100, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        yield lambda fraction: bar.update(int(100 * fraction) - bar.n)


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
        self._views: dict[Any, Any] = {}
        self._warnings: list[str] = []
        self._at_end = ExitStack()

        #: The VTK dataset that was given, or None for an array.
        self.dataset: Any = _vtk.unwrapped(data) if _vtk.is_dataset(data) else None
        #: The number of axes of an array whose last axis the kernels call X.
        self.axes = 0
        self.summary = ""
        #: While `prepare` makes something anew, what the cache held before.
        self.replaced: Any = None

    def __enter__(self) -> "Call":
        with ExitStack() as entered:
            entered.enter_context(_process.delaying_exit())
            if self._cache:
                if not self._cache._lock.acquire(blocking=False):
                    raise BadInputError(
                        "Another call is using this cache. Give each thread its own."
                    )
                entered.callback(self._cache._lock.release)
            self._at_end = entered.pop_all()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        listener = self._cache and self._cache._warn_in_paraview
        self._at_end.close()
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

    def view(self, array: Any, name: str, masked_as: float = np.nan) -> Any:
        """Views an array. Results go where the first array lies."""
        # A masked or big-endian array is viewed through a copy, which a cache keeps too.
        key = isinstance(array, np.ndarray) and (name, id(array), array.shape, array.strides)
        if not (view := key and self._cache and self._cache._views.get(key)):
            view = _arrays.view_of(array, name, masked_as)
        self._views[key] = view
        self._held += [array, _arrays.current_stream(array)[0]]
        self._first = view if self._first is None else self._first
        return view

    def optional_view(self, array: Any, name: str, masked_as: float = np.nan) -> Any:
        return None if array is None else self.view(array, name, masked_as)

    def scalars_or(self, chosen: Any) -> Any:
        """The chosen array of a dataset, or else the one that PyVista holds to be active."""
        return _vtk.active_scalars_of(self._data) if chosen is None else chosen

    def give(self, result: Any) -> Any:
        """A dataset or a view as the kind of thing that the function was given."""
        if self.dataset is not None:
            return _vtk.wrapped_like(self._data, result)
        array = _arrays.array_like(self._data, self._first, result)
        if result.type == _core.ScalarType.float64 and "float32" in str(
            getattr(array, "dtype", "")
        ):
            self.warn(
                "A result needs double precision, and the array's library has made it single. In "
                "JAX, turn on jax_enable_x64."
            )
        return array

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
        if cache._identity and cache._identity[0] != make:
            cache._algorithms = {}
        if identity != cache._identity:
            self.replaced, cache._identity, cache._prepared = cache._prepared, None, None
            cache._version += 1
            earlier = len(self._warnings)
            cache._prepared, self.replaced = make(self, *inputs), None
            cache._warnings, cache._views = self._warnings[earlier:], self._views
            # While the inputs are held, no other array can take their addresses.
            cache._identity, cache._held = identity, [inputs, self._held]
        self.warn(*cache._warnings)
        return cache._prepared  # type: ignore[no-any-return]

    def _algorithm(self, kind: type) -> Any:
        if not (cache := self._cache):
            return self._at_end.enter_context(_process.idle_algorithm(kind))
        if kind not in cache._algorithms:
            cache._algorithms[kind] = kind()
        return cache._algorithms[kind]

    def _report_progress(self, fraction: float) -> None:
        _process.leave_if_exiting()
        if self._progress:
            self._progress(fraction)

    def report_as(self, summary: str) -> None:
        """For a call whose work was not the algorithm's."""
        self.summary = summary
        _last.report = replace(_last.report, summary=summary)

    def run(
        self, *arguments: Any, kind: type | None = None, version: int = 0, method: str = "run"
    ) -> Any:
        """Runs a method of the algorithm, or of another `kind`, and notes its report.

        A `version` names the part of the input that the algorithm keeps, if that is not all of it.
        """
        version = (version or self._cache._version) if self._cache else 0
        execution = filled(_core.Execution, input_version=version, **self._options)
        execution.memory_limit = min(execution.memory_limit, 2**40) * _MIB
        if self.dataset is None:
            execution.output_beside(self._first)
        if self._progress and not callable(self._progress):
            self._progress = self._at_end.enter_context(_bar(self._function.__name__))
        result = getattr(self._algorithm(kind or self._kind), method)(
            execution, self._report_progress, *arguments
        )
        self._report_progress(1.0)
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
