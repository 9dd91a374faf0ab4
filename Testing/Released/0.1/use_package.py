"""Uses the package as a script for Halvix 0.1 may. It reads its inputs from the current folder."""

from collections.abc import Iterator

import halvix
from halvix import vtkHalvixFilter, vtkHalvixParticleFilter
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkIOLegacy import vtkDataSetReader


def read(name: str) -> vtkDataObject:
    reader = vtkDataSetReader()
    reader.SetFileName(f"Inputs/{name}.vtk")
    reader.Update()
    return reader.GetOutput()


def run(algorithm: vtkHalvixFilter, data: vtkDataObject) -> vtkDataObject:
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    assert algorithm.GetErrorCode() == 0
    # A copy, since the next update fills the same object.
    output = algorithm.GetOutput().NewInstance()
    output.ShallowCopy(algorithm.GetOutputDataObject(0))
    return output


def make_periodic(algorithm: vtkHalvixParticleFilter) -> None:
    algorithm.UseBoxOn()
    algorithm.SetBox([0, 1] * 3)
    algorithm.SetPeriodic(1, 1, 0)
    assert algorithm.GetBox() == (0, 1, 0, 1, 0, 1)
    assert algorithm.GetPeriodic() == (1, 1, 0)


def outputs() -> Iterator[tuple[str, vtkDataObject]]:
    """Each filter at its defaults, and again with a setting where those leave it little to do."""
    contour = halvix.vtkHalvixContour()
    yield "Contour", run(contour, read("volume"))
    contour.GenerateValues(2, -0.9, 1.2)
    yield "Contour.values", run(contour, read("volume"))

    relaxation = halvix.vtkHalvixFieldRelaxation()
    yield "FieldRelaxation", run(relaxation, read("holes"))

    yield "PointSmoother", run(halvix.vtkHalvixPointSmoother(), read("scan"))

    ghosts = halvix.vtkHalvixParticleGhosts()
    yield "ParticleGhosts", run(ghosts, read("particles"))
    make_periodic(ghosts)
    ghosts.SetGhostWidth(0.125)
    padded = run(ghosts, read("particles"))
    yield "ParticleGhosts.periodic", padded

    # The ghosts now differ from their owners, so a refresh has something to do.
    changed = padded.NewInstance()
    changed.DeepCopy(padded)
    heat = changed.GetPointData().GetArray("Heat")
    for point in range(changed.GetNumberOfPoints()):
        heat.SetValue(point, point)
    exchange = halvix.vtkHalvixGhostExchange()
    yield "GhostExchange", run(exchange, changed)
    exchange.SetOperation(exchange.SUM)
    exchange.AllArraysOff()
    exchange.AddArray("Heat")
    exchange.RemoveGhostsOn()
    yield "GhostExchange.sum", run(exchange, changed)

    grid = halvix.vtkHalvixParticlesToGrid()
    yield "ParticlesToGrid", run(grid, read("particles"))
    make_periodic(grid)
    grid.SetDimensions((7, 6, 5))
    grid.SetInputArrayToProcess(
        grid.MASS_ARRAY, 0, 0, vtkDataObject.FIELD_ASSOCIATION_POINTS, "Heat"
    )
    yield "ParticlesToGrid.periodic", run(grid, read("particles"))
