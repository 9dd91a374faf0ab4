// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Datasets.h"
#include "FilterFixture.h"

#include "vtkHalvixFieldRelaxation.h"

#include <vtkCellData.h>
#include <vtkPointData.h>

namespace halvix::test
{

using Relaxing = vtkHalvixFieldRelaxation;

class RelaxationFixture : public FilterFixture<Relaxing>
{
protected:
  void choose(
    int index, const char* name, int association = vtkDataObject::FIELD_ASSOCIATION_POINTS)
  {
    filter->SetInputArrayToProcess(index, 0, 0, association, name);
  }

  vtkImageData* relax(vtkDataObject* input)
  {
    feed(*filter, input);
    filter->Update();
    return filter->GetOutput();
  }

  static double figureOf(vtkDataObject* output, const char* name)
  {
    return output->GetFieldData()->GetArray(name)->GetTuple1(0);
  }
};

} // namespace halvix::test
