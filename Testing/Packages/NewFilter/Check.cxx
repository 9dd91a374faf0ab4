// SPDX-License-Identifier: BSD-3-Clause
// Compares Examples/NewFilter with plain loops, and runs the parts of the Sdk that it does not use.
#include "Kernels.h"
#include "Normalize.h"

#include <halvix/Comm/HaloPlan.h>
#include <halvix/Comm/Replay.h>
#include <halvix/Primitives/Host/Launch.h>
#include <halvix/Primitives/RadixSort.h>
#include <halvix/Runtime/Executor.h>

#include <cstdlib>
#include <iostream>

using namespace halvix;

namespace
{

void require(bool holds, const char* what)
{
  if (!holds)
  {
    throw std::logic_error(what);
  }
}

void compare(const std::vector<ArrayView>& blocks, double upper, const std::vector<Array>& results)
{
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const ArrayView& block : blocks)
  {
    for (Index index = 0; index < block.size; ++index)
    {
      const double value = block.at(index);
      low = std::isfinite(value) ? std::min(low, value) : low;
      high = std::isfinite(value) ? std::max(high, value) : high;
    }
  }
  require(results.size() == blocks.size(), "a result for each block");
  for (std::size_t number = 0; number < blocks.size(); ++number)
  {
    const ArrayView& block = blocks[number];
    const HostView result(results[number]);
    require(result.size == block.size && result.type == block.type, "the block's size and type");
    for (Index index = 0; index < block.size; ++index)
    {
      double expected = block.at(index);
      if (std::isfinite(expected))
      {
        expected = low < high ? (expected - low) / (high - low) * upper : 0;
      }
      expected = markerAsStored(expected, block.type);
      require(std::isnan(expected) ? std::isnan(result.at(index)) : result.at(index) == expected,
        "the bits of the plain loop");
    }
  }
}

void checkArraysOnGpu(Execution execution, const std::vector<ArrayView>& blocks)
{
  execution.output.gpu = 0;
  const std::vector<Array> onGpu = example::Normalize().run(execution, blocks, 5).blocks;
  require(onGpu[0].location.gpu == 0, "an output on the GPU");
  compare(blocks, 5, onGpu);

  execution.output = {};
  const auto copies = mapped(onGpu, [](const Array& array) { return HostView(array); });
  compare({ copies.begin(), copies.end() }, 1,
    example::Normalize().run(execution, { onGpu.begin(), onGpu.end() }).blocks);
}

void checkNormalize(Execution execution, bool hasGpu)
{
  auto floats = tabulated(300'001, [](int index) { return std::sin(index * 0.37F) * 40; });
  auto doubles = tabulated(2'000, [](int index) { return index * 0.03 - 7; });
  floats.front() = floats[150'000] = NAN;
  floats[7] = -INFINITY;
  floats.back() = -41;
  const std::vector<ArrayView> blocks{ ArrayView::of(floats.data(), 300'001), {},
    ArrayView::of(doubles.data(), 1'000, 2), ArrayView::of(doubles.data(), 2) };

  example::Normalize normalize;
  for (const auto& few : { blocks[0].slice(0, 1), blocks[0].slice(0, 2), ArrayView() })
  {
    compare({ few }, 1, normalize.run(execution, { few }).blocks);
  }
  if (hasGpu)
  {
    checkArraysOnGpu(execution, blocks);
  }

  execution.inputVersion = 1;
  compare(blocks, 1, normalize.run(execution, blocks).blocks);
  const auto [results, report] = normalize.run(execution, blocks, 255);
  compare(blocks, 255, results);
  require(report.backend == execution.backend, "the backend that was asked for");
  require(report.partitions == execution.partitions, "the partitions that were asked for");
  require(report.reusedInput == (execution.backend == Backend::Cuda), "a GPU to keep the input");
  std::cout << report.summary << "\n";

  floats[1] = 1000;
  execution.inputVersion = 2;
  compare(blocks, 1, normalize.run(execution, blocks).blocks);
  try
  {
    normalize.run(execution, blocks, -1);
    require(false, "a negative Upper to be refused");
  }
  catch (const BadInput& error)
  {
    require(std::string(error.what()).find("Upper is -1") == 0, "the property in the message");
  }
}

/// Passes a number round a ring of subdomains, each of which adds 1. On a GPU, that puts a kernel
/// of this program's CUDA runtime into a graph of Halvix's.
void checkRing(Team& team)
{
  team.beginPhase("ring");
  const int size = team.size();
  const Subdomains ring = Subdomains::acrossRanks(team, size);
  requireRoom(ring, std::vector<Index>(size, KiB), "");
  const auto values = tabulated(size,
    [&](int own) {
      return ring[own].copyOf(std::vector<double>{ 100.0 * own, 0 });
    });
  HaloPlan halo(ring,
    tabulated(size,
      [&](int own) {
        return Routes{ { { (own + 1) % size, { 0 } } }, { { (own + size - 1) % size, { 1 } } } };
      }));
  Replay steps(ring,
    [&]
    {
      halo.exchange(values);
      for (int own = 0; own < size; ++own)
      {
        double* const pair = ring.address(values, own);
        launch(ring[own], 1, example::Rescale<double>{ pair + 1, 1, { -1, 0 }, 1, pair });
      }
    });
  steps(7);
  for (int own = 0; own < size; ++own)
  {
    require(ring[(own + 7) % size].read(values[(own + 7) % size])[0] == 100 * own + 7,
      "each number to go seven steps round the ring");
  }

  Buffer<Slot> keys = team[0].copyOf(std::vector<Slot>{ 3, 1, 2 });
  Buffer<Slot> order = team[0].copyOf(std::vector<Slot>{ 0, 1, 2 });
  sortPairs(team[0], keys, order, 2);
  require(team[0].read(order) == std::vector<Slot>{ 1, 2, 0 }, "sorted pairs");
}

struct Ring : Algorithm
{
  void run(const Execution& execution) { executor().run(execution, { {}, 3 }, checkRing); }
};

} // namespace

int main()
try
{
  const Machine machine = describeMachine();
  const bool hasGpu = !machine.gpus.empty();
  std::vector<Backend> backends{ Backend::Cpu, Backend::Cuda };
  if (!hasGpu)
  {
    std::cout << "CUDA is skipped. " << machine.whyNoGpu << "\n";
    const char* const required = std::getenv("HALVIX_REQUIRE_GPU");
    require(!required || !*required || std::string(required) == "0", "a GPU");
    backends.pop_back();
  }
  for (const Backend backend : backends)
  {
    for (const int partitions : { 1, 3 })
    {
      Execution execution;
      execution.backend = backend;
      execution.partitions = partitions;
      checkNormalize(execution, hasGpu);
      Ring().run(execution);
    }
  }
  std::cout << "All checks passed.\n";
  return 0;
}
catch (const std::exception& error)
{
  const bool isCheck = dynamic_cast<const std::logic_error*>(&error);
  std::cerr << "FAILED: " << (isCheck ? "expected " : "") << error.what() << "\n";
  return 1;
}
