#pragma once

#include "halvix/Runtime/Team.h"

#include <vector>

namespace halvix
{

/// A buffer on each of a process's pieces.
template <class T>
using Spread = std::vector<Buffer<T>>;

/// The pieces of one problem, and where they live. They are numbered rank by rank, and a rank deals
/// its own round its partitions. `local` counts from this rank's first.
class Pieces
{
public:
  /// All ranks call this, each with the number of pieces that it holds.
  static Pieces acrossRanks(Team& team, int ownCount)
  {
    Pieces pieces(team, ownCount, false);
    int rank = 0;
    for (const int count : team.peers().concatenate(std::vector<int>{ ownCount }))
    {
      pieces.first_ += rank < team.peers().rank() ? count : 0;
      pieces.ranks_.insert(pieces.ranks_.end(), count, rank++);
    }
    return pieces;
  }

  /// Pieces that concern no other rank.
  static Pieces alone(Team& team, int count)
  {
    Pieces pieces(team, count, true);
    pieces.ranks_.resize(count);
    return pieces;
  }

  [[nodiscard]] Team& team() const { return *team_; }
  [[nodiscard]] Peers peers() const { return alone_ ? Peers() : team_->peers(); }

  /// How many this rank holds, and how many there are.
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int total() const { return static_cast<int>(ranks_.size()); }

  [[nodiscard]] Partition& operator[](int local) const { return (*team_)[local % team_->size()]; }
  [[nodiscard]] int numberOf(int local) const { return first_ + local; }
  [[nodiscard]] int localOf(int number) const { return number - first_; }
  [[nodiscard]] int rankOf(int number) const { return ranks_[number]; }
  [[nodiscard]] bool holds(int number) const { return number >= first_ && number < first_ + size_; }

  template <class T>
  [[nodiscard]] Spread<T> allocate(const std::vector<Index>& sizes) const
  {
    Spread<T> buffers;
    for (int local = 0; local < size_; ++local)
    {
      buffers.push_back((*this)[local].template allocate<T>(sizes[local]));
    }
    return buffers;
  }

  template <class T>
  [[nodiscard]] Spread<T> allocateZeros(const std::vector<Index>& sizes) const
  {
    Spread<T> buffers;
    for (int local = 0; local < size_; ++local)
    {
      buffers.push_back((*this)[local].template allocateZeros<T>(sizes[local]));
    }
    return buffers;
  }

  /// Null for an array that is not there.
  template <class T>
  [[nodiscard]] T* address(const Spread<T>& buffers, int local) const
  {
    return buffers.empty() ? nullptr : (*this)[local].address(buffers[local]);
  }

  /// As Partition's, on each.
  void finish(Lane lane) const
  {
    for (int local = 0; local < size_; ++local)
    {
      (*this)[local].finish(lane);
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
  Pieces(Team& team, int size, bool alone)
    : team_(&team)
    , size_(size)
    , alone_(alone)
  {
  }

  Team* team_;
  int size_;
  bool alone_;
  int first_ = 0;
  std::vector<int> ranks_;
};

} // namespace halvix
