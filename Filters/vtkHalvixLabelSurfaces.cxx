// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixLabelSurfaces.h"

#include "Labels/LabelData.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Lists.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

using namespace halvix;
using namespace halvix::filters;

namespace
{

Index asLabel(const char* property, double value)
{
  if (!std::isfinite(value) || value != std::floor(value))
  {
    throw BadInput(text(property, " has ", value, ". Give a whole number."));
  }
  if (std::abs(value) >= 0x1p53)
  {
    throw BadInput(text(property, " has ", value,
      ", and a floating-point number of 2^53 or more does not name one label. "
      "Leave it out: a marker for no data beyond 2^63 is background anyway, and SplitByLabel gives "
      "each label a block. halvix.label_surfaces also takes it as an int."));
  }
  return static_cast<Index>(value);
}

} // namespace

struct vtkHalvixLabelSurfaces::vtkInternals
{
  LabelSurfaces Kernels;
  LabelImages Input;
};

vtkStandardNewMacro(vtkHalvixLabelSurfaces);

vtkHalvixLabelSurfaces::vtkHalvixLabelSurfaces()
  : Internals(std::make_unique<vtkInternals>())
{
  this->SetNumberOfOutputPorts(2);
  this->vtkAlgorithm::SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixLabelSurfaces::~vtkHalvixLabelSurfaces() = default;

void vtkHalvixLabelSurfaces::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  PrintList(os, indent, "Labels", this->Labels);
  os << indent << "Background: " << this->Background << "\n";
  os << indent << "Iterations: " << this->Iterations << "\n";
  os << indent << "SplitByLabel: " << this->SplitByLabel << "\n";
  os << indent << "WideConnectivity: " << this->WideConnectivity << "\n";
}

void vtkHalvixLabelSurfaces::AddLabel(double label)
{
  std::vector<double> labels = this->Labels;
  labels.push_back(label);
  this->SetProperty(this->Labels, labels);
}

vtkPolyData* vtkHalvixLabelSurfaces::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

vtkTable* vtkHalvixLabelSurfaces::GetTable()
{
  return vtkTable::SafeDownCast(this->GetOutputDataObject(1));
}

int vtkHalvixLabelSurfaces::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return SetOutputDataObject(this->SplitByLabel
      ? VTK_MULTIBLOCK_DATA_SET
      : polyDataTypeFor(vtkDataObject::GetData(inputVector[0])),
    outputVector->GetInformationObject(0), true);
}

int vtkHalvixLabelSurfaces::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  // The ranks exchange the voxels that they need, and the output has no ghost cells.
  vtkInformation* const input = inputVector[0]->GetInformationObject(0);
  input->Set(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  this->RequestOwnPieceOfWhole(input);
  return 1;
}

void vtkHalvixLabelSurfaces::Execute(vtkHalvixUpdate& update)
{
  LabelParameters parameters;
  parameters.labels = mapped(this->Labels, [](double label) { return asLabel("Labels", label); });
  parameters.background = asLabel("Background", this->Background);
  parameters.iterations = this->Iterations;
  parameters.wideConnectivity = this->WideConnectivity;
  LabelImages& input = this->Internals->Input;
  input.read(update, ArrayChoice(*this, 0));
  const LabelResult result =
    this->Internals->Kernels.run(update.execution, input.images, parameters);
  update.report = result.report;
  if (this->SplitByLabel)
  {
    fillLabelBlocks(update, result);
  }
  else
  {
    fillOutput(update.input, *update.output,
      [&](vtkDataObject& leaf, std::size_t index)
      {
        auto surface = polyDataOf(result.surfaces[index]);
        finishLeaf(leaf, *surface, update.report.summary);
        return surface;
      });
  }
  fillLabelTable(update.ranks.rank() == 0 ? result.table : std::vector<LabelRow>(),
    result.areUnsigned, *vtkTable::GetData(this->GetOutputInformation(1)));
}
