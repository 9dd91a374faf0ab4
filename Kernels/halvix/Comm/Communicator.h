// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Errors.h"

#include <cstddef>
#include <vector>

namespace halvix
{

/// Thrown by a Communicator on the other ranks when one rank calls restart().
class HALVIX_EXPORT Restarted : public Error
{
public:
  Restarted()
    : Error("Another rank starts the run again.")
  {
  }
};

/// The processes that solve one problem together. Halvix calls it only from the thread that started
/// the run, and all ranks make the same calls in the same order.
///
/// A rank whose run throws makes no further call. The implementation must then end the call that
/// the other ranks wait in, by throwing there.
class HALVIX_EXPORT Communicator
{
public:
  /// Host memory to send to a rank, or to fill from it.
  struct Message
  {
    int rank = 0;
    void* data = nullptr;
    Index bytes = 0;
  };

  Communicator() = default;
  virtual ~Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Every rank's bytes, by rank. Their lengths may differ.
  virtual std::vector<std::vector<std::byte>> allGather(const std::vector<std::byte>& own) = 0;

  /// The messages from one rank to another arrive in the order in which they are listed.
  virtual void exchange(
    const std::vector<Message>& sends, const std::vector<Message>& receives) = 0;

  /// Takes the place of this rank's next call, which then throws Restarted on the other ranks.
  /// It lets one rank fall back from its GPU in the middle of a run.
  virtual void restart() = 0;

  /// Like exchange(), for a halo exchange, which is repeated many times between the same few ranks.
  /// `isFirst` is the same on all ranks. If it is false, every partner was also a partner in an
  /// earlier call of this run with `isFirst` true, so the implementation needs no global
  /// collective.
  virtual void exchangeWithNeighbors(
    const std::vector<Message>& sends, const std::vector<Message>& receives, bool /*isFirst*/)
  {
    exchange(sends, receives);
  }
};

} // namespace halvix
