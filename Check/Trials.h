// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Execution.h"

#include <functional>
#include <string>
#include <vector>

namespace halvix::check
{

struct Outcome
{
  std::vector<HostArray> arrays;
  Report report;
};

/// One algorithm on generated input.
struct Trial
{
  std::string name;
  std::string input;

  /// How far the backends' floating-point values may differ, relative to an array's largest.
  double tolerance = 0;

  std::function<Outcome(const Execution&)> run;

  /// Otherwise it takes one partition, however many it is given.
  bool splits = true;
};

std::vector<Trial> makeTrials();

/// Contours a volume of `size`³ samples at new isovalues, until Auto takes a GPU. Returns the
/// updates' reports.
std::vector<Report> turnIsovalue(Index size, int mostUpdates);

} // namespace halvix::check
