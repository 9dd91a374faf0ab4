# SPDX-License-Identifier: BSD-3-Clause
"""The exceptions and the warning of Halvix's functions. A message names the cause and a remedy."""


class HalvixError(RuntimeError):
    """The base of Halvix's exceptions."""


class BadInputError(HalvixError, ValueError):
    """The data or a setting is wrong, and would be on any backend."""


class OutOfHostMemoryError(HalvixError, MemoryError):
    """The work does not fit in the host's memory."""


class DeviceError(HalvixError):
    """A GPU failed. The same work may succeed on the CPU."""


class OutOfDeviceMemoryError(DeviceError, MemoryError):
    """The work does not fit in a GPU's memory, or within `memory_limit`."""


class NoDeviceError(DeviceError):
    """There is no GPU, no driver, or no CUDA backend in this build."""


class HalvixWarning(UserWarning):
    """The result may not be what was meant."""
