// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/SlabSet.h"
#include "halvix/Device/DownloadQueue.h"

#include <vector>

/// The steps of a run: survey each isovalue, allocate the output, and emit it. Two drivers do them.
namespace halvix::contour
{

/// Where one isovalue's surface passes through a SlabSet, and how large it is. The counts are
/// cumulative over the slabs.
struct Survey
{
  double isovalue = 0;

  /// In the partition's memory. It may be freed, and recomputed with classifySlabs.
  struct Classification
  {
    Buffer<Word> inside;
    Buffer<std::uint32_t> activeWords;

    /// The counts before each group.
    Buffer<Counts> before;
  } classification;

  /// The counts before each mark (see Marks), in host memory.
  std::vector<Counts> beforeMark;

  [[nodiscard]] Counts before(const Slab& slab, Index mark) const
  {
    return beforeMark[slab.firstMark + mark];
  }

  [[nodiscard]] bool isEmpty() const { return beforeMark.empty() || beforeMark.back().words == 0; }

  /// The counts of the slab's own groups, without those that it only numbers.
  [[nodiscard]] Counts of(const Slab& slab) const
  {
    return before(slab, slab.range.marks().lastOwn()) - before(slab, 0);
  }
};

/// Launches the kernels that classify samples, count output and scan the counts. It does not wait.
Survey::Classification classifySlabs(const SlabSet& slabSet, const Job& job, double isovalue,
  double progress, int* sawNonFinite = nullptr);

/// Calls classifySlabs, and waits for the counts at the marks.
Survey surveySlabs(SlabSet& slabSet, const Job& job, double isovalue);

/// The parts of a grid's outer faces that are inside for one isovalue. Their rims reuse the
/// surface's vertices, so the result is watertight. Faces have few cells, so the host makes caps.
class Caps
{
public:
  Caps(const Layout& layout, double isovalue, bool insideOut, Progress& progress);

  [[nodiscard]] Counts counts() const
  {
    return { 0, static_cast<Index>(samples_.size()), static_cast<Index>(cells_.size()) };
  }

  /// Writes the caps at the vertex and cell offsets in `start`. The isosurface that they close has
  /// the vertices [rimBegin, rimEnd), and `surface.edges` must already be filled for those.
  void write(const Surface& surface, Index rimBegin, Index rimEnd, const Counts& start) const;

  struct Cell
  {
    Index source;

    /// Each corner's edgeKey(). A line uses two.
    std::array<Index, 3> corners;
  };

private:
  const Layout* layout_;

  /// The samples that become vertices, in order.
  std::vector<Index> samples_;
  std::vector<Cell> cells_;
};

/// Where a slab's vertices and cells for one isovalue go.
struct Placement
{
  Surface* surface = nullptr;
  Index firstVertex = 0;
  Index firstCell = 0;
};

/// Values indexed by [partition][isovalue][slab of that partition].
template <class T>
using PerSlabAndLevel = std::vector<std::vector<std::vector<T>>>;

/// Returns a surface in which the arrays that kernels write have types and sizes, but no memory
/// yet. The connectivity type is wide enough to index `indexedVertices` vertices.
Surface shapeSurface(const Layout& layout, const ContourParameters& parameters,
  const Counts& counts, Index indexedVertices);

/// The arrays of a surface that kernels write.
constexpr Index emittedArrayCount = 7;
std::vector<Array*> emittedArrays(Surface& surface);

/// The bytes that `counts` vertices and primitives take in the surface's emittedArrays().
Index emittedBytes(const Surface& surface, const Counts& counts);

/// The output under construction. It allocates the surfaces, assigns each slab its offsets in them,
/// and fills in what the host can compute without the devices.
class Assembly
{
public:
  Assembly(Team& team, const Job& job, const Plan& plan, const PerSlabAndLevel<Counts>& counts);

  /// One for each of the partition's slabs.
  [[nodiscard]] const std::vector<Placement>& placements(Index partition, Index level) const
  {
    return placements_[partition][level];
  }

  [[nodiscard]] Index bytesToEmit() const { return bytesToEmit_; }

  /// The GPU that the surfaces were allocated on, or noGpu.
  [[nodiscard]] int outputGpu() const
  {
    return surfaces_.empty() ? noGpu : surfaces_.front().offsets.location.gpu;
  }

  /// Fills the offsets and the scalars. It may run while the slabs' output is being downloaded.
  void fillRegularArrays();

  /// Adds the caps and the global ids, and takes halos out of the sources. Call it after all the
  /// slabs' output has arrived.
  std::vector<Surface> finish();

private:
  /// A grid's output consists of runs: one per isovalue's surface, then one per isovalue's caps.
  struct Runs
  {
    std::vector<Counts> starts;
    std::vector<Caps> caps;
  };

  Team& team_;
  const Job& job_;
  std::vector<Surface> surfaces_;
  std::vector<Runs> runs_;
  PerSlabAndLevel<Placement> placements_;
  Index bytesToEmit_ = 0;
};

/// Turns the surveys of a SlabSet into vertices and cells. It works in rounds, so that little
/// output is on the device at a time, and the download starts after the first round.
class Emitter
{
public:
  /// `expectedBytes` estimates what the partition's device will download. It is 0 if the kernels
  /// write straight to the output.
  Emitter(const SlabSet& slabSet, const Job& job, const Plan& plan, Index expectedBytes);

  /// `placements` has one entry for each slab.
  void emit(const Survey& survey, const std::vector<Placement>& placements);

  /// Waits until all output has been downloaded into the surfaces.
  void finish() { downloads_.finish(); }

private:
  struct Chunk;
  struct Round;

  void emitRound(const Survey& survey, const std::vector<Chunk>& chunks);
  void addChunk(const Survey& survey, const Chunk& chunk, Round& round);

  const SlabSet& slabSet_;
  const Job& job_;
  Index roundBytes_;
  DownloadQueue downloads_;
};

/// Contours input that fits on the devices, and keeps it there for later runs. Pass `plan` only if
/// the input is not on the devices yet.
std::vector<Surface> contourResident(Team& team, const Job& job, std::optional<Plan> plan);

/// Contours input that does not fit. Each slab is uploaded while the previous one is contoured.
std::vector<Surface> contourStreamed(Team& team, const Job& job, const Plan& plan);

} // namespace halvix::contour
