#pragma once

#include "Messages.h"
#include "Support/Backends.h"
#include "Surfaces.h"

#include "vtkHalvixContour.h"

#include <vtkCallbackCommand.h>
#include <vtkCellData.h>
#include <vtkExecutive.h>
#include <vtkNew.h>
#include <vtkPointData.h>

namespace halvix::test
{

using Output = vtkSmartPointer<vtkPolyData>;

/// Runs any of the contour filters, and returns a result that later updates leave alone.
template <class Filter>
Output surfaceFrom(Filter& filter, vtkDataObject* input, const std::vector<double>& isovalues)
{
  if (filter.GetNumberOfInputConnections(0) == 0 || filter.GetInputDataObject(0, 0) != input)
  {
    filter.SetInputDataObject(input);
  }
  filter.SetNumberOfContours(static_cast<int>(isovalues.size()));
  for (std::size_t index = 0; index < isovalues.size(); ++index)
  {
    filter.SetValue(static_cast<int>(index), isovalues[index]);
  }
  filter.Update();
  auto surface = Output::New();
  if (filter.GetOutput())
  {
    surface->ShallowCopy(filter.GetOutput());
  }
  return surface;
}

/// A Halvix Contour on the test's backend. An error or warning that the test does not take fails
/// it.
class ContourFixture : public OnEachBackend
{
protected:
  ContourFixture() { filter->SetBackend(static_cast<int>(GetParam())); }

  void TearDown() override
  {
    EXPECT_THAT(errors.take(), testing::IsEmpty());
    EXPECT_THAT(warnings.take(), testing::IsEmpty());
    EXPECT_THAT(pipelineErrors.take(), testing::IsEmpty());
  }

  Output contour(vtkDataObject* input, const std::vector<double>& isovalues)
  {
    return surfaceFrom(*filter, input, isovalues);
  }

  void choose(const char* array, int association = vtkDataObject::FIELD_ASSOCIATION_POINTS)
  {
    filter->SetInputArrayToProcess(0, 0, 0, association, array);
  }

  /// Checks that the last update failed with `part` in its message, and left nothing.
  void expectError(const std::string& part)
  {
    EXPECT_THAT(errors.take(),
      testing::ElementsAre(
        testing::AllOf(testing::HasSubstr("vtkHalvixContour"), testing::HasSubstr(part))));
    EXPECT_NE(filter->GetErrorCode(), 0);
    EXPECT_EQ(filter->GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::POINT), 0);
  }

  static const char* backendLabel() { return onGpu() ? "CUDA (" : "CPU ("; }

  vtkNew<vtkHalvixContour> filter;
  Messages errors{ *filter, vtkCommand::ErrorEvent };
  Messages warnings{ *filter, vtkCommand::WarningEvent };
  Messages pipelineErrors{ *filter->GetExecutive(), vtkCommand::ErrorEvent };
};

inline std::pair<vtkIdType, vtkIdType> sizeOf(vtkPolyData& surface)
{
  return { surface.GetNumberOfPoints(), surface.GetNumberOfCells() };
}

} // namespace halvix::test
