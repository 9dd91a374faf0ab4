// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Redistribution.h"
#include "halvix/Spatial/SiteTree.h"

#include <optional>

namespace halvix::spatial
{

/// The points of all ranks, moved to the subdomains whose boxes contain them and merged into sites.
/// Each partition holds exactly one subdomain. All ranks must make the same calls.
template <class Real>
class SiteCloud
{
public:
  /// `blocks` must have one block for each partition. Any point may start on any subdomain.
  /// `flags` is empty on all ranks, or may hold ghostFlag and hiddenFlag for each point.
  SiteCloud(
    Blocks blocks, PerSubdomain<Triple<Real>> points, PerSubdomain<std::uint8_t> flags = {});

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] const Subdomains& subdomains() const { return blocks_.subdomains(); }
  [[nodiscard]] const SiteTree<Real>& tree(int local) const { return trees_[local]; }

  /// The subdomain's box in the k-d split. No other subdomain has a site inside this box.
  [[nodiscard]] const Box& subdomainBox(int local) const
  {
    return subdomainBoxes_[subdomains().numberOf(local)];
  }

  /// The bounding box of each subdomain's sites, for the subdomains of all ranks.
  [[nodiscard]] const std::vector<Box>& boundsOfSubdomains() const { return boundsOfSubdomains_; }
  [[nodiscard]] Box bounds() const { return bounds_; }

  /// On all ranks.
  [[nodiscard]] Index siteCount() const { return siteCount_; }

  /// Whether all of this rank's input points are finite and without a flag, and so have a site.
  [[nodiscard]] bool allAreFinite() const
  {
    return std::all_of(
      trees_.begin(), trees_.end(), [](const auto& tree) { return tree.allAreFinite; });
  }

  /// Sends one value for each input point to the point's owner, in SiteTree::siteOfPoint's order.
  template <class T>
  [[nodiscard]] PerSubdomain<T> toOwners(PerSubdomain<T> values) const
  {
    return redistribution_ && !values.empty() ? redistribution_->send(std::move(values))
                                              : std::move(values);
  }

  /// The inverse of toOwners().
  template <class T>
  [[nodiscard]] PerSubdomain<T> fromOwners(PerSubdomain<T> values) const
  {
    return redistribution_ ? redistribution_->sendBack(std::move(values)) : std::move(values);
  }

private:
  Blocks blocks_;
  std::vector<Box> subdomainBoxes_{ everywhere };
  std::optional<Redistribution> redistribution_;
  std::vector<SiteTree<Real>> trees_;
  std::vector<Box> boundsOfSubdomains_;
  Box bounds_ = emptyBounds();
  Index siteCount_ = 0;
};

template <class Real>
SiteTree<Real> buildTree(Partition& partition, Buffer<Triple<Real>> points);

/// Throws BadInput if there are too many points for a partition's 32-bit indices.
void requireIndexable(Index points);

} // namespace halvix::spatial
