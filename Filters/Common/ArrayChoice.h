// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <vtkAbstractArray.h>

#include <optional>
#include <string>

class vtkAlgorithm;
class vtkDataObject;

namespace halvix::filters
{

/// The array that SetInputArrayToProcess asked for. Unlike VTK's own lookup, it reports no errors,
/// and treats an empty name as the active scalars, since ParaView sends one until the user chooses.
class HALVIX_EXPORT ArrayChoice
{
public:
  struct Found
  {
    vtkAbstractArray* array = nullptr;
    bool onCells = false;
  };

  ArrayChoice(vtkAlgorithm& filter, int index);

  /// For an optional array. Returns nothing if it is unset, has no name, or is ParaView's "None".
  static std::optional<ArrayChoice> ifSet(vtkAlgorithm& filter, int index);

  /// The same choice, restricted to cell arrays or to point arrays.
  [[nodiscard]] ArrayChoice on(bool cells) const;

  /// Turns the name of an array that ParaView derives, such as "V_X" or "V_Magnitude", into "V".
  [[nodiscard]] ArrayChoice withoutComponent() const;

  /// Whether the choice could be the active point scalars called `name`, which is null if unknown.
  /// It is for use before the data exists.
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
