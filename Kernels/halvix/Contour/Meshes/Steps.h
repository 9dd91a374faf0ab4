// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/MeshContour.h"
#include "halvix/Contour/Meshes/Crossings.h"
#include "halvix/Unstructured/Boundary.h"

/// The steps of a mesh's contour. The partitions extract fragments. A whole mesh's fragments go
/// straight to the output, unless the host has something to add, join or take away.
namespace halvix::mesh_contour
{

using unstructured::Chunk;
using unstructured::MeshSet;
using unstructured::Samples;
using unstructured::SharedPoints;

/// One isovalue's surface in one chunk or mesh. What is not needed is empty.
struct Fragment
{
  /// Where the arrays lie, or null for ordinary host memory.
  Partition* partition = nullptr;

  /// For each vertex. The edges are Crossings, in ascending order before the caps' own.
  Array points{};
  Array normals{};
  Array edges{ nullptr, ScalarType::Int32 };
  Array weights{ nullptr, ScalarType::Float64 };
  Array globalIds{ nullptr, ScalarType::Int64 };

  /// The vertex at each corner, and the cell of each primitive.
  Array corners{ nullptr, ScalarType::Int32 };
  Array sources{ nullptr, ScalarType::Int32 };

  /// The number of primitives at the end that are caps.
  Index caps = 0;

  bool hasTinyCells = false;

  [[nodiscard]] Index vertexCount() const { return points.size / 3; }

  /// The arrays for each vertex, with their numbers of components.
  static constexpr std::array<std::pair<Array Fragment::*, Index>, 5> ofVertices{
    { { &Fragment::points, 3 }, { &Fragment::normals, 3 }, { &Fragment::edges, 2 },
      { &Fragment::weights, 1 }, { &Fragment::globalIds, 1 } }
  };
};

/// A fragment for each isovalue, for each chunk or mesh.
using Fragments = std::vector<std::vector<Fragment>>;

ScalarType pointTypeOf(const MeshView& mesh, const ContourParameters& parameters);

/// Throws BadInput for a fragment with too many corners.
void requireLocalIndices(Index corners);

/// Leaves the fragment on the chunk's partition. `tables` is its copy of caseTables().
Fragment extract(Chunk& chunk, const Samples& samples, double isovalue,
  const ContourParameters& parameters, const Buffer<std::uint64_t>& tables);

void download(Fragment& fragment);

// The steps up to surfaceOf() take fragments in host memory, with all their sources.

/// The fragments of each mesh, from those of its chunks.
Fragments mergeChunks(const MeshSet& meshes, Fragments ofChunks, Progress& progress);

/// The arrays of one or more fragments, end to end. The corners keep their numbers.
Fragment concatenate(const std::vector<Fragment>& fragments);

void addCaps(Fragment& fragment, const MeshView& mesh,
  const std::vector<unstructured::FaceOfCell>& boundary, const Samples& samples, double isovalue,
  const ContourParameters& parameters);

/// Gives the vertices that caps alone use their normals.
void findNormalsOfCaps(Fragment& fragment, const MeshView& mesh, Index firstVertex);

/// Numbers the vertices if that is wanted, and gives each vertex on a seam one normal and one id in
/// all its pieces. All ranks call this.
void agreeOnSeams(Fragments& fragments, const MeshSet& meshes, const SharedPoints& shared,
  const Collectives& ranks, const ContourParameters& parameters);

void removeGhosts(Fragment& fragment, const MeshView& mesh);

/// `gradients` has those of the mesh's points, if they are wanted.
Surface surfaceOf(const std::vector<Fragment>& levels, const unstructured::HostMesh& mesh,
  const MeshField& field, const Array& gradients, const ContourParameters& parameters);

/// Sends the fragments of whole meshes from their partitions to the output.
std::vector<Surface> downloadSurfaces(Team& team, const Fragments& fragments, const MeshSet& meshes,
  const std::vector<MeshField>& fields, const ContourParameters& parameters);

} // namespace halvix::mesh_contour
