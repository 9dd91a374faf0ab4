"""Halvix Contour in pvpython, with PV_PLUGIN_PATH set to the folder of Halvix.so."""

from paraview.simple import HalvixContour, Wavelet, servermanager

contour = HalvixContour(Input=Wavelet(), ContourBy=["POINTS", "RTData"], Isosurfaces=[157])
surface = servermanager.Fetch(contour)
report = surface.GetFieldData().GetAbstractArray("HalvixBackend").GetValue(0)
print(surface.GetNumberOfCells(), "triangles on", report)
