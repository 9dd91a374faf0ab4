// SPDX-License-Identifier: BSD-3-Clause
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

/// The modification times of datasets, and the times and places of their arrays.
Marks marksOf(vtkDataObject* data);

/// Where a filter's input comes from. ParaView puts a "post filter" before every other, which makes
/// a new shallow copy for each update, and so says nothing of whether the data has changed.
class Upstream
{
public:
  Upstream(vtkAlgorithm& filter, bool hasPostFilter);

  /// They change when the input does.
  [[nodiscard]] Marks marks() const;

  /// The filter before any post filter, and what it holds now. Either may be null.
  vtkAlgorithm* producer = nullptr;
  vtkDataObject* data = nullptr;

private:
  vtkDataObject* copy_ = nullptr;
  std::uint64_t copierTime_ = 0;
};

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
