#pragma once

#include "InputVersion.h"
#include "Leaves.h"
#include "Ranks.h"

#include "halvix/Runtime/Execution.h"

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

  /// They change when the input does, or the user asks for it to be read again.
  halvix::filters::Marks inputMarks{};

  /// Complete but for the input's version.
  halvix::Execution execution{};

  /// For the filter to fill.
  halvix::Report report{};
};
