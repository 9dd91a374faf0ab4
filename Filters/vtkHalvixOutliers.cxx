// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixOutliers.h"

#include "Common/Gather.h"
#include "Scans/Steps.h"

#include <vtkDoubleArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTypeInt64Array.h>

using namespace halvix;
using namespace halvix::filters;

vtkStandardNewMacro(vtkHalvixOutliers);

void vtkHalvixOutliers::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Neighbors: " << this->Neighbors << "\n";
  os << indent << "Deviations: " << this->Deviations << "\n";
  os << indent << "Remove: " << this->Remove << "\n";
}

int vtkHalvixOutliers::RequestDataObject(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return this->Remove && losesItsStructure(vtkDataObject::GetData(inputVector[0]))
    ? SetOutputDataObject(VTK_UNSTRUCTURED_GRID, outputVector->GetInformationObject(0), true)
    : this->Superclass::RequestDataObject(request, inputVector, outputVector);
}

int vtkHalvixOutliers::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  if (this->Remove)
  {
    outputVector->GetInformationObject(0)->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  }
  return 1;
}

void vtkHalvixOutliers::Execute(vtkHalvixUpdate& update)
{
  const std::shared_ptr<ScanCleaner> cleaner = this->AcquireCleaner(update);
  Held held;
  const OutlierResult found =
    cleaner->findOutliers(update.execution, scanSourcesOf(update, std::nullopt, held),
      { this->Neighbors, this->Deviations, !this->Remove });
  update.report = found.report;
  if (!this->Remove)
  {
    update.warnOfReplacing({ "Outlier", "MeanDistance" });
  }
  fillFromPointSets(update,
    [&](vtkPointSet& points, Index first)
    {
      const Index count = points.GetNumberOfPoints();
      const Array flags = found.outliers.slice(first, count);
      setFieldData<vtkTypeInt64Array>(points, "OutlierCount", { found.count });
      setFieldData<vtkDoubleArray>(points, "OutlierThreshold", { found.threshold });
      if (this->Remove)
      {
        vtkSmartPointer<vtkPointSet> remaining;
        runWatched([&](double /*fraction*/) { return update.execution.progress(1); }, count,
          [&](halvix::Progress& progress) { remaining = withoutPoints(points, flags, progress); });
        return remaining;
      }
      points.GetPointData()->AddArray(adopt(flags, 1, "Outlier"));
      points.GetPointData()->AddArray(
        adopt(found.meanDistances.slice(first, count), 1, "MeanDistance"));
      points.GetPointData()->SetActiveScalars("Outlier");
      return vtkSmartPointer<vtkPointSet>(&points);
    });
}
