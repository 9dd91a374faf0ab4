# SPDX-License-Identifier: BSD-3-Clause
"""The kinds of output that Halvix gives, each beside a stock one, and how both go empty or fail."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from paraview import simple

# The child of a fork has no GPU.
CPU = {"Backend": "CPU"}

# Calculator passes on Wavelet's word that the scalars are floats. Imaging filters refuse others,
# and that would excuse the same error after Halvix.
AS_ANNOUNCED = {"ResultArrayType": "Float"}

BOX = {"UseBox": 1, "Box": [-1, 1] * 3}


@dataclass
class Output:
    """`changes` has a (source, property, value) for each state other than the valid one."""

    source: object
    changes: dict = field(default_factory=dict)
    times: tuple = (None,)


def calculated(source, name, function, **settings):
    result = simple.Calculator(Input=source, ResultArrayName=name, Function=function, **settings)
    result.UpdatePipeline()
    return result


def with_vectors(source):
    return calculated(source, "velocity", "iHat + coordsX * jHat")


def volume(depth=2):
    """An image with scalars and vectors, and the change that empties it."""
    extent = [-3, 3, -2, 3, -depth, depth]
    part = simple.ExtractSubset(simple.Wavelet(WholeExtent=extent), VOI=extent)
    image = calculated(with_vectors(part), "f", "mag(coords)", **AS_ANNOUNCED)
    return image, (part, "VOI", [8, 9] * 3)


def ball():
    """A surface with scalars and vectors, and the change that empties it."""
    sphere = calculated(with_vectors(simple.Sphere(Radius=1)), "f", "2 + coordsZ")
    some = simple.Threshold(sphere, Scalars=["POINTS", "f"], LowerThreshold=0, UpperThreshold=9)
    return simple.ExtractSurface(some), (some, "UpperThreshold", 0.5)


def cloud():
    surface, emptying = ball()
    return simple.MaskPoints(
        surface, OnRatio=1, GenerateVertices=1, SingleVertexPerCell=1
    ), emptying


def emptied(source, emptying):
    """Few stock filters can fail. An empty input is the nearest thing."""
    return Output(source, {"empty": emptying, "failed": emptying})


def contour_of(source, stock, **settings):
    settings |= {"ContourBy": ["POINTS", "f"], "Isosurfaces": [1.7]}
    if stock:
        contour = simple.Contour(source, **settings)
        failure = (contour, "ContourBy", ["POINTS", "missing"])
    else:
        contour = simple.HalvixContour(source, **settings, **CPU)
        failure = (contour, "Component", 7)
    return Output(contour, {"empty": (contour, "Isosurfaces", [99]), "failed": failure})


def contour(stock, depth=2, **settings):
    return contour_of(volume(depth)[0], stock, **settings)


def contour_of_blocks(stock):
    image, _ = volume()
    # The second block has no surface.
    blocks = simple.GroupDatasets(Input=[image, calculated(image, "f", "0")])
    return contour_of(blocks, stock)


def contour_of_mesh(stock):
    return contour_of(simple.Tetrahedralize(volume()[0]), stock)


def gradient(stock, is_mesh=False):
    source, emptying = volume()
    source = simple.Tetrahedralize(source) if is_mesh else source
    if stock:
        return emptied(simple.Gradient(source, ScalarArray=["POINTS", "f"]), emptying)
    result = simple.HalvixGradient(source, ScalarArray=["POINTS", "f"], **CPU)
    return Output(result, {"empty": emptying, "failed": (result, "Partitions", -1)})


def label_surfaces(stock, **settings):
    image, emptying = volume()
    if stock:
        blocks = simple.GroupDatasets(Input=[image, image]) if settings else image
        return contour_of(blocks, stock)
    labels = calculated(image, "label", "floor(f / 2)")
    result = simple.HalvixLabelSurfaces(labels, LabelArray=["POINTS", "label"], **settings, **CPU)
    return Output(result, {"empty": emptying, "failed": (result, "Background", 0.5)})


def solved(stock, name, array):
    image, emptying = volume()
    if stock:
        return emptied(calculated(image, "f", "f"), emptying)
    values = calculated(image, "f", "max(f, 0) + 1")
    result = getattr(simple, name)(values, **{array: ["POINTS", "f"]}, **CPU)
    return Output(result, {"empty": emptying, "failed": (result, "Tolerance", -1)})


def smoother(stock, graph=False):
    surface, emptying = ball()
    if stock:
        if graph:
            surface = simple.FeatureEdges(surface, ManifoldEdges=1, FeatureEdges=0)
        return emptied(calculated(surface, "f", "f"), emptying)
    smooth = simple.HalvixPointSmoother(
        surface, Iterations=1, Neighbors=6, GenerateGraph=int(graph), **CPU
    )
    return Output(smooth, {"empty": emptying, "failed": (smooth, "Neighbors", 0)})


def finished(stock, name, **settings):
    surface, emptying = ball()
    if stock:
        return emptied(calculated(surface, "f", "f"), emptying)
    result = getattr(simple, name)(surface, **settings, **CPU)
    return Output(result, {"empty": emptying, "failed": (result, "Partitions", -1)})


def relaxation_of(image, stock, on="POINTS", name="f"):
    if stock:
        kind = "Point Data" if on == "POINTS" else "Cell Data"
        result = calculated(image, name, name, AttributeType=kind, **AS_ANNOUNCED)
        return Output(result, {"failed": (result, "Function", "missing")})
    result = simple.HalvixFieldRelaxation(image, Field=[on, name], **CPU)
    return Output(result, {"failed": (result, "Tolerance", -1)})


def relaxation(stock, on="POINTS"):
    image, emptying = volume()
    if on == "CELLS":
        image = simple.PointDatatoCellData(image)
    output = relaxation_of(image, stock, on)
    output.changes["empty"] = emptying
    return output


def integers(stock):
    image, _ = volume(depth=0)
    # A reader announces the integers, which a solver turns into floats.
    image.ResultArrayType = "Float" if stock else "Unsigned Char"
    file = str(Path.cwd() / f"picture{stock:d}.vti")
    simple.SaveData(file, image, DataMode="Binary")
    return simple.OpenDataFile(file)


def relaxation_of_integers(stock):
    return relaxation_of(integers(stock), stock)


def conduction_of_labels(stock):
    if stock:
        return relaxation_of_integers(stock)
    result = simple.HalvixEffectiveConductivity(integers(stock), Material=["POINTS", "f"], **CPU)
    result.Labels, result.Conductivities = [1, 2, 3], [1, 2, 3]
    return Output(result, {"failed": (result, "Tolerance", -1)})


def ghosts(stock, blocks=1, exchange=None):
    points, emptying = cloud()
    if stock:
        if blocks > 1:
            points = simple.GroupDatasets(
                Input=[points] * blocks, OutputType="vtkPartitionedDataSet"
            )
        return emptied(points, emptying)
    result = simple.HalvixParticleGhosts(points, GhostWidth=0.4, BlocksPerProcess=blocks, **CPU)
    result.UseBox, result.Box, result.Periodic = 1, [-1.1, 1.1] * 3, [1, 0, 0]
    failure = (result, "GhostWidth", -2)
    if exchange is not None:
        result = simple.HalvixGhostExchange(result, **exchange, **CPU)
        failure = (result, "Partitions", -1)
    return Output(result, {"empty": emptying, "failed": failure})


def analysed(stock, name, length, **settings):
    points, emptying = cloud()
    if stock:
        return emptied(calculated(points, "f", "f"), emptying)
    result = getattr(simple, name)(points, **{length: 0.5}, **settings, **CPU)
    return Output(result, {"empty": emptying, "failed": (result, length, -1)})


def grid_of(points, stock, **settings):
    if stock:
        # Resample To Image would excuse too much: without points it breaks its announced extent.
        splats = simple.GaussianResampling(points, ResamplingGrid=[6, 5, 4])
        return calculated(with_vectors(splats), "f", "SplatterValues")
    return simple.HalvixParticlesToGrid(points, Dimensions=[6, 5, 4], **settings, **CPU)


def grid(stock, **settings):
    points, emptying = cloud()
    image = grid_of(points, stock, **settings)
    if stock:
        return emptied(image, emptying)
    return Output(image, {"empty": emptying, "failed": (image, "Radius", -1)})


def series(source, change, stem, suffix):
    """Three time steps, of which the second has the change."""
    changed, name, value = change
    usual = changed.GetPropertyValue(name)
    files = [str(Path.cwd() / f"{stem}{step}.{suffix}") for step in range(3)]
    for file, setting in zip(files, (usual, value, usual), strict=True):
        changed.SetPropertyWithName(name, setting)
        simple.SaveData(file, source, DataMode="Binary")
    reader = simple.OpenDataFile(files)
    reader.UpdatePipeline(0)
    return reader


def grid_series(stock):
    reader = series(*cloud(), "particles", "vtp")
    return Output(grid_of(reader, stock, **BOX), times=(0, 1, 2))


def relaxation_series(stock):
    image, _ = volume()
    # That is infinite as a float, which the relaxation refuses.
    reader = series(image, (image, "Function", "1e300"), "field", "vti")
    return Output(relaxation_of(reader, stock).source, times=(0, 1, 2))


def contour_series(stock):
    image, _ = volume()
    reader = series(image, (image, "Function", "0"), "volume", "vti")
    return Output(contour_of(reader, stock).source, times=(0, 1, 2))


# Each takes whether to give the stock output. Some write files in the current folder.
OUTPUTS = {
    "contour": partial(contour, ComputeGradients=1),
    "contour-lines": partial(contour, depth=0),
    "contour-blocks": contour_of_blocks,
    "contour-mesh": contour_of_mesh,
    "contour-series": contour_series,
    "gradient": gradient,
    "gradient-mesh": partial(gradient, is_mesh=True),
    "labels": label_surfaces,
    "labels-blocks": partial(label_surfaces, SplitByLabel=1),
    "holes": partial(solved, name="HalvixFillHoles", array="Field"),
    "conduction": partial(solved, name="HalvixEffectiveConductivity", array="Material"),
    "conduction-labels": conduction_of_labels,
    "outliers": partial(finished, name="HalvixOutliers", Deviations=0.5),
    "point-normals": partial(finished, name="HalvixPointNormals"),
    "denoise": partial(finished, name="HalvixDenoise", Noise=0.05),
    "parts": partial(finished, name="HalvixSurfaceParts"),
    "smooth-surface": partial(finished, name="HalvixSmoothSurface"),
    "decimate": partial(finished, name="HalvixDecimate", TargetReduction=0.5),
    "smoother": smoother,
    "smoother-graph": partial(smoother, graph=True),
    "relaxation": relaxation,
    "relaxation-cells": partial(relaxation, on="CELLS"),
    "relaxation-integers": relaxation_of_integers,
    "relaxation-series": relaxation_series,
    "ghosts": ghosts,
    "ghosts-blocks": partial(ghosts, blocks=3),
    "exchange": partial(ghosts, exchange={"RemoveGhosts": 1}),
    "exchange-blocks": partial(ghosts, blocks=3, exchange={}),
    "neighbors": partial(analysed, name="HalvixNeighbors", length="Radius", Nearest=2),
    "clusters": partial(
        analysed, name="HalvixClusters", length="LinkingLength", MinimumSize=2, RemoveSmall=1
    ),
    "grid": grid,
    "grid-box": partial(grid, Mass=["POINTS", "f"], **BOX),
    "grid-series": grid_series,
}
