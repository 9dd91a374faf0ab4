// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <map>
#include <string>
#include <vector>

/// A property that only counts while another has a certain setting.
struct vtkHalvixDependentValue
{
  std::string name;

  /// For the user. It is empty while the property has its default.
  std::string value;

  bool isUsed;

  /// Such as "turn UseBox on".
  std::string remedy;
};

namespace halvix::filters
{

/// Tells a value that was given without its switch from one that is left over or was filled in.
class DependentValues
{
public:
  using List = std::vector<vtkHalvixDependentValue>;

  /// Call it before any property changes.
  void acceptUsed(const List& values);

  /// With no name, all of them.
  void accept(const List& values, const std::string& name);

  [[nodiscard]] std::vector<std::string> warnings(const List& values) const;

private:
  std::map<std::string, std::string> accepted_;
};

/// A list of arrays that counts while AllArrays is off.
vtkHalvixDependentValue listOfArrays(
  const char* name, const std::vector<std::string>& arrays, bool allArrays);

/// MissingValue, which counts while UseMissingValue is on.
vtkHalvixDependentValue missingValueOf(double value, bool isUsed);

} // namespace halvix::filters
