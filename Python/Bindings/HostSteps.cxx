// SPDX-License-Identifier: BSD-3-Clause
// The steps on the host that the VTK filters also take, before and after an algorithm.
#include "Bindings.h"

#include "halvix/Contour/GridBlocks.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Mesh/Interpolation.h"
#include "halvix/Mesh/Views.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Primitives/NoData.h"

namespace halvix::python
{
namespace
{

/// Makes `count` tuples from the rows of `values`. `valueAt(at, tuple)` reads row r as `at(r)`.
template <class ValueAt>
Array gatherRows(const View& values, Index count, const ValueAt& valueAt)
{
  const ArrayView all = values;
  const Index width = values.layout.shape.back();
  Progress progress;
  return withScalarType(all.type,
    [&](auto zero)
    {
      const auto* const typed = static_cast<const decltype(zero)*>(all.data);
      return gatherTuples(count, static_cast<int>(width), progress,
        [&](Index tuple, int component)
        {
          return valueAt(
            [&](Index row) { return typed[(row * width + component) * all.stride]; }, tuple);
        });
    });
}

EdgePoints edgesOf(const Surface& surface)
{
  return { surface.edges.as<Index>(), surface.weights.as<double>(), surface.edgeStrides,
    surface.edgeEnds.as<std::int32_t>() };
}

Array atVertices(const View& values, const Surface& surface, const ArrayView& valid,
  std::optional<double> missingValue)
{
  const EdgePoints edges = edgesOf(surface);
  const EdgeInterpolator interpolator{ edges, valid, Marker(missingValue, values.layout.type) };
  return gatherRows(values, surface.vertexCount(),
    [&](const auto& at, Index point)
    { return interpolator(point, at(edges.from(point)), at(edges.to(point))); });
}

Array nearerSamples(const Surface& surface)
{
  Progress progress;
  return gatherTuples(surface.vertexCount(), 1, progress,
    [edges = edgesOf(surface)](Index point, int /*component*/) { return edges.nearerEnd(point); });
}

Array picked(const View& values, const Array& rows)
{
  return gatherRows(values, rows.size,
    [ids = mesh::Indices{ rows.memory.get(), rows.type == ScalarType::Int64 }](
      const auto& at, Index tuple) { return at(ids[tuple]); });
}

Array indicesFrom(const ArrayView& values)
{
  Progress progress;
  return gatherTuples(values.size, 1, progress,
    [&](Index index, int /*component*/) { return static_cast<Index>(values.at(index)); });
}

void bindGridBlocks(nb::module_& module)
{
  bindInputs<GridBlock>(module, "GridBlock")
    .def_rw("grid", &GridBlock::grid)
    .def_rw("cell_values", &GridBlock::cellValues)
    .def_rw("hidden_cells", &GridBlock::hiddenCells)
    .def_rw("ghost_cells", &GridBlock::ghostCells);
  nb::class_<JoinedBlocks>(module, "JoinedBlocks")
    .def_ro("grids", &JoinedBlocks::grids)
    .def_ro("warnings", &JoinedBlocks::warnings);
  nb::class_<Seam>(module, "Seam").def_ro("on_cells", &Seam::onCells);
  module.def(
    "join_blocks",
    [](const std::vector<GridBlock>& blocks)
    {
      Progress progress;
      return joinBlocks(blocks, {}, progress);
    },
    WithoutGil());
  module.def(
    "find_seams", [](const std::vector<GridBlock>& blocks) { return findSeams(blocks, {}); },
    WithoutGil());
  module.def("warnings_of_seams", warningsOfSeams);
}

} // namespace

void bindHostSteps(nb::module_& module)
{
  using namespace nb::literals;
  using Optional = std::optional<double>;
  module.def(
    "find_marker",
    [](const ArrayView& values, double given) { return Marker(given, values.type).findIn(values); },
    WithoutGil());
  module.def(
    "likely_marker",
    [](const ArrayView& values, const Flags& hidden, Index stride)
    { return likelyMarkerIn(values, hidden, stride); },
    WithoutGil());
  module.def(
    "range_of_data",
    [](const ArrayView& values, const Flags& hidden, Optional marker)
    { return rangeOfData(values, hidden, Marker(marker, values.type)); },
    "values"_a, "hidden"_a, "marker"_a.none(), WithoutGil());
  module.def("stride_for_markers", strideForMarkers);
  module.def("warning_of_likely_marker", warningOfLikelyMarker);
  module.def("warning_of_unmatched_marker", warningOfUnmatchedMarker);
  module.def("looks_masked", looksMasked);
  module.def(
    "average_cells_to_samples",
    [](const ArrayView& cells, const Flags& hidden, double marker,
      const std::array<Index, 3>& samples)
    {
      Progress progress;
      return averageCellsToSamples(cells, hidden, marker, samples, progress);
    },
    WithoutGil());
  module.def("at_vertices", atVertices, "values"_a, "surface"_a, "valid"_a,
    "missing_value"_a.none(), WithoutGil());
  module.def("nearer_samples", nearerSamples, WithoutGil());
  module.def("picked", picked, WithoutGil());
  module.def("indices_from", indicesFrom, WithoutGil());
  module.def("global_id_count", globalIdCount);
  module.def("flattened", [](const Box& box, double epsilon) { return flattened(box, epsilon); });
  bindGridBlocks(module);
}

} // namespace halvix::python
