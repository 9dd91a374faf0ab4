#pragma once

#include "Leaves.h"
#include "Ranks.h"

#include "halvix/Runtime/Execution.h"

#include <vtkType.h>

#include <cstdint>
#include <vector>

class vtkDataObject;
class vtkInformation;

/// What vtkHalvixFilter hands a filter for one update, and gets back.
struct vtkHalvixUpdate
{
  /// Null on a rank whose source has made nothing.
  vtkDataObject* input;
  vtkInformation* inputInformation;
  vtkDataObject* output;
  halvix::filters::Ranks ranks;

  /// When the user last asked for the input to be read again.
  vtkMTimeType rereadTime;

  /// Complete but for the input's version.
  halvix::Execution execution{};

  /// For the filter to fill.
  halvix::Report report{};
};

namespace halvix::filters
{

/// Turns all that identifies an input into a number that changes whenever any of it does.
class InputVersion
{
public:
  /// Returns whether the input differs from the last one. Modification times are unique in a
  /// process, so they also tell objects apart.
  bool update(std::vector<std::uint64_t> marks)
  {
    if (marks == marks_)
    {
      return false;
    }
    marks_ = std::move(marks);
    ++number_;
    return true;
  }

  [[nodiscard]] std::uint64_t number() const { return number_; }

private:
  std::vector<std::uint64_t> marks_;
  std::uint64_t number_ = 1;
};

} // namespace halvix::filters
