#include "Ranks.h"

#include <vtkMultiProcessController.h>
#include <vtkMultiProcessStream.h>

#include <unistd.h>

#include <algorithm>
#include <array>

namespace halvix::filters
{
namespace
{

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

Ranks::Ranks(vtkMultiProcessController* controller)
  : controller_(controller)
{
  if (controller && controller->GetNumberOfProcesses() > 1)
  {
    rank_ = controller->GetLocalProcessId();
    size_ = controller->GetNumberOfProcesses();
  }
}

std::optional<Failure> Ranks::together(const std::function<void()>& work)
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

std::vector<Index> Ranks::maximum(const std::vector<Index>& values)
{
  std::vector<Index> largest = values;
  stopIfAnyFailed();
  if (size_ > 1)
  {
    controller_->AllReduce(values.data(), largest.data(), static_cast<vtkIdType>(values.size()),
      vtkCommunicator::MAX_OP);
  }
  return largest;
}

std::vector<Index> Ranks::gather(Index value)
{
  std::vector<Index> values(size_, value);
  stopIfAnyFailed();
  if (size_ > 1)
  {
    controller_->AllGather(&value, values.data(), 1);
  }
  return values;
}

std::pair<int, int> Ranks::placeOnNode()
{
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  const auto node = static_cast<Index>(std::hash<std::string_view>()(name.data()));
  const std::vector<Index> nodes = gather(node);
  return { std::count(nodes.begin(), nodes.begin() + rank_, node),
    std::count(nodes.begin(), nodes.end(), node) };
}

std::optional<Failure> Ranks::agree(const std::optional<Failure>& own)
{
  if (size_ == 1)
  {
    return own;
  }
  // An error outranks an abort, and among equals the first rank speaks.
  const int claim = own ? (own->aborted ? 0 : size_) + size_ - rank_ : 0;
  int gravest = 0;
  controller_->AllReduce(&claim, &gravest, 1, vtkCommunicator::MAX_OP);
  if (gravest == 0)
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

void Ranks::stopIfAnyFailed()
{
  if (std::optional<Failure> failure = agree(std::nullopt))
  {
    throw FailedElsewhere(std::move(*failure));
  }
}

} // namespace halvix::filters
