# SPDX-License-Identifier: BSD-3-Clause
"""ParaView 5.11 loads no Python plugin without a function that Python 3.11 has dropped."""

import inspect

inspect.getargspec = inspect.getfullargspec
