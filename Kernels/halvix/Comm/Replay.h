// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"

namespace halvix
{

/// Repeats an iteration. On GPUs it is recorded once as a CUDA graph, so that the host makes one
/// call for each repetition, however many partitions and exchanges there are. Between ranks, where
/// an exchange needs the host, `work` is simply called each time.
///
/// `work` may only launch kernels and exchange halos, with the same arguments each time. All that
/// it uses must stay in place while the Replay lives.
class Replay
{
public:
  Replay(const Subdomains& subdomains, std::function<void()> work)
    : team_(subdomains.team())
    , work_(std::move(work))
    , records_(!team_.onHost() && subdomains.ranks().alone())
  {
  }

  void operator()(Index times = 1)
  {
    if (records_)
    {
      if (!graph_)
      {
        graph_ = team_.record(work_);
      }
      return graph_(times);
    }
    for (; times > 0; --times)
    {
      work_();
    }
  }

private:
  Team& team_;
  std::function<void()> work_;
  bool records_;
  std::function<void(Index)> graph_;
};

} // namespace halvix
