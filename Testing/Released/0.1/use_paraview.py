"""Makes each filter of Halvix 0.1 at its defaults. It reads its inputs from the current folder."""

from paraview import simple

# Each filter's input.
FILTERS = {
    "HalvixContour": "volume.vtk",
    "HalvixFieldRelaxation": "holes.vtk",
    "HalvixPointSmoother": "scan.vtk",
    "HalvixParticleGhosts": "particles.vtk",
    "HalvixGhostExchange": "HalvixParticleGhosts",
    "HalvixParticlesToGrid": "particles.vtk",
}

for name in ("volume.vtk", "holes.vtk", "scan.vtk", "particles.vtk"):
    simple.LegacyVTKReader(FileNames=[f"Inputs/{name}"], registrationName=name).UpdatePipeline()
for name, source in FILTERS.items():
    getattr(simple, name)(simple.FindSource(source), registrationName=name).UpdatePipeline()
