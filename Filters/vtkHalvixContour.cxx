// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixContour.h"

#include "Contour/Contourer.h"

#include <vtkContourValues.h>
#include <vtkDataSetAttributes.h>
#include <vtkIncrementalPointLocator.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGridBase.h>

#include <algorithm>

#include "halvix/Core/Choices.h"

struct vtkHalvixContour::vtkInternals
{
  vtkNew<vtkContourValues> Values;
  vtkSmartPointer<vtkIncrementalPointLocator> Locator;
  halvix::filters::Contourer Contourer;
  std::array<double, 2> Range{};
};

vtkStandardNewMacro(vtkHalvixContour);

vtkHalvixContour::vtkHalvixContour()
  : Internals(std::make_unique<vtkInternals>())
{
  this->vtkAlgorithm::SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixContour::~vtkHalvixContour() = default;

void vtkHalvixContour::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  this->Internals->Values->PrintSelf(os, indent.GetNextIndent());
  os << indent << "Component: " << this->Component << "\n";
  os << indent << "ComputeNormals: " << this->ComputeNormals << "\n";
  os << indent << "ComputeGradients: " << this->ComputeGradients << "\n";
  os << indent << "ComputeScalars: " << this->ComputeScalars << "\n";
  os << indent << "InterpolateAttributes: " << this->InterpolateAttributes << "\n";
  os << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
  os << indent << "UseMissingValue: " << this->UseMissingValue << "\n";
  os << indent << "MissingValue: " << this->MissingValue << "\n";
  os << indent << "CloseBorders: " << this->CloseBorders << "\n";
  os << indent << "GenerateGlobalIds: " << this->GenerateGlobalIds << "\n";
  os << indent << "WideConnectivity: " << this->WideConnectivity << "\n";
  os << indent << "GenerateTriangles: " << this->GenerateTriangles << "\n";
  os << indent << "Locator: " << this->Internals->Locator << "\n";
}

void vtkHalvixContour::SetValue(int index, double value)
{
  this->Internals->Values->SetValue(index, value);
}

double vtkHalvixContour::GetValue(int index)
{
  return this->GetNumberOfContours() > 0 ? this->Internals->Values->GetValue(index) : 0;
}

double* vtkHalvixContour::GetValues()
{
  return this->Internals->Values->GetValues();
}

void vtkHalvixContour::GetValues(double* values)
{
  this->Internals->Values->GetValues(values);
}

void vtkHalvixContour::SetNumberOfContours(int count)
{
  this->Internals->Values->SetNumberOfContours(count);
}

vtkIdType vtkHalvixContour::GetNumberOfContours()
{
  return this->Internals->Values->GetNumberOfContours();
}

void vtkHalvixContour::GenerateValues(int count, double range[2])
{
  this->Internals->Values->GenerateValues(count, range);
}

void vtkHalvixContour::GenerateValues(int count, double first, double last)
{
  this->Internals->Values->GenerateValues(count, first, last);
}

void vtkHalvixContour::SetLocator(vtkIncrementalPointLocator* locator)
{
  this->SetProperty(this->Internals->Locator, vtkSmartPointer<vtkIncrementalPointLocator>(locator));
}

vtkIncrementalPointLocator* vtkHalvixContour::GetLocator() const
{
  return this->Internals->Locator;
}

const double* vtkHalvixContour::GetRangeWithoutNoData(bool hasInfinity)
{
  halvix::filters::ContourSettings settings;
  settings.component = this->Component;
  settings.missingValue = this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;
  std::array<double, 2>& range = this->Internals->Range = { 1, 0 };
  // The update will report whatever is wrong with the input.
  halvix::filters::ControllerCommunicator ranks(this->GetController());
  ranks.together(
    [&]
    {
      range = halvix::filters::rangeWithoutNoData(this->GetPresentInput(),
        halvix::filters::ArrayChoice(*this, 0), settings, hasInfinity, halvix::Collectives(&ranks))
                .value_or(range);
    });
  return range.data();
}

vtkPolyData* vtkHalvixContour::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

vtkMTimeType vtkHalvixContour::GetMTime()
{
  return std::max(this->Superclass::GetMTime(), this->Internals->Values->GetMTime());
}

int vtkHalvixContour::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return SetOutputDataObject(
    halvix::filters::polyDataTypeFor(vtkDataObject::GetData(inputVector[0])),
    outputVector->GetInformationObject(0), true);
}

int vtkHalvixContour::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* asked = outputVector->GetInformationObject(0);
  if (asked->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) <= 1 ||
    this->GetNumberOfInputConnections(0) == 0)
  {
    return 1;
  }
  // Averaging cells reaches one layer into the next piece, and central differences one more. A
  // "point" array may be a cell array that ParaView averages on the way, without asking for any.
  vtkDataObject* input = vtkDataObject::GetData(inputVector[0]);
  int layers = this->ComputeNormals || this->ComputeGradients ? 2 : 1;
  if (vtkUnstructuredGridBase::SafeDownCast(input) || vtkPolyData::SafeDownCast(input))
  {
    layers = halvix::filters::ArrayChoice(*this, 0).mayBeOnCells() ? 1 : 0;
  }
  inputVector[0]->GetInformationObject(0)->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), layers);
  return 1;
}

void vtkHalvixContour::Execute(vtkHalvixUpdate& update)
{
  const int precision = this->OutputPointsPrecision;
  halvix::requireChoice(
    "OutputPointsPrecision", precision, { "Single", "Double", "Same as input" });
  halvix::filters::ContourSettings settings;
  halvix::ContourParameters& parameters = settings.parameters;
  parameters.isovalues.assign(this->GetValues(), this->GetValues() + this->GetNumberOfContours());
  parameters.closeBorders = this->CloseBorders;
  parameters.precision = static_cast<halvix::Precision>(precision);
  parameters.wideIndices = this->WideConnectivity;
  parameters.normals = this->ComputeNormals;
  parameters.gradients = this->ComputeGradients;
  parameters.scalars = this->ComputeScalars;
  parameters.globalIds = this->GenerateGlobalIds;
  settings.component = this->Component;
  settings.missingValue = this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;
  settings.interpolateAttributes = this->InterpolateAttributes;
  settings.generateTriangles = this->GenerateTriangles;
  settings.locator = this->Internals->Locator;
  this->Internals->Contourer.run(update, halvix::filters::ArrayChoice(*this, 0), settings);
}

void vtkHalvixContour::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(halvix::filters::missingValueOf(this->MissingValue, this->UseMissingValue));
}
