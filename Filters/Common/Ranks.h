#pragma once

#include "halvix/Runtime/Errors.h"

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

class vtkMultiProcessController;

namespace halvix::filters
{

struct Failure
{
  bool aborted = false;
  std::string message;
};

/// The processes that run one update together.
///
/// Every exchange starts by asking whether any rank has failed. A rank that fails answers that
/// question once, wherever the others have got to, so none is left waiting.
class Ranks
{
public:
  /// Without a controller, this process is alone.
  explicit Ranks(vtkMultiProcessController* controller);

  [[nodiscard]] int rank() const { return rank_; }

  /// Runs `work` on every rank. If it throws on any, all return that failure.
  std::optional<Failure> together(const std::function<void()>& work);

  /// The rest may only be called from that work, by all ranks in the same order.
  std::vector<Index> maximum(const std::vector<Index>& values);
  std::vector<Index> gather(Index value);

  /// This process's number among those on its machine, and how many they are.
  std::pair<int, int> placeOnNode();

private:
  /// The gravest failure of any rank, if there is one.
  std::optional<Failure> agree(const std::optional<Failure>& own);

  void stopIfAnyFailed();

  vtkMultiProcessController* controller_;
  int rank_ = 0;
  int size_ = 1;
};

} // namespace halvix::filters
