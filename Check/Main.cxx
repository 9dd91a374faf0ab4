// SPDX-License-Identifier: BSD-3-Clause
// halvix-check: says what Halvix sees, and compares every filter's results on the GPUs and the CPU.

#include "Comparison.h"
#include "Trials.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Machine.h"

#include <iomanip>
#include <iostream>

namespace
{

using namespace halvix;
using check::Trial;

constexpr const char* usage = R"(Usage: halvix-check [--require-gpu]

Says what Halvix sees on this machine, and which backend Auto picks. Then runs every filter on each
visible GPU and on all together, and compares the results with the CPU's.

  --require-gpu   Fail if there is no GPU
  --version       Print the version
  --help          Print this

The exit status is 0 if all is well, 1 if a check failed, and 2 for a wrong argument.
)";

void printLine(const std::string& label, const std::string& value)
{
  std::cout << "  " << std::left << std::setw(29) << label << value << std::endl;
}

std::string listOf(const std::vector<int>& numbers)
{
  std::string list;
  for (const int number : numbers)
  {
    list += text(list.empty() ? "" : ", ", number);
  }
  return list.empty() ? "none" : list;
}

void printMachine(const Machine& machine)
{
  std::cout << "Halvix " << version() << "\n";
  printLine("Built with", machine.build);
  printLine("CPU", machine.cpu);
  printLine("Driver", machine.driver.empty() ? "none" : machine.driver);
  for (const Gpu& gpu : machine.gpus)
  {
    printLine(text("GPU ", gpu.ordinal),
      text(gpu.name, ", sm_", gpu.architecture, ", ", mebibytes(gpu.bytes)));
    printLine("  direct access to GPUs", listOf(gpu.peers));
  }
  if (machine.gpus.empty())
  {
    printLine("GPUs", "none. " + machine.whyNoGpu);
  }
}

/// Prints what `work` says, or its error. Returns whether there was none.
bool attempt(const Trial& trial, const std::function<std::string()>& work)
{
  try
  {
    printLine(trial.name, work());
    return true;
  }
  catch (const std::exception& error)
  {
    printLine(trial.name, text("FAILED: ", error.what()));
    return false;
  }
}

std::string choiceIn(const Report& report)
{
  return (report.backend == Backend::Cuda ? "CUDA. " : "CPU. ") + report.reason;
}

void printChoicesOfAuto(const Machine& machine, const std::vector<Trial>& trials)
{
  if (machine.gpus.empty())
  {
    std::cout << "\nAuto picks the CPU for everything, since there is no GPU\n";
    return;
  }
  constexpr Index size = 400;
  std::cout << "\nWhat Auto picks as the isovalue of " << size << "^3 samples is turned\n";
  const std::vector<Report> reports = check::turnIsovalue(size, 400);
  printLine("Update 1", choiceIn(reports.front()));
  if (reports.size() > 1)
  {
    printLine(text("Update ", reports.size()), choiceIn(reports.back()));
  }
  std::cout << "\nWhat it picks after that for small inputs\n";
  for (const Trial& trial : trials)
  {
    printLine(trial.name, trial.input + ": " + choiceIn(trial.run({}).report));
  }
}

std::string agreementWithCpu(const Trial& trial, const Execution& execution)
{
  Execution onCpu;
  onCpu.backend = Backend::Cpu;
  const auto [arrays, report] = trial.run(execution);
  if (report.partitions != (trial.splits ? execution.partitions : 1))
  {
    throw Error("it ran as " + report.summary + ".");
  }
  const double difference = check::differenceOf(arrays, trial.run(onCpu).arrays);
  if (difference > trial.tolerance)
  {
    throw Error(text("the results differ by ", difference, ", and may by ", trial.tolerance, "."));
  }
  return difference == 0 ? "equal" : text("equal to ", std::setprecision(1), difference);
}

/// Several partitions also on one device, so that their exchanges are checked.
std::vector<std::pair<std::string, Execution>> placesToCheck(const Machine& machine)
{
  std::vector<std::pair<std::string, Execution>> places;
  const auto add = [&](const std::string& name, const std::vector<int>& gpus, int partitions)
  {
    Execution execution;
    execution.backend = gpus.empty() ? Backend::Cpu : Backend::Cuda;
    execution.devices = gpus;
    execution.partitions = partitions;
    places.emplace_back(name, execution);
  };
  std::vector<int> all;
  for (const Gpu& gpu : machine.gpus)
  {
    add(text("GPU ", gpu.ordinal), { gpu.ordinal }, 1);
    all.push_back(gpu.ordinal);
  }
  const int partitions = std::max(3, static_cast<int>(all.size()));
  add(text(partitions, " partitions on ",
        all.empty() ? "the CPU" : text(all.size() > 1 ? "GPUs " : "GPU ", listOf(all))),
    all, partitions);
  return places;
}

bool checkAll(bool requireGpu)
{
  const Machine machine = describeMachine();
  printMachine(machine);
  if (machine.gpus.empty() && (requireGpu || machine.gpuIsUnusable))
  {
    std::cout << "\nFAILED: " << machine.whyNoGpu << "\n";
    return false;
  }
  const std::vector<Trial> trials = check::makeTrials();
  printChoicesOfAuto(machine, trials);

  int failures = 0;
  for (const auto& place : placesToCheck(machine))
  {
    std::cout << "\n" << place.first << ", against the CPU\n";
    for (const Trial& trial : trials)
    {
      failures += !attempt(trial, [&] { return agreementWithCpu(trial, place.second); });
    }
  }

  if (failures > 0)
  {
    std::cout << "\nFAILED: see above.\n";
    return false;
  }
  std::cout << "\nAll checks passed" << (machine.gpus.empty() ? ", but none on a GPU.\n" : ".\n");
  return true;
}

} // namespace

int main(int count, char** arguments)
{
  const std::string option = count > 1 ? arguments[1] : "";
  if (count == 2 && (option == "--help" || option == "--version"))
  {
    std::cout << (option == "--help" ? usage : version() + "\n");
    return 0;
  }
  if (count > 2 || (count == 2 && option != "--require-gpu"))
  {
    std::cerr << usage;
    return 2;
  }
  try
  {
    return checkAll(count == 2) ? 0 : 1;
  }
  catch (const std::exception& error)
  {
    std::cout << "FAILED: " << error.what() << "\n";
    return 1;
  }
}
