// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Messages.h"
#include "Support/Backends.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkExecutive.h>

namespace halvix::test
{

/// Leaves a filter unmodified if it has that input already.
inline void feed(vtkAlgorithm& filter, vtkDataObject* input)
{
  if (filter.GetNumberOfInputConnections(0) == 0 || filter.GetInputDataObject(0, 0) != input)
  {
    filter.SetInputDataObject(input);
  }
}

/// A filter on the test's backend. An error or warning that the test does not take fails it.
template <class Filter>
class FilterFixture : public OnEachBackend
{
protected:
  FilterFixture() { filter->SetBackend(static_cast<int>(GetParam())); }

  void TearDown() override
  {
    EXPECT_THAT(errors.take(), testing::IsEmpty());
    EXPECT_THAT(warnings.take(), testing::IsEmpty());
    EXPECT_THAT(pipelineErrors.take(), testing::IsEmpty());
  }

  /// Checks that the last update failed with `part` in its message, and left nothing.
  void expectError(const std::string& part)
  {
    EXPECT_THAT(errors.take(),
      testing::ElementsAre(
        testing::AllOf(testing::HasSubstr(filter->GetClassName()), testing::HasSubstr(part))));
    EXPECT_NE(filter->GetErrorCode(), 0);
    EXPECT_EQ(filter->GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::POINT), 0);
  }

  vtkNew<Filter> filter;
  Messages errors{ *filter, vtkCommand::ErrorEvent };
  Messages warnings{ *filter, vtkCommand::WarningEvent };
  Messages pipelineErrors{ *filter->GetExecutive(), vtkCommand::ErrorEvent };
};

} // namespace halvix::test
