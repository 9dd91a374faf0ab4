# SPDX-License-Identifier: BSD-3-Clause
# The compiled module is private. Python/Bindings says what it holds.
from typing import Any

def __getattr__(name: str) -> Any: ...
