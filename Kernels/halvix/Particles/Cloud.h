// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Comm/CommunicationPlan.h"
#include "halvix/Particles/SubdomainView.h"
#include "halvix/Primitives/Lists.h"

namespace halvix::particles
{

/// Where a block lies in its subdomain's arrays. SubdomainView.h defines slots and items.
struct BlockSpan
{
  int subdomain = 0;
  Index firstSlot = 0;
  Index firstItem = 0;
  Index owned = 0;
  Index ghosts = 0;

  /// The number of slots reserved for ghosts.
  Index room = 0;

  [[nodiscard]] Index firstGhost() const { return firstSlot + owned; }
};

/// Where all of a rank's blocks lie.
struct Arrangement
{
  /// A block starts at a multiple of this, so that callers can use wide loads.
  static constexpr Index alignment = 16;

  /// `owned` and `room` give each block's owned particles and the slots to reserve for its ghosts.
  Arrangement(
    const Blocks& blocks, const std::vector<Index>& owned, const std::vector<Index>& room);

  std::vector<BlockSpan> spans;

  /// The number of slots and of items in each subdomain.
  std::vector<Index> slots;
  std::vector<Index> items;
};

/// The positions or one property of all of a rank's particles, with a buffer for each subdomain.
struct Column
{
  ParticleProperty property;
  PerSubdomain<std::byte> values;

  [[nodiscard]] Index itemBytes() const { return property.bytes(); }
};

/// The columns of a layout: the positions, and then the properties.
std::vector<ParticleProperty> columnsOf(const ParticleLayout& layout);

Index bytesOfAll(const std::vector<ParticleProperty>& properties);

constexpr int columnOf(int property)
{
  return property + 1;
}

/// A rank's particles on its partitions. Where there are positions, they are the first column.
class Cloud
{
public:
  /// Allocates a column for each property, and leaves the values uninitialised.
  Cloud(Blocks blocks, const std::vector<ParticleProperty>& properties, Arrangement arrangement);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] const Subdomains& subdomains() const { return blocks_.subdomains(); }
  [[nodiscard]] const std::vector<BlockSpan>& spans() const { return arrangement_.spans; }
  [[nodiscard]] const std::vector<Index>& slots() const { return arrangement_.slots; }
  [[nodiscard]] const std::vector<Index>& items() const { return arrangement_.items; }
  [[nodiscard]] BlockTable blockTable(int subdomain) const;

  [[nodiscard]] int dimensions() const { return columns[0].property.components; }
  [[nodiscard]] ScalarType positionType() const { return columns[0].property.type; }

  template <class Real>
  [[nodiscard]] Positions<Real> positions(int subdomain) const
  {
    return { reinterpret_cast<Real*>(address(columns[0], subdomain)), dimensions(),
      blockTable(subdomain), shear };
  }

  [[nodiscard]] std::byte* address(const Column& column, int subdomain, Index slot = 0) const
  {
    return subdomains().address(column.values, subdomain) + slot * column.itemBytes();
  }

  [[nodiscard]] Component component(const Column& column, int subdomain, int number) const;

  /// The Statistics of each component of a column, over the owned particles of all ranks.
  template <class Statistics>
  [[nodiscard]] std::vector<Statistics> reduce(const Column& column) const
  {
    AllReduce<Statistics> total(subdomains());
    return tabulated(column.property.components,
      [&](int number)
      {
        for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
        {
          total.reduce(subdomain, items()[subdomain],
            ReduceComponent<Statistics>{
              blockTable(subdomain), component(column, subdomain, number) });
        }
        return total.read();
      });
  }

  /// Allocates an uninitialised column, given the number of slots in each subdomain.
  [[nodiscard]] Column allocate(
    const ParticleProperty& property, const std::vector<Index>& slots) const;

  [[nodiscard]] std::vector<ParticleProperty> properties() const
  {
    return mapped(columns, &Column::property);
  }
  [[nodiscard]] bool holds(const ParticleLayout& layout) const
  {
    return properties() == columnsOf(layout);
  }

  /// The bytes of all columns for one particle.
  [[nodiscard]] Index particleBytes() const { return bytesOfAll(properties()); }

  /// Redistributes the owned particles by `plan`, one column at a time, and drops the ghosts. The
  /// caller must not have called plan.address().
  void relocate(CommunicationPlan& plan);

  /// Gives each block `counts[block]` ghosts, with uninitialised values. A subdomain is reallocated
  /// if one of its blocks has too few slots for them.
  void makeGhosts(const std::vector<Index>& counts);

  void dropGhosts();

  /// Puts the owned particles of each of the other's blocks after this one's, and drops the ghosts.
  void append(const Cloud& other);

  /// Each item takes the values of item `order[item]`, which is in the same block.
  void permute(const PerSubdomain<Slot>& order);

  /// False once an error has interrupted a move, which leaves the columns inconsistent.
  [[nodiscard]] bool isIntact() const { return intact_; }

  std::vector<Column> columns;
  Shear shear;

private:
  void adopt(Arrangement arrangement);

  /// Copies a subdomain's owned particles, and those of `appended` if it is not null, to new
  /// buffers.
  void moveInto(const Arrangement& next, int subdomain, const Cloud* appended);

  /// Throws if there is too little memory to move the columns into `next`, while each subdomain
  /// also holds `inTransit` temporary items of one column.
  void requireRoomFor(const Arrangement& next, const std::vector<Index>& inTransit) const;

  Blocks blocks_;
  Arrangement arrangement_;
  PerSubdomain<BlockStart> blockStarts_;
  std::vector<bool> gapless_;

  /// Each block's ghost count at the last gather, from which relocate() reserves ghost slots.
  std::vector<Index> lastGhosts_;

  bool intact_ = true;
};

constexpr const char* waysToFit = "Use more GPUs or ranks, or a smaller width.";

} // namespace halvix::particles
