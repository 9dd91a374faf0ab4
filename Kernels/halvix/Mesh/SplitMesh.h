// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Mesh/Welding.h"

#include <optional>

namespace halvix::mesh
{

/// A rank's pieces on one partition, and their welds. All ranks make one together.
struct WeldedPieces
{
  WeldedPieces(Team& team, Partition& partition, const std::vector<PolyMesh>& pieces,
    const MeshParameters& parameters, bool triangulates = false);

  /// Makes the faces use the point `replacementOf(weld)` in place of each welded one. Returns
  /// each point's replacement, or nothing if no point has one.
  Buffer<Local> replacePoints(const std::function<Local(const Weld&)>& replacementOf);

  /// The number of each rank's first point, and then the total.
  std::vector<Index> firstNumbers;

  LocalMesh mesh;
  std::vector<Weld> welds;
  std::vector<std::string> warnings;
};

/// A subdomain owns a range of its rank's points, and has all faces that use any of them. It
/// numbers its points, ghosts included, in their order among all ranks. A face belongs to the owner
/// of its first point.
struct Submesh : LocalMesh
{
  OwnRange own;

  /// The number of the first own point among its rank's points.
  Index firstInRank = 0;

  /// For each own point, the point that faces use in its place. It is empty if that is itself.
  Buffer<Local> representatives{};
};

/// The surface of all ranks, welded, and split over a team's partitions. All ranks make the same
/// calls.
class SplitMesh
{
public:
  SplitMesh(Team& team, const std::vector<PolyMesh>& pieces, const MeshParameters& parameters);

  [[nodiscard]] bool stitchesBorders() const { return stitchesBorders_; }
  [[nodiscard]] const Subdomains& subdomains() const { return subdomains_; }
  [[nodiscard]] int size() const { return subdomains_.size(); }
  [[nodiscard]] const Submesh& operator[](int local) const { return submeshes_[local]; }
  [[nodiscard]] HaloPlan& halo() { return *halo_; }

  /// The number of this rank's first point among all ranks.
  [[nodiscard]] Index firstNumber() const { return firstNumber_; }

  /// A partition on the host, for steps that need a whole piece.
  [[nodiscard]] Partition& host() const { return *host_; }

  /// Whether the only subdomain holds the only piece's points and cells just as they were given.
  [[nodiscard]] bool isVerbatim() const { return isVerbatim_; }

  /// Gives ghosts their owners' values, of which each point has `width`.
  template <class T>
  void exchange(const PerSubdomain<T>& values, Index width = 1)
  {
    if (hasGhosts_)
    {
      halo_->exchange(values, width);
    }
  }

  std::vector<std::string> warnings;

private:
  void split(WeldedPieces& whole, const std::vector<PolyMesh>& pieces);

  Subdomains subdomains_;
  std::shared_ptr<Device> hostDevice_;
  std::unique_ptr<Partition> host_;
  std::vector<Submesh> submeshes_;
  std::optional<HaloPlan> halo_;
  Index firstNumber_ = 0;
  bool stitchesBorders_;
  bool hasGhosts_ = false;
  bool isVerbatim_ = false;
};

} // namespace halvix::mesh
