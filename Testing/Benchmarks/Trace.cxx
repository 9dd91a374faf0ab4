// SPDX-License-Identifier: BSD-3-Clause
#include "Trace.h"

#include "Harness.h"

#if HALVIX_WITH_CUPTI
#include <cupti.h>
#include <cxxabi.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <regex>

namespace halvix::benchmarks
{
namespace
{

/// In ns.
using Span = std::pair<std::int64_t, std::int64_t>;

struct Records
{
  std::vector<Span> kernels;
  std::vector<Span> transfers;
  double copies = 0;
  double copiedBytes = 0;
  std::map<std::string, double> byKernel;
  std::map<std::string, std::vector<double>> calls;
};

Records records;

double millisecondsOf(const Span& span)
{
  return 1e-6 * static_cast<double>(std::max<std::int64_t>(0, span.second - span.first));
}

void note(const CUpti_Activity* record)
{
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
  {
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    records.byKernel[kernel.name] +=
      millisecondsOf(records.kernels.emplace_back(kernel.start, kernel.end));
  }
  else if (record->kind == CUPTI_ACTIVITY_KIND_RUNTIME)
  {
    const auto& call = *reinterpret_cast<const CUpti_ActivityAPI*>(record);
    const char* name = "";
    cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, call.cbid, &name);
    records.calls[name].push_back(millisecondsOf(Span(call.start, call.end)));
  }
  else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
  {
    const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
    if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD)
    {
      ++records.copies;
      records.copiedBytes += static_cast<double>(copy.bytes);
    }
    else
    {
      records.transfers.emplace_back(copy.start, copy.end);
    }
  }
}

/// CUPTI slows the launch of a graph a hundredfold to record each of its kernels. So the host's
/// calls are timed apart, with graphs recorded only as a whole.
void collect(const std::function<void()>& work, bool opensGraphs)
{
  cuptiActivityRegisterCallbacks(
    [](std::uint8_t** buffer, std::size_t* bytes, std::size_t* mostRecords)
    {
      *bytes = 8 << 20;
      *buffer = static_cast<std::uint8_t*>(std::malloc(*bytes));
      *mostRecords = 0;
    },
    [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t filled)
    {
      for (CUpti_Activity* record = nullptr;
           cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS;)
      {
        note(record);
      }
      std::free(buffer);
    });
  std::vector kinds{ CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
    CUPTI_ACTIVITY_KIND_RUNTIME };
  if (!opensGraphs)
  {
    kinds.push_back(CUPTI_ACTIVITY_KIND_GRAPH_TRACE);
  }
  std::for_each(kinds.begin(), kinds.end(), cuptiActivityEnable);
  // The first pays for the profiler's own start.
  for (int time = 0; time < 2; ++time)
  {
    records = {};
    work();
    cuptiActivityFlushAll(1);
  }
  std::for_each(kinds.begin(), kinds.end(), cuptiActivityDisable);
}

double busyMilliseconds(std::vector<Span> all)
{
  std::sort(all.begin(), all.end());
  double busy = 0;
  std::int64_t reached = 0;
  for (const auto& [start, end] : all)
  {
    busy += millisecondsOf({ std::max(start, reached), end });
    reached = std::max(reached, end);
  }
  return busy;
}

} // namespace

void trace(const std::function<void()>& work, benchmark::UserCounters& counters)
{
  collect(work, true);
  counters["halo copies"] = records.copies;
  counters["halo bytes"] = records.copiedBytes;
  counters["kernels"] = busyMilliseconds(records.kernels);
  counters["link"] = busyMilliseconds(records.transfers);
  counters["busy"] = busyMilliseconds(joined<Span>({ records.kernels, records.transfers }));
  for (const auto& [symbol, milliseconds] : records.byKernel)
  {
    const std::shared_ptr<char> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    std::cmatch kind;
    std::regex_search(name ? name.get() : "", kind, std::regex("::([A-Z]\\w+)"));
    counters["kernel " + kind[1].str()] += milliseconds;
  }
  collect(work, false);
  for (const auto& [name, times] : records.calls)
  {
    counters["call " + name] = std::accumulate(times.begin(), times.end(), 0.0);
    // The median leaves out the waits for a full queue. Building a graph waits for nothing.
    if (std::regex_search(name, std::regex("Launch|Peer|Event(Create|Record|Destroy)|WaitEvent")))
    {
      counters["calls"] += medianOf(times) * static_cast<double>(times.size());
    }
    else if (name.find("Graph") != std::string::npos)
    {
      counters["calls"] += counters["call " + name];
    }
  }
}

} // namespace halvix::benchmarks
#else
void halvix::benchmarks::trace(
  const std::function<void()>& /*work*/, benchmark::UserCounters& /*counters*/)
{
}
#endif
