// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Unstructured/Chunk.h"

namespace halvix::unstructured
{

/// The device memory that an algorithm needs beside a mesh, roughly.
struct Footprint
{
  Index bytesPerPoint = 0;
  Index bytesPerCell = 0;
  bool hasLinks = false;
};

/// Throws BadInput unless each field has its values.
void validate(const std::vector<MeshField>& fields);

/// The sizes, the upload and the inputs' GPU. The algorithm adds the cost of its kernels.
Workload workloadOfMeshes(const std::vector<MeshField>& fields);

/// A rank's meshes, cut into chunks for a team's partitions. A chunk has a range of a mesh's points
/// and all cells at them, so whatever is summed round a point needs no exchange.
class MeshSet
{
public:
  MeshSet(Team& team, const std::vector<MeshField>& fields, const Footprint& footprint);

  [[nodiscard]] bool isOf(const std::vector<MeshField>& fields) const;
  [[nodiscard]] std::size_t size() const { return meshes_.size(); }
  [[nodiscard]] const HostMesh& operator[](std::size_t mesh) const { return *meshes_[mesh]; }

  /// By mesh, and then by their points. map() may cut them anew.
  [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }
  [[nodiscard]] bool isCut() const { return chunks_.size() > meshes_.size(); }

  /// If so, each chunk is on its device only while it is worked on.
  [[nodiscard]] bool isStreamed() const { return mostChunkBytes_.has_value(); }

  /// Returns `work(chunk)` for each loaded chunk. If a device runs out of memory, all starts again
  /// with smaller chunks, so `work` must bear being repeated. `progress` is its share of the run.
  template <class Work>
  auto map(Team& team, double progress, const Work& work)
  {
    std::vector<decltype(work(chunks_[0]))> results;
    const auto reset = [&] { results = decltype(results)(chunks_.size()); };
    forEach(
      team, progress, reset, [&](std::size_t index) { results[index] = work(chunks_[index]); });
    return results;
  }

private:
  void forEach(Team& team, double progress, const std::function<void()>& reset,
    const std::function<void(std::size_t)>& work);
  void plan(Team& team);
  void cutSmaller(Team& team);
  void cut(
    const Submesh& part, Index pieces, Progress& progress, std::vector<Submesh>& parts) const;
  [[nodiscard]] Index bytesOf(const HostMesh& mesh) const;

  std::vector<std::shared_ptr<const HostMesh>> meshes_;
  Footprint footprint_;
  std::vector<Chunk> chunks_;
  std::optional<Index> mostChunkBytes_;
};

} // namespace halvix::unstructured
