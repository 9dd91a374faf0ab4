# SPDX-License-Identifier: BSD-3-Clause
"""Writes maps as GIS and climate programs do."""

import struct
from pathlib import Path

import numpy as np
from scipy.io import netcdf_file


def write_geotiff(path, rows, no_data):
    """`rows` go from south to north, and may have a last axis of red, green and blue."""
    height, width, bands = np.atleast_3d(rows).shape
    shorts = {256: width, 257: height, 258: 8 * rows.itemsize, 262: 1 + (bands > 1), 277: bands}
    shorts |= {278: height, 339: " uif".index(rows.dtype.kind)}
    fields = {tag: (3, 1, struct.pack("<H", value)) for tag, value in shorts.items()}
    fields[273] = 4, 1, struct.pack("<I", 8)
    fields[279] = 4, 1, struct.pack("<I", rows.nbytes)
    fields[33550] = 12, 3, struct.pack("<3d", 30, 30, 0)
    fields[33922] = 12, 6, struct.pack("<6d", 0, 0, 0, 5e5, 4e6, 0)
    # UTM zone 10N. The reader of ParaView 6.1 crashes on a map without a projection.
    fields[34735] = 3, 12, struct.pack("<12H", 1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32610)
    fields[42113] = 2, len(f"{no_data}\0"), f"{no_data}\0".encode()
    body, directory = rows[::-1].tobytes(), struct.pack("<H", len(fields))
    for tag, (kind, count, value) in sorted(fields.items()):
        is_long = len(value) > 4
        place = struct.pack("<I", 8 + len(body)) if is_long else value
        directory += struct.pack("<HHI4s", tag, kind, count, place)
        body += value * is_long
    Path(path).write_bytes(
        b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory + bytes(4)
    )
    return str(path)


def write_netcdf(path, values, **axes):
    """The variable "t", on the given axes of "depth", "lat" and "lon"."""
    units = {"depth": "m", "lat": "degrees_north", "lon": "degrees_east"}
    with netcdf_file(path, "w") as file:
        for name, positions in axes.items():
            file.createDimension(name, len(positions))
            file.createVariable(name, "d", [name])[:] = positions
            file.variables[name].units = units[name]
        file.createVariable("t", "f", list(axes))[:] = np.nan_to_num(values, nan=1e20)
        file.variables["t"]._FillValue = np.float32(1e20)
    return str(path)
