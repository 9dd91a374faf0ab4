# SPDX-License-Identifier: BSD-3-Clause
"""Fills the structs of _core from what users type."""

from enum import Enum
from typing import Any, TypeVar

from .errors import BadInputError

T = TypeVar("T")
_WANTED = {int: "a whole number of usual size", float: "a number", list: "a list of whole numbers"}

# ParaView's panels call the choice "auto" by these names.
_AUTOMATIC = ("automatic", "same as input")


def _chosen(choices: type[Enum], name: str, value: object) -> Any:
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
            value = _chosen(type(default), name, value)
        try:
            setattr(struct, name, bool(value) if isinstance(default, bool) else value)
        except TypeError:
            wanted = _WANTED.get(type(default), "another type")
            raise TypeError(f"{name} is {value!r}. Give {wanted}.") from None
    vars(struct)["held"] = fields
    return struct
