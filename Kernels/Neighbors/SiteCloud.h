#pragma once

#include "halvix/Neighbors/SiteTree.h"
#include "halvix/Runtime/Exchange/Delivery.h"

#include <optional>

namespace halvix::neighbors
{

/// The points of all ranks as sites, each on the piece whose territory it lies in. A partition is a
/// piece. All ranks make the same calls.
template <class Real>
class SiteCloud
{
public:
  /// `blocks` has one for each partition. The points may start anywhere.
  SiteCloud(Blocks blocks, Spread<Point<Real>> points);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] const Pieces& pieces() const { return blocks_.shards(); }
  [[nodiscard]] const SiteTree<Real>& tree(int local) const { return trees_[local]; }

  /// No other piece has a site inside it.
  [[nodiscard]] const Box& territory(int local) const
  {
    return territories_[pieces().numberOf(local)];
  }

  /// Those of each piece's sites, for all ranks.
  [[nodiscard]] const std::vector<Box>& boundsOfPieces() const { return boundsOfPieces_; }
  [[nodiscard]] Box bounds() const;

  /// Whether every point that started on this rank has a site.
  [[nodiscard]] bool allAreFinite() const
  {
    return std::all_of(
      trees_.begin(), trees_.end(), [](const auto& tree) { return tree.allAreFinite; });
  }

  /// Takes a value for each point from where it started to its place in a tree's siteOfPoint.
  template <class T>
  [[nodiscard]] Spread<T> toOwners(Spread<T> values) const
  {
    return delivery_ ? delivery_->send(std::move(values)) : std::move(values);
  }

  template <class T>
  [[nodiscard]] Spread<T> fromOwners(Spread<T> values) const
  {
    return delivery_ ? delivery_->sendBack(std::move(values)) : std::move(values);
  }

private:
  void planDelivery(const Spread<Point<Real>>& points);

  Blocks blocks_;
  std::vector<Box> territories_{ Box{} };
  std::optional<Delivery> delivery_;
  std::vector<SiteTree<Real>> trees_;
  std::vector<Box> boundsOfPieces_;
};

/// Throws BadInput for more points than one partition can number.
void requireNumberable(Index points);

} // namespace halvix::neighbors
