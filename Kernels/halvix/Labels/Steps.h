// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Device/DownloadQueue.h"
#include "halvix/Labels/LabelSurfaces.h"
#include "halvix/Labels/QuadKernels.h"

namespace halvix::labels
{

/// A partition's planes of cells. Its halo is so deep that smoothing needs no exchange.
struct SlabInput
{
  Partition* partition;
  Extent own;
  Extent cells;
  Extent voxels;
  std::vector<Mirror> arrays{};
};

/// An image on a team's partitions. For pieces, all ranks make one together.
struct ImageInput
{
  ImageInput(Team& team, const LabelImage& given, bool isPiece, Index halo);

  /// For a piece, it is a copy with the other ranks' voxels around it.
  LabelImage image;
  Array copiedLabels;
  std::vector<std::uint8_t> copiedHidden;

  /// The voxels of all pieces, and the faces that this rank outputs.
  Extent whole;
  Extent owned;
  std::vector<SlabInput> slabs;
};

/// The net of one slab.
class Slab
{
public:
  /// Finds and counts the faces. Throws BadInput for a label that is no whole number.
  Slab(const ImageInput& image, const SlabInput& input, const LabelParameters& parameters);

  [[nodiscard]] Index vertexCount() const { return end_.vertices - begin_.vertices; }
  [[nodiscard]] Index quadCount() const { return end_.quads - begin_.quads; }

  void smooth(const std::vector<double>& coefficients, double progress);

  /// Sends its part of the surface, which starts at this vertex and this quadrilateral.
  void send(const LabelSurface& surface, Index firstVertex, Index firstQuad,
    DownloadQueue& downloads) const;

  /// The sums of each label, in no order. Areas are in squares of `unit`.
  [[nodiscard]] std::vector<Row> measure(double unit) const;

private:
  struct Counts
  {
    Index nodes = 0;
    Index vertices = 0;
    Index quads = 0;
  };

  [[nodiscard]] Counts countsBefore(Index plane) const;
  [[nodiscard]] Quads ownQuads() const;

  const ImageInput& image_;
  Partition& partition_;
  Buffer<Index> kept_;
  Buffer<Local> isFractional_;
  Buffer<NetWord> words_;
  std::array<Buffer<Index>, 3> firsts_;
  Voxels voxels_{};
  Net net_{};
  Counts begin_;
  Counts end_;
  Buffer<Index> nodeBits_;
  Buffer<Index> quadCodes_;
  Buffer<Shift> shifts_;
};

Placement placementOf(const LabelImage& image);

/// The signed volume of a voxel, in cubes of `unit`.
double volumeOf(const Placement& placement, double unit);

/// The length of the longest step.
double unitOf(const Placement& placement);

} // namespace halvix::labels
