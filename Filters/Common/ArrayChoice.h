#pragma once

#include <vtkAbstractArray.h>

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
