# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Contour in pvpython or pvbatch."""

from paraview.simple import HalvixContour, Wavelet

contour = HalvixContour(Input=Wavelet(), ContourBy=["POINTS", "RTData"], Isosurfaces=[157])
contour.UpdatePipeline()
report = contour.FieldData["HalvixBackend"].GetStringValue(0)
print(contour.GetDataInformation().GetNumberOfCells(), "triangles on", report)
