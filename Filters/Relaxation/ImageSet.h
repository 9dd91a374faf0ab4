// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ImageProblem.h"

namespace halvix::filters
{

/// The grids that one update solves on: this rank's piece of one, or the blocks of a composite
/// dataset, which are solved apart. All ranks make the same calls.
class ImageSet
{
public:
  /// Blocks without the field pass through. It is an error if no rank has a block with it.
  ImageSet(vtkHalvixUpdate& update, const RelaxationArrays& arrays);

  Images images;
  bool isComposite;

  /// Whether the ranks have pieces of one grid.
  bool isShared = false;

  /// Runs the algorithm on `problemOf(image)` for each image, and notes its report. A rank without
  /// a piece takes part with an empty problem.
  template <class Algorithm, class Parameters, class ProblemOf>
  auto solve(Algorithm& algorithm, const Parameters& parameters, const ProblemOf& problemOf) const
  {
    std::vector<std::invoke_result_t<ProblemOf, const ImageProblem&>> problems;
    for (const auto& [place, image] : images)
    {
      problems.push_back(problemOf(image));
    }
    problems.resize(isShared ? 1 : problems.size());
    decltype(algorithm.run(update_.execution, problems, parameters)) result;
    const auto run = [&](const Execution& execution)
    { result = algorithm.run(execution, problems, parameters); };
    if (isShared)
    {
      update_.execution.communicator = &update_.communicator;
      run(update_.execution);
    }
    else
    {
      update_.runIndependently(run);
    }
    update_.report = result.report;
    return result;
  }

  /// Shows the first few of the problems' warnings.
  void warnOf(const std::vector<std::vector<std::string>>& warnings) const;

  /// Warns if two blocks, on any ranks, look like parts of one grid.
  void warnOfAdjoiningBlocks() const;

  /// For arrays that are made beside the field.
  void warnOfReplacing(const std::vector<const char*>& names) const;

  /// Changes a shallow copy of an image, given the index of its problem.
  using PutResult =
    std::function<void(const ImageProblem&, vtkDataObject& copy, std::size_t index)>;
  void fillOutput(const PutResult& put) const;

private:
  vtkHalvixUpdate& update_;
};

} // namespace halvix::filters
