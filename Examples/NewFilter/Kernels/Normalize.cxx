// SPDX-License-Identifier: BSD-3-Clause
// The driver, which launches the kernels on either backend, and the entry that callers see.
#include "Normalize.h"

#include "Kernels.h"

#include <halvix/Comm/AllReduce.h>
#include <halvix/Device/DownloadQueue.h>
#include <halvix/Primitives/Host/Launch.h> // Compiles the kernels for the CPU
#include <halvix/Runtime/Executor.h>

#include <algorithm>

using namespace halvix;

namespace example
{
namespace
{

/// A team has a partition for each GPU, or as many as the user asks for. Each takes an equal slice
/// of every block.
template <class AnyArray>
AnyArray sliceOf(const AnyArray& block, const Team& team, int partition)
{
  const Index first = block.size * partition / team.size();
  return block.slice(first, block.size * (partition + 1) / team.size() - first);
}

/// What does not depend on `upper`, and so can stay on the devices for the next run.
struct Input
{
  /// For each partition, its slice of each block.
  std::vector<std::vector<Mirror>> slices;
  Range range;
};

std::shared_ptr<Input> readInput(Team& team, const std::vector<ArrayView>& blocks)
{
  team.beginPhase("upload");
  auto input = std::make_shared<Input>();
  input->slices.resize(team.size());
  // mirror() uploads only what the partition's kernels cannot read where it lies.
  team.forEach(
    [&](Partition& partition)
    {
      const auto own = [&](const ArrayView& all) { return sliceOf(all, team, partition.index()); };
      input->slices[partition.index()] = partition.mirror(mapped(blocks, own), 0.5 / team.size());
    });

  // Ranks differ in their numbers of blocks, so each merges its own before it meets the others.
  AllReduce<Range> ranges(Subdomains::alone(team, team.size()));
  for (std::size_t block = 0; block < blocks.size(); ++block)
  {
    for (int index = 0; index < team.size(); ++index)
    {
      const Mirror& slice = input->slices[index][block];
      withReal(slice.type,
        [&](auto zero)
        {
          using Real = decltype(zero);
          ranges.reduce(index, sliceOf(blocks[block], team, index).size,
            FindRange<Real>{ team[index].address<Real>(slice), slice.stride });
        });
    }
    // A launch on a GPU returns at once, so the partitions work side by side until here.
    input->range.merge(ranges.read());
    team.progress().advance();
  }
  input->range = team.ranks().allReduce(input->range);
  return input;
}

/// A mirror may be the caller's own memory, which may have been freed since the last run.
bool ownsItsSlices(const Input& input)
{
  const auto owns = [](const std::vector<Mirror>& slices)
  { return std::none_of(slices.begin(), slices.end(), std::mem_fn(&Mirror::isBorrowed)); };
  return std::all_of(input.slices.begin(), input.slices.end(), owns);
}

void rescale(Team& team, Partition& partition, const Input& input, double upper,
  const std::vector<Array>& results)
{
  // One block is downloaded while the next is computed, if both fit in this many bytes.
  DownloadQueue downloads(partition, 256 * MiB);
  for (std::size_t block = 0; block < results.size(); ++block)
  {
    const Mirror& slice = input.slices[partition.index()][block];
    const Array result = sliceOf(results[block], team, partition.index());
    downloads.open(result.bytes(), 1);
    // This is the result's own memory if the kernel can write there, and else a buffer.
    void* const staged = downloads.stage(result);
    withReal(result.type,
      [&](auto zero)
      {
        using Real = decltype(zero);
        launch(partition, result.size,
          Rescale<Real>{ partition.address<Real>(slice), slice.stride, input.range, upper,
            static_cast<Real*>(staged) });
      });
    downloads.send();
  }
  downloads.finish();
}

std::vector<Array> drive(Team& team, const std::vector<ArrayView>& blocks, double upper)
{
  // The team forgets what it keeps when the input changes.
  const auto input =
    team.reuseOrBuild<Input>(ownsItsSlices, [&] { return readInput(team, blocks); });

  std::vector<Array> results = mapped(blocks,
    [](const ArrayView& block) {
      return Array{ nullptr, block.type, block.size };
    });
  const std::vector<Array*> outputs = mapped(results, [](Array& result) { return &result; });
  team.beginPhase("rescale");
  team.allocateOutput(outputs);
  team.forEach([&](Partition& partition) { rescale(team, partition, *input, upper, results); });
  // If the CPU has done the work and the caller wants it on a GPU, this takes it there.
  team.deliver(outputs);
  return results;
}

} // namespace

Normalized Normalize::run(
  const Execution& execution, const std::vector<ArrayView>& blocks, double upper)
{
  // A message names the property, its value and the remedy.
  if (!std::isfinite(upper) || upper <= 0)
  {
    throw BadInput(text("Upper is ", upper, ". Give a finite number above 0."));
  }
  Index count = 0;
  for (const ArrayView& block : blocks)
  {
    if (block.type != ScalarType::Float32 && block.type != ScalarType::Float64)
    {
      throw BadInput("A block holds integers. Convert it to floats or doubles.");
    }
    count += block.size;
  }

  // Auto chooses the backend by these rough seconds, and corrects them by what it measures.
  const auto values = static_cast<double>(count);
  Workload workload;
  workload.cost.onCpu = values * 3e-9 / hostThreads();
  workload.cost.onGpu = 2e-4 + values * 0.1e-9;
  workload.cost.upload = values * 0.1e-9;
  workload.mostPartitions = count;
  workload.deviceBytes = values * 2 * sizeof(double);
  workload.noteInputs(blocks);

  // The executor makes the team. If the GPU that Auto chose fails, it calls the driver again.
  Normalized result;
  result.report = executor().run(
    execution, workload, [&](Team& team) { result.blocks = drive(team, blocks, upper); });
  return result;
}

} // namespace example
