// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/CommunicationPlan.h"
#include "halvix/Particles/SubdomainView.h"

namespace halvix::particles
{

/// Where a block lies in its subdomain.
struct Span
{
  int subdomain = 0;
  Index firstSlot = 0;
  Index firstItem = 0;
  Index owned = 0;
  Index ghosts = 0;

  /// Slots for ghosts.
  Index room = 0;

  [[nodiscard]] Index firstGhost() const { return firstSlot + owned; }
};

/// Where all of a rank's blocks lie.
struct Arrangement
{
  /// A block starts at a multiple of this, so that callers can use wide loads.
  static constexpr Index alignment = 16;

  /// Both have an entry for each block.
  Arrangement(
    const Blocks& blocks, const std::vector<Index>& owned, const std::vector<Index>& room);

  std::vector<Span> spans;

  /// For each subdomain.
  std::vector<Index> slots;
  std::vector<Index> items;
};

/// One array of all particles.
struct Column
{
  ParticleProperty property;
  PerSubdomain<std::byte> values;

  [[nodiscard]] Index itemBytes() const { return property.bytes(); }
};

/// A rank's particles on its partitions. Where there are positions, they are the first column.
class Cloud
{
public:
  /// With uninitialised values.
  Cloud(Blocks blocks, const std::vector<ParticleProperty>& properties, Arrangement arrangement);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] const Subdomains& subdomains() const { return blocks_.subdomains(); }
  [[nodiscard]] const std::vector<Span>& spans() const { return arrangement_.spans; }
  [[nodiscard]] const std::vector<Index>& slots() const { return arrangement_.slots; }
  [[nodiscard]] const std::vector<Index>& items() const { return arrangement_.items; }
  [[nodiscard]] Rows rows(int subdomain) const;

  [[nodiscard]] int dimensions() const { return columns[0].property.components; }
  [[nodiscard]] ScalarType positionType() const { return columns[0].property.type; }

  template <class Real>
  [[nodiscard]] Positions<Real> positions(int subdomain) const
  {
    return { reinterpret_cast<Real*>(address(columns[0], subdomain)), dimensions(),
      rows(subdomain) };
  }

  [[nodiscard]] std::byte* address(const Column& column, int subdomain, Index slot = 0) const
  {
    return subdomains().address(column.values, subdomain) + slot * column.itemBytes();
  }

  [[nodiscard]] Component component(const Column& column, int subdomain, int number) const;

  /// An uninitialised column with these slots for each subdomain.
  [[nodiscard]] Column allocate(const ParticleProperty& property, std::vector<Index> slots) const;

  [[nodiscard]] std::vector<ParticleProperty> properties() const;
  [[nodiscard]] bool holds(const ParticleLayout& layout) const;

  /// The bytes of all columns for one particle.
  [[nodiscard]] Index particleBytes() const;

  /// Takes the owned particles along a plan that is yet to be addressed, one column at a time.
  /// The ghosts are dropped.
  void relocate(CommunicationPlan& plan);

  /// Gives each block that many ghosts, with uninitialised values. The owned particles move if
  /// there is too little room.
  void makeGhosts(const std::vector<Index>& counts);

  void dropGhosts();

  /// Each item takes the values of item `order[item]`, which is in the same block.
  void permute(const PerSubdomain<Slot>& order);

  /// False from an error in the middle of a move, which leaves the columns at odds.
  [[nodiscard]] bool isWhole() const { return whole_; }

  std::vector<Column> columns;

private:
  void adopt(Arrangement arrangement);

  /// Refuses if the columns cannot be moved into that arrangement, with `passing` items of one on
  /// the way.
  void requireRoomFor(const Arrangement& next, const std::vector<Index>& passing) const;

  Blocks blocks_;
  Arrangement arrangement_;
  PerSubdomain<Row> rows_;
  std::vector<bool> gapless_;

  /// What each block had at the last gather.
  std::vector<Index> lastGhosts_;

  bool whole_ = true;
};

constexpr const char* waysToFit = "Use more GPUs or ranks, or a smaller width.";

/// The columns of a layout.
std::vector<ParticleProperty> columnsOf(const ParticleLayout& layout);

Index bytesOfAll(const std::vector<ParticleProperty>& properties);

constexpr int columnOf(int property)
{
  return property + 1;
}

} // namespace halvix::particles
