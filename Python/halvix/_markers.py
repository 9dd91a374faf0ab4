# SPDX-License-Identifier: BSD-3-Clause
"""Finds no-data markers, such as -9999, in flat views on the host or a GPU."""

import math
from itertools import count
from typing import Any

from . import _core
from .errors import BadInputError

NOTHING_HIDDEN = _core.Flags()


def given_marker(missing_value: Any) -> float | None:
    """The marker to look for. NaN always counts as no data, so it needs no search."""
    try:
        return None if missing_value is None or math.isnan(missing_value) else float(missing_value)
    except TypeError:
        raise BadInputError(f"MissingValue is {missing_value!r}. Give one number.") from None


def stored_marker(values: Any, given: float | None) -> float | None:
    """The given marker exactly as the values hold it, or None if they do not."""
    return None if given is None else _core.find_marker(values, given)


def likely_marker(values: Any, hidden: Any = None, most_in_full: int = 2**22) -> float | None:
    """A value that looks like a marker. Larger arrays are only sampled."""
    if not values.on_gpu:
        stride = _core.stride_for_markers(values.size, most_in_full)
        return _core.likely_marker(values, hidden or NOTHING_HIDDEN, stride)  # type: ignore[no-any-return]
    if hidden:
        return None
    # A stride that shares no factor with the length of a row does not keep to a few columns.
    stride = next(
        step for step in count(values.size // 2**14 + 1) if math.gcd(step, values.size) == 1
    )
    return likely_marker(values.sliced(0, 0, values.size, stride).on_host())


def warnings_of(given: float | None, is_matched: bool, likely: float | None) -> list[str]:
    unmatched = given is not None and math.isfinite(given) and not is_matched
    found = [_core.warning_of_unmatched_marker(given)] if unmatched else []
    return found + ([] if likely is None else [_core.warning_of_likely_marker(likely)])
