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
  /// By stream.
  std::map<unsigned, std::vector<Span>> kernels;
  std::map<unsigned, std::vector<Span>> copies;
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
      millisecondsOf(records.kernels[kernel.streamId].emplace_back(kernel.start, kernel.end));
  }
  else if (record->kind == CUPTI_ACTIVITY_KIND_RUNTIME)
  {
    const auto& call = *reinterpret_cast<const CUpti_ActivityAPI*>(record);
    const char* name = "";
    cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, call.cbid, &name);
    records.calls[name].push_back(millisecondsOf(Span(call.start, call.end)));
  }
  else if (const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
           copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD)
  {
    records.copies[copy.streamId].emplace_back(copy.start, copy.end);
    records.copiedBytes += static_cast<double>(copy.bytes);
  }
}

void collect(const std::function<void()>& work)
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
  const auto kinds = { CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
    CUPTI_ACTIVITY_KIND_RUNTIME };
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

double busyMilliseconds()
{
  std::vector<Span> all;
  for (const auto& [stream, spans] : records.kernels)
  {
    all.insert(all.end(), spans.begin(), spans.end());
  }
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

void countCopies(benchmark::UserCounters& counters)
{
  double copying = 0;
  double covered = 0;
  for (const auto& [stream, copies] : records.copies)
  {
    // A partition makes its Upload stream right after its Compute stream.
    for (const Span& copy : copies)
    {
      copying += millisecondsOf(copy);
      for (const Span& kernel : records.kernels[stream - 1])
      {
        covered += millisecondsOf(
          { std::max(copy.first, kernel.first), std::min(copy.second, kernel.second) });
      }
    }
    counters["halo copies"] += static_cast<double>(copies.size());
  }
  counters["halo bytes"] = records.copiedBytes;
  counters["overlap"] = copying > 0 ? covered / copying : 0;
}

} // namespace

void trace(const std::function<void()>& work, benchmark::UserCounters& counters)
{
  collect(work);
  countCopies(counters);
  counters["kernels"] = busyMilliseconds();
  for (const auto& [symbol, milliseconds] : records.byKernel)
  {
    const std::shared_ptr<char> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    std::cmatch kind;
    std::regex_search(name ? name.get() : "", kind, std::regex("::([A-Z]\\w+)"));
    counters["kernel " + kind[1].str()] += milliseconds;
  }
  for (const auto& [name, times] : records.calls)
  {
    counters["call " + name] = std::accumulate(times.begin(), times.end(), 0.0);
    // The median leaves out the waits for a full queue.
    const bool launches =
      std::regex_search(name, std::regex("Launch|Peer|Event(Create|Record|Destroy)|WaitEvent"));
    counters["calls"] += launches ? medianOf(times) * static_cast<double>(times.size()) : 0;
  }
}

} // namespace halvix::benchmarks
#else
void halvix::benchmarks::trace(
  const std::function<void()>& /*work*/, benchmark::UserCounters& /*counters*/)
{
}
#endif
