// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Labels/Layout.h"
#include "halvix/Labels/QuadKernels.h"

#include <deque>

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

/// An image on a team's partitions.
struct ImageInput
{
  /// For a piece, it is a copy with the other pieces' voxels around it.
  LabelImage image;
  Array copiedLabels;
  std::vector<std::uint8_t> copiedHidden;

  /// The voxels of all pieces, and the faces that this piece outputs.
  Extent whole;
  Extent owned;
  std::vector<SlabInput> slabs;
};

/// One for each of this rank's images. All ranks call it together.
std::deque<ImageInput> inputsOf(
  Team& team, const std::vector<LabelImage>& images, const Layout& layout, Index halo);

/// Whether a label goes on from one whole into another. All ranks ask together.
bool labelsCrossSeams(const Collectives& ranks, const std::vector<LabelImage>& images,
  const Layout& layout, const LabelParameters& parameters);

/// The net of one slab.
class Slab
{
public:
  /// Finds and counts the faces. Throws BadInput for a label that is no whole number.
  Slab(const ImageInput& image, const SlabInput& input, const LabelParameters& parameters);

  [[nodiscard]] Index vertexCount() const
  {
    return before(end_).vertices - before(begin_).vertices;
  }
  [[nodiscard]] Index quadCount() const { return before(end_).quads - before(begin_).quads; }

  [[nodiscard]] bool hasHugeValues() const { return hasHugeValues_; }

  // Call the next three once each, in this order.

  void smooth(const std::vector<double>& coefficients, double progress);

  /// Its part of the surface starts at this vertex and this quadrilateral.
  void emitTriangles(const LabelSurface& surface, Index firstVertex, Index firstQuad);

  /// Fetches its rows, and starts the download of the surface.
  void send(const LabelSurface& surface);

  /// The sums of each label, in ascending order. Areas are in squares of unitOf().
  [[nodiscard]] std::vector<Row> rows() const
  {
    return { rows_->data(), rows_->data() + rows_->size() };
  }

  /// Returns when all has arrived.
  void finish() { downloads_.finish(); }

private:
  [[nodiscard]] const Counts& before(Index plane) const { return counts_[plane]; }
  [[nodiscard]] Index firstWordOf(Index plane) const { return plane * net_.bitsPerStep(2) / 64; }
  [[nodiscard]] Shift* addressOfFirst(const Buffer<Shift>& shifts) const;
  void emitQuads(Index capacity, const mesh::Indices& corners, const mesh::Indices& sides);
  void fetchRows();

  const ImageInput& image_;
  Partition& partition_;

  /// Its own planes, counted from the first of its halo.
  Index begin_;
  Index end_;
  Buffer<Index> kept_;
  Buffer<Local> faults_;
  bool hasHugeValues_ = false;
  Buffer<Word> faces_;
  Buffer<NetWord> words_;
  std::array<Buffer<Index>, 3> firsts_;
  Voxels voxels_{};
  Net net_{};
  std::vector<Counts> counts_;
  Buffer<Shift> shifts_;
  Index firstVertex_ = 0;
  Buffer<Row> table_;
  Buffer<Local> isFull_;
  std::optional<PooledList<Row>> rows_;
  DownloadQueue downloads_;
};

Placement placementOf(const LabelImage& image);

/// The signed volume of a voxel, in cubes of `unit`.
double volumeOf(const Placement& placement, double unit);

/// The length of the longest step.
double unitOf(const Placement& placement);

} // namespace halvix::labels
