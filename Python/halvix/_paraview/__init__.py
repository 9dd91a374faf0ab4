# SPDX-License-Identifier: BSD-3-Clause
"""The filters of the Python plugin. Each is a function of the package, and a panel's XML file."""

from inspect import signature
from typing import Any

from vtkmodules.vtkCommonCore import VTK_LONG_LONG
from vtkmodules.vtkCommonDataModel import (
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkPolyData,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .._analysis import count_neighbors, find_clusters
from .._conduction import effective_conductivity
from .._contour import contour
from .._gradient import gradient
from .._gridding import parameters_of, particles_to_grid
from .._holes import fill_holes
from .._labels import label_surfaces
from .._relaxation import relax
from .._scans import denoise, point_normals, remove_outliers
from .._smoothing import smooth_points
from .._surfaces import decimate, smooth_surface, surface_parts
from .._vtk import leaves_of
from .._vtk.arrays import Choice
from .._vtk.datasets import composite_for
from .._vtk.labels import would_be_averaged
from .._vtk.removal import loses_its_structure
from .._vtk.smoothing import graph_like
from .algorithm import Filter
from .outline import Outline
from .outputs import (
    announce_field_for_mask,
    announce_floating_scalars,
    announce_grid,
    announce_potential,
    announce_scalars,
)
from .panels import Panel


def _poly_data_for(_filter: Filter, data: Any) -> Any:
    return composite_for(data, False) if data.IsA("vtkCompositeDataSet") else vtkPolyData()


class HalvixContour(Filter):
    function = contour
    empty_output = _poly_data_for
    # They would otherwise come again with each move of the isovalue.
    repeats_warnings = False


class HalvixGradient(Filter):
    function = gradient


class HalvixLabelSurfaces(Filter):
    function = label_surfaces
    has_table = True

    def empty_output(self, data: Any) -> Any:
        return vtkMultiBlockDataSet() if self.values["SplitByLabel"] else _poly_data_for(self, data)

    def avoids_averages(self, data: Any, choice: Choice, keywords: dict[str, Any]) -> bool:
        return would_be_averaged(data, choice)


class HalvixSurfaceParts(Filter):
    function = surface_parts
    empty_output = _poly_data_for
    has_table = True


class HalvixSmoothSurface(Filter):
    function = smooth_surface
    empty_output = _poly_data_for


class HalvixDecimate(Filter):
    function = decimate
    empty_output = _poly_data_for


class HalvixPointSmoother(Filter):
    function = smooth_points

    def empty_output(self, data: Any) -> Any:
        is_graph = self.values["GenerateGraph"] and data.IsA("vtkPointSet")
        return graph_like(data) if is_graph else data.NewInstance()


class HalvixOutliers(Filter):
    function = remove_outliers

    def empty_output(self, data: Any) -> Any:
        is_unstructured = self.values["Remove"] and loses_its_structure(data)
        return vtkUnstructuredGrid() if is_unstructured else data.NewInstance()

    def announce(self, information: Any) -> None:
        if self.values["Remove"]:
            information.Remove(Pipeline.WHOLE_EXTENT())


class HalvixPointNormals(Filter):
    function = point_normals


class HalvixDenoise(Filter):
    function = denoise


class HalvixFieldRelaxation(Filter):
    function = relax

    def announce(self, information: Any) -> None:
        announce_floating_scalars(information, self.present_input(), self.values["Field"])


class HalvixFillHoles(Filter):
    function = fill_holes

    def announce(self, information: Any) -> None:
        field, mask = self.values["Field"], self.values["Mask"]
        announce_field_for_mask(information, self.present_input(), field, mask)

    def avoids_averages(self, data: Any, choice: Choice, keywords: dict[str, Any]) -> bool:
        return choice.lies_elsewhere_in(leaves_of(data))


class HalvixEffectiveConductivity(Filter):
    function = effective_conductivity
    has_table = True

    def announce(self, information: Any) -> None:
        has_all_axes = self.keywords()["axis"].lower() == "all"
        announce_potential(information, self.present_input(), self.values["Material"], has_all_axes)

    def avoids_averages(self, data: Any, choice: Choice, keywords: dict[str, Any]) -> bool:
        return choice.lies_elsewhere_in(leaves_of(data))


class HalvixNeighbors(Filter):
    function = count_neighbors
    has_table = True

    def announce(self, information: Any) -> None:
        announce_scalars(information, "NeighborCount", VTK_LONG_LONG)


class HalvixClusters(Filter):
    function = find_clusters
    has_table = True

    def announce(self, information: Any) -> None:
        announce_scalars(information, "ClusterId", VTK_LONG_LONG)

    def empty_output(self, data: Any) -> Any:
        return _poly_data_for(self, data) if self.values["RemoveSmall"] else data.NewInstance()


class HalvixParticlesToGrid(Filter):
    function = particles_to_grid

    def empty_output(self, data: Any) -> Any:
        return vtkImageData()

    def announce(self, information: Any) -> None:
        self.GetInputAlgorithm().Update()
        keywords = self.keywords()
        box, outline = (
            keywords.get("box"),
            Outline(keywords.get("mass"), keywords.get("radius_array")),
        )
        follows = box is None and keywords["spacing"] > 0
        for data in self.inputs_to_foresee(lambda _: follows or not (box or outline.is_solid)):
            outline.add(data)
        self.fixed["may_be_flat"] = outline.flat_axes(box)
        self.fixed["double_density"] = outline.needs_double(box)
        self.fixed["covered"] = None
        defaults = {
            name: one.default for name, one in signature(particles_to_grid).parameters.items()
        }
        grid = outline.grid_for(parameters_of(defaults | keywords | self.fixed, 3))
        if follows:
            # A quarter of a step less, so that rounding adds no sample.
            axes = zip(grid.origin, grid.spacing, grid.whole.size, strict=True)
            self.fixed["covered"] = [
                (at + h / 4, at + max(n - 1.25, 0.25) * h) for at, h, n in axes
            ]
        announce_grid(information, grid, "Density", self.fixed["double_density"])

    def differs_from_announcement(self, information: Any, image: Any) -> str | None:
        if image.GetExtent() == information.Get(Pipeline.WHOLE_EXTENT()):
            return None
        if self.fixed["covered"]:
            return (
                "The grid has grown with the particles. Views show all of it, but Save Data and "
                "imaging filters may get only a part. For those, turn UseBox on, and set Box."
            )
        return (
            "The particles have left the plane that they lay in, so writers and imaging filters "
            "downstream get only the grid's first layer. Turn UseBox on, and set Box."
        )


def filter_classes(module: str) -> dict[str, type]:
    """The classes by name, with the XML under which ParaView finds them in the plugin's module."""
    classes = {kind.__name__: kind for kind in Filter.__subclasses__()}
    for name, kind in classes.items():
        kind.attach(Panel(name.removeprefix("Halvix")), f"{module}.{name}")
    return dict(classes)
