#pragma once

#include "halvix/Runtime/Communicator.h"

#include <functional>
#include <optional>
#include <string>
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
class Ranks final : public Communicator
{
public:
  /// Without a controller, this process is alone.
  explicit Ranks(vtkMultiProcessController* controller);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  /// Runs `work` on every rank. If it throws on any, all return that failure.
  std::optional<Failure> together(const std::function<void()>& work);

  /// The rest may only be called from that work, by all ranks in the same order.
  std::vector<Index> maximum(const std::vector<Index>& values);

  /// Whether some rank has data, and none has what a filter needs of it.
  bool allLack(bool hasData, bool hasWhatIsNeeded)
  {
    const std::vector<Index> anywhere = maximum({ hasData, hasWhatIsNeeded });
    return anywhere[0] > anywhere[1];
  }

  std::vector<Index> gather(Index value);

  /// Every rank's value, by rank.
  template <class T>
  std::vector<T> gatherValues(const T& own)
  {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* const bytes = reinterpret_cast<const std::byte*>(&own);
    std::vector<T> all;
    for (const std::vector<std::byte>& value : allGather({ bytes, bytes + sizeof own }))
    {
      std::copy(value.begin(), value.end(), reinterpret_cast<std::byte*>(&all.emplace_back()));
    }
    return all;
  }

  std::vector<std::vector<std::byte>> allGather(const std::vector<std::byte>& own) override;
  void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) override;
  void restart() override;

private:
  /// The gravest failure of any rank, if there is one. If there is none, but another rank restarts,
  /// it throws Restarted.
  std::optional<Failure> agree(const std::optional<Failure>& own, bool restarts = false);

  void stopIfAnyFailed(bool restarts = false);

  vtkMultiProcessController* controller_;
  int rank_ = 0;
  int size_ = 1;
};

} // namespace halvix::filters
