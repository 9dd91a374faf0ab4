# SPDX-License-Identifier: BSD-3-Clause
"""Takes arrays of NumPy and of libraries with DLPack in, and gives results back as their kind."""

import math
import sys
from types import ModuleType
from typing import Any

import numpy as np

from ._core import View
from .errors import BadInputError

# DLPack's numbers for CUDA's device memory and managed memory, and for the legacy default stream.
_ON_GPU = (2, 13)
_DEFAULT_STREAM = 1


def _is_foreign(array: Any) -> bool:
    return hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray)


def _library_of(array: Any) -> ModuleType | None:
    """The module whose from_dlpack makes arrays of this kind."""
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()  # type: ignore[no-any-return]
    packages = (sys.modules.get(kind.__module__.partition(".")[0]) for kind in type(array).__mro__)
    return next((package for package in packages if hasattr(package, "from_dlpack")), None)


def current_stream(array: Any) -> tuple[Any, int]:
    """The stream in which the array's library now queues work, and its handle. 0 is the default."""
    if not _is_foreign(array) or array.__dlpack_device__()[0] not in _ON_GPU:
        return None, 0
    library, gpu = _library_of(array), array.__dlpack_device__()[1]
    if library and library.__name__ == "torch":
        stream = library.cuda.current_stream(gpu)
        return stream, stream.cuda_stream
    if library and library.__name__ == "cupy":
        stream = library.cuda.get_current_stream(gpu)
        # The legacy default stream waits for the per-thread one, whose handle is 2.
        return stream, stream.ptr if stream.ptr > 2 else 0
    return None, 0


def _capsule_of(array: Any, stream: int) -> Any:
    on_gpu = array.__dlpack_device__()[0] in _ON_GPU
    ordering = {"stream": stream or _DEFAULT_STREAM} if on_gpu else {}
    try:
        return array.__dlpack__(max_version=(1, 0), **ordering)
    except TypeError:
        # DLPack asks consumers to try again in this way, for producers before its version 1.
        return array.__dlpack__(**ordering)


def _plain(array: Any, masked_as: float) -> Any:
    """A NumPy array that kernels can read: aligned, in this machine's byte order, and unmasked."""
    # A quantity of Pint's would drop its mask, and so would a list of masked slices.
    array = getattr(array, "magnitude", array)
    is_of_masked = isinstance(array, list | tuple) and any(map(np.ma.isMA, array[:1]))
    given = np.ma.stack(array) if is_of_masked else np.asanyarray(array)
    values = np.asarray(given)
    if values.dtype.kind not in "biuf":
        raise BadInputError(
            f"is of the type {type(array).__name__}, which NumPy reads as values of the type "
            f"{values.dtype}. Give an array of real numbers, with NaN for those that are missing."
        )
    native = values.dtype.newbyteorder("=") if values.itemsize <= 8 else np.float64
    # One field of a record is not always a whole number of values away from the next.
    is_even = all(stride % values.itemsize == 0 for stride in values.strides)
    if values.dtype != native or not values.flags.aligned or not is_even:
        values = values.astype(native, order="C")
    is_wide_integer = values.dtype.kind in "iu" and values.itemsize == 8
    if np.ma.is_masked(given) and is_wide_integer and isinstance(masked_as, int):
        # Doubles would round large labels.
        values = np.where(given.mask, np.int64(masked_as).astype(values.dtype), values)
    elif np.ma.is_masked(given):
        floats = np.result_type(values.dtype, np.float32)
        values = np.where(given.mask, floats.type(masked_as), values.astype(floats))
    return values


def view_of(array: Any, name: str, masked_as: float = np.nan) -> Any:
    """Views an array where it lies. `name` is the argument's, for messages."""
    try:
        if _is_foreign(array):
            stream = current_stream(array)[1]
            return View(_capsule_of(array, stream), stream)
        return View(_plain(array, masked_as))
    except BadInputError as error:
        raise BadInputError(f"{name} {error}") from None


def positions_of(points: Any) -> Any:
    """Three coordinates for each row of a view with two or three columns."""
    shape = points.shape
    if len(shape) != 2 or shape[1] not in (2, 3):
        hint = " Transpose it." if len(shape) == 2 and shape[0] in (2, 3) else ""
        raise BadInputError(
            f"points has the shape {shape}, and needs a row of 2 or 3 coordinates for each "
            f"point.{hint}"
        )
    return (points if shape[1] == 3 else points.padded(3)).reshaped([-1])


def with_shape(view: Any, shape: tuple[int, ...], name: str, value_axes: int = 0) -> Any:
    """The view if it has this shape, or a single value, of so many axes, repeated to that shape."""
    if view.shape == shape[len(shape) - value_axes :] != shape:
        return View(np.broadcast_to(view.on_host().dense().to_numpy(), shape))
    if view.shape != shape:
        raise BadInputError(f"{name} has the shape {view.shape}, and needs {shape}.")
    return view


def components_of(view: Any) -> list[Any]:
    """One flat view for each index of the last axis."""
    width = view.shape[-1]
    rows = view.reshaped([view.size // max(width, 1), width])
    return [rows.sliced(1, index, index + 1).reshaped([-1]) for index in range(width)]


def small_array(value: Any) -> Any:
    """A setting of a few numbers as a NumPy array. It may be a tensor on a GPU."""
    return np.asarray(value.tolist() if _is_foreign(value) else getattr(value, "magnitude", value))


def steps_of(spacing: Any, axes: int) -> list[float]:
    steps = per_axis(1 if spacing is None else spacing, axes, "spacing")
    if not all(map(math.isfinite, steps)) or 0 in steps:
        raise BadInputError(f"spacing is {spacing!r}. Give finite steps that are not 0.")
    return steps


def per_axis(value: Any, axes: int, name: str) -> list[Any]:
    """A value for each axis, from as many or from one for all."""
    values = small_array(value)
    if values.shape not in ((), (axes,)) or values.dtype.kind not in "biuf":
        raise BadInputError(f"{name} is {value!r}. Give one number, or {axes}: one for each axis.")
    return list(values.tolist()) if values.ndim else [values.item()] * axes


def array_like(model: Any, model_view: Any, result: Any) -> Any:
    """The view `result` as an array of the model's library, on the model's device."""
    library = _library_of(model) if _is_foreign(model) else None
    if model_view.on_gpu:
        array = result.dense().to_dlpack(model_view, current_stream(model)[0])
    else:
        array = result.dense().to_numpy()
    return library.from_dlpack(array) if library else array
