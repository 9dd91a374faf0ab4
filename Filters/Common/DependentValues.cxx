// SPDX-License-Identifier: BSD-3-Clause
#include "DependentValues.h"

#include "halvix/Core/Errors.h"

namespace halvix::filters
{

void DependentValues::accept(const List& values, const Test& test)
{
  for (const vtkHalvixDependentValue& dependent : values)
  {
    if (test(dependent))
    {
      accepted_[dependent.name] = dependent.value;
    }
  }
}

std::vector<std::string> DependentValues::warnings(const List& values) const
{
  std::vector<std::string> found;
  for (const auto& [name, value, isUsed, remedy] : values)
  {
    const auto accepted = accepted_.find(name);
    if (!isUsed && !value.empty() && (accepted == accepted_.end() || accepted->second != value))
    {
      found.push_back(text(name, " is ", value, ", which has no effect. To use it, ", remedy, "."));
    }
  }
  return found;
}

vtkHalvixDependentValue listOfArrays(
  const char* name, const std::vector<std::string>& arrays, bool allArrays)
{
  std::string list;
  for (const std::string& array : arrays)
  {
    list += text(list.empty() ? "" : ", ", '"', array, '"');
  }
  return { name, list, !allArrays, "turn AllArrays off, since that takes every array" };
}

vtkHalvixDependentValue missingValueOf(double value, bool isUsed)
{
  return { "MissingValue", value == -9999 ? "" : text(value), isUsed, "turn UseMissingValue on" };
}

} // namespace halvix::filters
