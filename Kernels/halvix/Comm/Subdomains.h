// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Primitives/Lists.h"

#include <vector>

namespace halvix
{

/// A buffer on each of a process's subdomains.
template <class T>
using PerSubdomain = std::vector<Buffer<T>>;

/// The start of a buffer on each of a process's subdomains.
using Addresses = std::vector<std::byte*>;

/// The parts of a decomposed problem, each of which lives on one partition. They are numbered rank
/// by rank, and a rank assigns its own to its partitions round-robin. `local` indexes this rank's
/// subdomains, and `number` those of all ranks.
class Subdomains
{
public:
  /// All ranks call this, each with the number of subdomains that it holds.
  static Subdomains acrossRanks(Team& team, int ownCount)
  {
    Subdomains subdomains(team, ownCount, false);
    int rank = 0;
    for (const int count : team.ranks().allGather(ownCount))
    {
      subdomains.first_ += rank < team.ranks().rank() ? count : 0;
      subdomains.rankOfEach_.insert(subdomains.rankOfEach_.end(), count, rank++);
    }
    return subdomains;
  }

  /// Subdomains of a problem that this rank solves without any other.
  static Subdomains alone(Team& team, int count)
  {
    Subdomains subdomains(team, count, true);
    subdomains.rankOfEach_.resize(count);
    return subdomains;
  }

  [[nodiscard]] Team& team() const { return *team_; }
  [[nodiscard]] Collectives ranks() const { return alone_ ? Collectives() : team_->ranks(); }

  /// The number of subdomains on this rank, and on all ranks.
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int total() const { return static_cast<int>(rankOfEach_.size()); }

  [[nodiscard]] Partition& operator[](int local) const { return (*team_)[local % team_->size()]; }
  [[nodiscard]] int numberOf(int local) const { return first_ + local; }
  [[nodiscard]] int localOf(int number) const { return number - first_; }
  [[nodiscard]] int rankOf(int number) const { return rankOfEach_[number]; }
  [[nodiscard]] bool holds(int number) const { return number >= first_ && number < first_ + size_; }

  template <class T>
  [[nodiscard]] PerSubdomain<T> allocate(const std::vector<Index>& sizes) const
  {
    return tabulated(
      size_, [&](int local) { return (*this)[local].template allocate<T>(sizes[local]); });
  }

  template <class T>
  [[nodiscard]] PerSubdomain<T> allocateZeros(const std::vector<Index>& sizes) const
  {
    return tabulated(
      size_, [&](int local) { return (*this)[local].template allocateZeros<T>(sizes[local]); });
  }

  /// Null if `buffers` is empty.
  template <class T>
  [[nodiscard]] T* address(const PerSubdomain<T>& buffers, int local) const
  {
    return buffers.empty() ? nullptr : (*this)[local].address(buffers[local]);
  }

  /// Null for the subdomains past the end of `buffers`.
  template <class T>
  [[nodiscard]] Addresses addresses(const PerSubdomain<T>& buffers) const
  {
    return tabulated(size_,
      [&](std::size_t local)
      {
        return reinterpret_cast<std::byte*>(
          local < buffers.size() ? address(buffers, local) : nullptr);
      });
  }

  /// These two call the Partition method of the same name for each local subdomain.
  void finish(Stream stream) const
  {
    for (int local = 0; local < size_; ++local)
    {
      (*this)[local].finish(stream);
    }
  }

  void drain() const noexcept
  {
    for (int local = 0; local < size_; ++local)
    {
      (*this)[local].drain();
    }
  }

private:
  Subdomains(Team& team, int size, bool alone)
    : team_(&team)
    , size_(size)
    , alone_(alone)
  {
  }

  Team* team_;
  int size_;
  bool alone_;
  int first_ = 0;
  std::vector<int> rankOfEach_;
};

/// Fails on all ranks unless each local subdomain's device can allocate `bytes[local]` more.
/// `remedy` ends the error message for a GPU.
HALVIX_EXPORT void requireRoom(
  const Subdomains& subdomains, const std::vector<Index>& bytes, const char* remedy);

} // namespace halvix
