// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Redistribution.h"
#include "halvix/Spatial/SiteTree.h"

#include <optional>

namespace halvix::spatial
{

/// The points of all ranks as sites, each on the subdomain whose subdomainBox it lies in. A
/// partition is a subdomain. All ranks make the same calls.
template <class Real>
class SiteCloud
{
public:
  /// `blocks` has one for each partition. The points may start anywhere.
  SiteCloud(Blocks blocks, PerSubdomain<Point<Real>> points);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] const Subdomains& subdomains() const { return blocks_.subdomains(); }
  [[nodiscard]] const SiteTree<Real>& tree(int local) const { return trees_[local]; }

  /// No other subdomain has a site inside it.
  [[nodiscard]] const Box& subdomainBox(int local) const
  {
    return split_[subdomains().numberOf(local)];
  }

  /// Those of each subdomain's sites, for all ranks.
  [[nodiscard]] const std::vector<Box>& boundsOfSubdomains() const { return boundsOfSubdomains_; }
  [[nodiscard]] Box bounds() const;

  /// Whether every point that started on this rank has a site.
  [[nodiscard]] bool allAreFinite() const
  {
    return std::all_of(
      trees_.begin(), trees_.end(), [](const auto& tree) { return tree.allAreFinite; });
  }

  /// Takes a value for each point from where it started to its place in a tree's siteOfPoint.
  template <class T>
  [[nodiscard]] PerSubdomain<T> toOwners(PerSubdomain<T> values) const
  {
    return redistribution_ ? redistribution_->send(std::move(values)) : std::move(values);
  }

  template <class T>
  [[nodiscard]] PerSubdomain<T> fromOwners(PerSubdomain<T> values) const
  {
    return redistribution_ ? redistribution_->sendBack(std::move(values)) : std::move(values);
  }

private:
  void planRedistribution(const PerSubdomain<Point<Real>>& points);

  Blocks blocks_;
  std::vector<Box> split_{ Box{} };
  std::optional<Redistribution> redistribution_;
  std::vector<SiteTree<Real>> trees_;
  std::vector<Box> boundsOfSubdomains_;
};

/// Throws BadInput for more points than one partition can number.
void requireNumberable(Index points);

} // namespace halvix::spatial
