#pragma once

#include "Datasets.h"
#include "Messages.h"
#include "Support/Backends.h"

#include "vtkHalvixFieldRelaxation.h"

#include <vtkCellData.h>
#include <vtkPointData.h>

namespace halvix::test
{

using Relaxing = vtkHalvixFieldRelaxation;

/// Any error or warning that a test does not take fails it.
class RelaxationFixture : public OnEachBackend
{
protected:
  RelaxationFixture() { filter->SetBackend(onGpu() ? Relaxing::CUDA : Relaxing::CPU); }

  void TearDown() override
  {
    EXPECT_THAT(errors.take(), testing::IsEmpty());
    EXPECT_THAT(warnings.take(), testing::IsEmpty());
  }

  void choose(
    int index, const char* name, int association = vtkDataObject::FIELD_ASSOCIATION_POINTS)
  {
    filter->SetInputArrayToProcess(index, 0, 0, association, name);
  }

  vtkImageData* relax(vtkDataObject* input)
  {
    if (filter->GetNumberOfInputConnections(0) == 0 || filter->GetInputDataObject(0, 0) != input)
    {
      filter->SetInputDataObject(input);
    }
    filter->Update();
    return filter->GetOutput();
  }

  void expectError(const std::string& part)
  {
    EXPECT_THAT(errors.take(), testing::ElementsAre(testing::HasSubstr(part)));
    EXPECT_EQ(filter->GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::POINT), 0);
  }

  static double figureOf(vtkDataObject* output, const char* name)
  {
    return output->GetFieldData()->GetArray(name)->GetTuple1(0);
  }

  vtkNew<Relaxing> filter;
  Messages errors{ *filter, vtkCommand::ErrorEvent };
  Messages warnings{ *filter, vtkCommand::WarningEvent };
};

} // namespace halvix::test
