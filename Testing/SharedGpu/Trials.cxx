// SPDX-License-Identifier: BSD-3-Clause
// The trials of halvix-check, for a Python that has no VTK.

#include "Check/Trials.h"
#include "Check/Comparison.h"

#include "halvix/Core/Errors.h"
#include "halvix/Core/FaultInjection.h"

extern "C" HALVIX_EXPORT int halvixCountTrials()
{
  return static_cast<int>(halvix::check::makeTrials().size());
}

/// Runs them all. Gives a line for each: "right" or "wrong" with its report and any warning, or its
/// error, and then its name.
extern "C" HALVIX_EXPORT const char* halvixRunTrials(int backend)
{
  using namespace halvix;
  static std::string lines;
  lines.clear();
  faults.autoTakesGpu = true;
  Execution chosen;
  chosen.backend = static_cast<Backend>(backend);
  Execution onCpu;
  onCpu.backend = Backend::Cpu;
  for (const check::Trial& trial : check::makeTrials())
  {
    try
    {
      const auto [arrays, report] = trial.run(chosen);
      const bool isRight = check::differenceOf(arrays, trial.run(onCpu).arrays) <= trial.tolerance;
      lines += text(isRight ? "right on " : "wrong on ", report.summary,
        report.warnings.empty() ? "" : " (warned)");
    }
    catch (const Error& error)
    {
      lines += text("error: ", error.what());
    }
    lines += text(" [", trial.name, "]\n");
  }
  return lines.c_str();
}
