// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

/// A property that has an effect only while another property has a certain setting.
struct vtkHalvixDependentValue
{
  std::string name;

  /// The value as text for a warning. It is empty while the property has its default.
  std::string value;

  bool isUsed;

  /// How to make the property take effect, such as "turn UseBox on".
  std::string remedy;
};

namespace halvix::filters
{

/// Warns of properties that the user has set but that have no effect. "Accepted" values cause no
/// warning: those left over from when they were in use, and those that were filled in for the user.
class DependentValues
{
public:
  using List = std::vector<vtkHalvixDependentValue>;
  using Test = std::function<bool(const vtkHalvixDependentValue&)>;

  /// Accepts the values that pass the test. Accept those in use before any property changes.
  void accept(const List& values, const Test& test);

  [[nodiscard]] std::vector<std::string> warnings(const List& values) const;

private:
  std::map<std::string, std::string> accepted_;
};

/// Describes a list of arrays, which has an effect only while AllArrays is off.
vtkHalvixDependentValue listOfArrays(
  const char* name, const std::vector<std::string>& arrays, bool allArrays);

/// Describes MissingValue, which has an effect only while UseMissingValue is on.
vtkHalvixDependentValue missingValueOf(double value, bool isUsed);

} // namespace halvix::filters
