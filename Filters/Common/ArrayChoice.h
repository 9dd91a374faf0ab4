// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkAbstractArray.h>

#include <optional>
#include <string>

class vtkAlgorithm;
class vtkDataObject;

namespace halvix::filters
{

/// What SetInputArrayToProcess asked for. Unlike VTK's own lookup, it takes an empty name for the
/// active scalars, as ParaView sends one before a choice is made, and it reports nothing itself.
class ArrayChoice
{
public:
  struct Found
  {
    vtkAbstractArray* array = nullptr;
    bool onCells = false;
  };

  ArrayChoice(vtkAlgorithm& filter, int index);

  /// For an optional array: nothing while it is unset, or has no name, or is ParaView's "None".
  static std::optional<ArrayChoice> ifMade(vtkAlgorithm& filter, int index);

  /// The same choice, among the cells' arrays alone or the points'.
  [[nodiscard]] ArrayChoice on(bool cells) const;

  /// For "V_X" or "V_Magnitude", which ParaView computes: "V".
  [[nodiscard]] ArrayChoice withoutComponent() const;

  /// Before there is data: for active point scalars whose name, if known, is `name`.
  [[nodiscard]] bool mayBePointScalars(const char* name) const;

  [[nodiscard]] Found findIn(vtkDataObject& dataset) const;
  [[nodiscard]] bool mayBeOnCells() const { return onCells_; }

  /// Such as `point array "Density"`, for messages.
  [[nodiscard]] std::string description() const;

private:
  std::string name_;
  int attribute_;
  bool onPoints_;
  bool onCells_;
};

} // namespace halvix::filters
