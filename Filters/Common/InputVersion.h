#pragma once

#include <cstdint>
#include <vector>

class vtkAlgorithm;
class vtkDataObject;

namespace halvix::filters
{

/// Numbers that together identify an input. Modification times are unique in a process, so they
/// also tell objects apart.
using Marks = std::vector<std::uint64_t>;

/// The filter before this one, if there is one. What ParaView puts between them does not count.
vtkAlgorithm* producerOf(vtkAlgorithm& filter);

/// What the filter before this one holds now, if there is one.
vtkDataObject* presentInputOf(vtkAlgorithm& filter);

/// The modification times of datasets, and the times and places of their arrays.
Marks marksOf(vtkDataObject* data);

/// Turns marks into a number that changes whenever any of them does.
class InputVersion
{
public:
  /// Returns whether the input differs from the last one.
  bool update(Marks marks);

  [[nodiscard]] std::uint64_t number() const { return number_; }

private:
  Marks marks_;
  std::uint64_t number_ = 1;
};

} // namespace halvix::filters
