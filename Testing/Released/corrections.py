"""What later releases changed on purpose. Everything else must stay as it was recorded."""

from typing import NamedTuple


class Correction(NamedTuple):
    since: str
    record: str
    keys: tuple[str, ...]
    value: object


CORRECTIONS = [
    # Some of ParaView's filters go wrong on 32-bit cells. C++ and saved states keep their value.
    Correction("0.2", "paraview", ("HalvixContour", "WideConnectivity", "default"), [1]),
]
