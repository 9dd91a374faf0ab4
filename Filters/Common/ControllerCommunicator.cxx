// SPDX-License-Identifier: BSD-3-Clause
#include "ControllerCommunicator.h"

#include "halvix/Primitives/Lists.h"

#include <vtkMultiProcessController.h>
#include <vtkMultiProcessStream.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace halvix::filters
{
namespace
{

// MPI counts in int.
constexpr Index longestMessage = 1024 * MiB;

// Apart from those of VTK and ParaView.
constexpr int messageTag = 0x4858;
static_assert(messageTag <= 32767, "MPI promises no larger tag");

/// Calls `transfer(start, length)` for each part that fits a message.
template <class Transfer>
void inParts(void* data, Index bytes, const Transfer& transfer)
{
  for (Index first = 0; first < bytes; first += longestMessage)
  {
    transfer(static_cast<char*>(data) + first, std::min(longestMessage, bytes - first));
  }
}

/// Unwinds the work of a rank that has heard of another's failure.
struct FailedElsewhere : std::exception
{
  explicit FailedElsewhere(Failure agreed)
    : failure(std::move(agreed))
  {
  }

  Failure failure;
};

} // namespace

ControllerCommunicator::ControllerCommunicator(vtkMultiProcessController* controller)
  : controller_(controller)
{
  if (controller && controller->GetNumberOfProcesses() > 1)
  {
    rank_ = controller->GetLocalProcessId();
    size_ = controller->GetNumberOfProcesses();
  }
}

std::optional<Failure> ControllerCommunicator::together(const std::function<void()>& work)
{
  std::optional<Failure> own;
  try
  {
    work();
  }
  catch (const FailedElsewhere& stop)
  {
    return stop.failure;
  }
  catch (const Aborted& abort)
  {
    own = Failure{ true, abort.what() };
  }
  catch (const std::bad_alloc&)
  {
    own =
      Failure{ false, "The host is out of memory. Free some, ask for less, or use more nodes." };
  }
  catch (const std::exception& error)
  {
    own = Failure{ false, error.what() };
  }
  catch (...)
  {
    own = Failure{ false, "An observer of the filter threw an exception." };
  }
  return agree(own);
}

std::vector<std::vector<std::byte>> ControllerCommunicator::allGather(
  const std::vector<std::byte>& own)
{
  const auto length = static_cast<vtkIdType>(own.size());
  std::vector<vtkIdType> lengths(size_, length);
  stopIfAnyFailed();
  if (size_ > 1)
  {
    controller_->AllGather(&length, lengths.data(), 1);
  }
  std::vector<vtkIdType> offsets{ 0 };
  std::partial_sum(lengths.begin(), lengths.end(), std::back_inserter(offsets));
  std::vector<std::byte> all(offsets.back());
  std::copy(own.begin(), own.end(), all.begin() + offsets[rank_]);
  if (offsets.back() > MiB)
  {
    // One rank may have had no room for so much.
    stopIfAnyFailed();
  }
  if (offsets.back() > longestMessage)
  {
    for (int rank = 0; rank < size_ && size_ > 1; ++rank)
    {
      inParts(all.data() + offsets[rank], lengths[rank],
        [&](char* part, Index bytes) { controller_->Broadcast(part, bytes, rank); });
    }
  }
  else if (size_ > 1 && !all.empty())
  {
    controller_->AllGatherV(reinterpret_cast<const char*>(own.data()),
      reinterpret_cast<char*>(all.data()), lengths[rank_], lengths.data(), offsets.data());
  }
  return tabulated(size_,
    [&](int rank)
    { return std::vector(all.begin() + offsets[rank], all.begin() + offsets[rank + 1]); });
}

void ControllerCommunicator::exchange(
  const std::vector<Message>& sends, const std::vector<Message>& receives)
{
  stopIfAnyFailed();
  transfer(sends, receives);
}

void ControllerCommunicator::exchangeWithNeighbors(
  const std::vector<Message>& sends, const std::vector<Message>& receives, bool isFirst)
{
  if (isFirst)
  {
    exchange(sends, receives);
    for (const auto* const messages : { &sends, &receives })
    {
      for (const Message& message : *messages)
      {
        neighbors_.insert(message.rank);
      }
    }
    return;
  }
  const std::set<int> absent = pollNeighbors(false);
  // The other neighbours have been told to go ahead, and wait for their messages.
  transfer(sends, receives, absent);
  for (const int rank : absent)
  {
    neighbors_.erase(rank);
  }
  if (!absent.empty())
  {
    stopIfAnyFailed();
  }
}

std::set<int> ControllerCommunicator::pollNeighbors(bool isHeadingForAgreement)
{
  std::map<int, bool> answers;
  std::vector<Message> sends;
  std::vector<Message> receives;
  for (const int rank : neighbors_)
  {
    sends.push_back({ rank, &isHeadingForAgreement, 1 });
    receives.push_back({ rank, &answers[rank], 1 });
  }
  transfer(sends, receives);
  std::set<int> heading;
  for (const auto& [rank, isHeading] : answers)
  {
    if (isHeading)
    {
      heading.insert(rank);
    }
  }
  return heading;
}

void ControllerCommunicator::transfer(const std::vector<Message>& sends,
  const std::vector<Message>& receives, const std::set<int>& absent)
{
  // Sends may block, so both ends of each must come to it in the same turn. The exclusive or of two
  // ranks pairs all ranks off at once; within a pair the lower one sends first.
  std::multimap<std::pair<int, int>, std::pair<Message, bool>> turns;
  for (const Message& message : sends)
  {
    turns.insert({ { rank_ ^ message.rank, rank_ }, { message, true } });
  }
  for (const Message& message : receives)
  {
    turns.insert({ { rank_ ^ message.rank, message.rank }, { message, false } });
  }
  for (const auto& turn : turns)
  {
    const Message& message = turn.second.first;
    const bool isSend = turn.second.second;
    inParts(message.data, absent.count(message.rank) > 0 ? 0 : message.bytes,
      [&](char* part, Index bytes)
      {
        isSend ? controller_->Send(part, bytes, message.rank, messageTag)
               : controller_->Receive(part, bytes, message.rank, messageTag);
      });
  }
}

std::optional<Failure> ControllerCommunicator::agree(
  const std::optional<Failure>& own, bool restarts)
{
  if (size_ == 1)
  {
    return own;
  }
  // An error outranks an abort, and that a restart. Among equals the first rank speaks.
  const int claimWithoutFailure = restarts ? 0 : -1;
  const int claim = own ? (own->aborted ? 0 : size_) + size_ - rank_ : claimWithoutFailure;
  int gravest = 0;
  pollNeighbors(true);
  controller_->AllReduce(&claim, &gravest, 1, vtkCommunicator::MAX_OP);
  if (gravest >= 0)
  {
    // The run ends or starts again, and some ranks have dropped neighbours.
    neighbors_.clear();
  }
  if (gravest == 0 && !restarts)
  {
    throw Restarted();
  }
  if (gravest <= 0)
  {
    return std::nullopt;
  }
  const int speaker = size_ - 1 - (gravest - 1) % size_;
  vtkMultiProcessStream stream;
  stream << (own ? own->message : std::string());
  controller_->Broadcast(stream, speaker);
  std::string message;
  stream >> message;
  return Failure{ gravest <= size_, text("On rank ", speaker, ": ", message) };
}

void ControllerCommunicator::stopIfAnyFailed(bool restarts)
{
  if (std::optional<Failure> failure = agree(std::nullopt, restarts))
  {
    throw FailedElsewhere(std::move(*failure));
  }
}

} // namespace halvix::filters
