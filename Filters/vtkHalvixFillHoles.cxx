// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixFillHoles.h"

#include "Common/NoData.h"
#include "Common/Pipeline.h"
#include "Relaxation/FilledGrid.h"
#include "Relaxation/ImageSet.h"

#include <vtkDataSet.h>
#include <vtkImageData.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <set>

using namespace halvix;
using namespace halvix::filters;

struct vtkHalvixFillHoles::vtkInternals
{
  HoleFilling Kernels;
};

vtkStandardNewMacro(vtkHalvixFillHoles);

vtkHalvixFillHoles::vtkHalvixFillHoles()
  : Internals(std::make_unique<vtkInternals>())
{
  this->vtkAlgorithm::SetInputArrayToProcess(FIELD_ARRAY, 0, 0,
    vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixFillHoles::~vtkHalvixFillHoles() = default;

void vtkHalvixFillHoles::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "UseMissingValue: " << this->UseMissingValue << "\n";
  os << indent << "MissingValue: " << this->MissingValue << "\n";
  os << indent << "Method: " << this->Method << "\n";
  os << indent << "Layers: " << this->Layers << "\n";
  PrintList(os, indent, "Periodic", this->Periodic);
  PrintList(os, indent, "RepeatedLastPlane", this->RepeatedLastPlane);
  os << indent << "KeepOpenGaps: " << this->KeepOpenGaps << "\n";
  os << indent << "MaximumHoleSize: " << this->MaximumHoleSize << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
}

vtkDataSet* vtkHalvixFillHoles::GetOutput()
{
  return vtkDataSet::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixFillHoles::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return ProvideOutput(outputVector, vtkDataObject::GetData(inputVector[0]), VTK_IMAGE_DATA);
}

int vtkHalvixFillHoles::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  // Field takes the place of a Mask that is the active scalars.
  auto* const input = vtkImageData::SafeDownCast(this->GetPresentInput());
  const std::optional<ArrayChoice> mask = ArrayChoice::ifSet(*this, MASK_ARRAY);
  if (input && mask)
  {
    const auto [field, onCells] = ArrayChoice(*this, FIELD_ARRAY).findIn(*input);
    const vtkAbstractArray* const scalars = input->GetPointData()->GetScalars();
    if (field && !onCells && scalars && mask->findIn(*input).array == scalars)
    {
      announceScalars(*outputVector->GetInformationObject(0), field->GetName(),
        field->GetDataType(), field->GetNumberOfComponents());
    }
  }
  return 1;
}

int vtkHalvixFillHoles::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixFillHoles::Execute(vtkHalvixUpdate& update)
{
  static_assert(static_cast<int>(HoleParameters::Method::Biharmonic) == BIHARMONIC);
  HoleParameters parameters;
  parameters.method = static_cast<HoleParameters::Method>(this->Method);
  parameters.layers = this->Layers;
  for (int axis = 0; axis < 3; ++axis)
  {
    parameters.periodic[axis] = this->Periodic[axis] != 0;
    parameters.repeatedLastPlane[axis] = this->RepeatedLastPlane[axis] != 0;
  }
  parameters.keepOpenGaps = this->KeepOpenGaps;
  parameters.maximumHoleSize = this->MaximumHoleSize;
  parameters.tolerance = this->Tolerance;
  const std::optional<double> marker =
    this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;

  RelaxationArrays arrays{ ArrayChoice(*this, FIELD_ARRAY) };
  arrays.mask = ArrayChoice::ifSet(*this, MASK_ARRAY);
  arrays.grids = RelaxationArrays::Curvilinear;
  avoidConvertedArray(update, arrays.field, marker, true);
  const ImageSet set(update, arrays);
  const auto maskOf = [&](const ImageProblem& grid)
  { return arrays.mask ? arrays.mask->on(grid.onCells()).findIn(grid.dataset()).array : nullptr; };
  const HoleResult result = set.solve(this->Internals->Kernels, parameters,
    [&](const ImageProblem& grid)
    {
      if (maskOf(grid) == &grid.array())
      {
        throw BadInput(text("Field and Mask are both the ", nameForUser(grid.array()),
          ". Set Field to the array that is to be filled."));
      }
      const RelaxationProblem& read = grid.problem;
      const std::optional<double> ofBands = markerOfBands(grid);
      return HoleProblem{ read.extent, read.owned, read.spacing, read.coordinates, read.field,
        marker ? marker : ofBands, read.mask, ofBands ? Flags{} : grid.withoutData };
    });
  set.warnOf(mapped(result.fields, &FilledField::warnings));
  set.warnOfAdjoiningBlocks();
  warnOfMarkers(update, set.images, marker,
    std::none_of(result.fields.begin(), result.fields.end(), std::mem_fn(&FilledField::holes)));

  std::set<std::string> exposed;
  bool masksByFilled = false;
  set.fillOutput(
    [&](const ImageProblem& grid, vtkDataObject& copy, std::size_t index)
    {
      vtkDataSetAttributes& attributes = *attributesOf(copy, grid.onCells());
      vtkAbstractArray* const mask = maskOf(grid);
      // Writers of pictures save the active scalars, and a Calculator has made its mask active.
      if (mask && attributes.GetScalars() == mask)
      {
        attributes.SetActiveScalars(grid.array().GetName());
      }
      const std::vector<std::string> others = putFilled(grid, result.fields[index], copy);
      exposed.insert(others.begin(), others.end());
      exposed.erase(mask ? nameOf(*mask) : "");
      masksByFilled = mask && nameOf(*mask) == "Filled";
    });
  set.warnOfReplacing(masksByFilled ? std::vector<const char*>() : std::vector{ "Filled" });
  if (set.isShared && set.images.empty())
  {
    labelWithCounts(*update.output, result.fields[0]);
  }
  for (const std::string& name : update.ranks.allGather(exposed.empty() ? "" : *exposed.begin()))
  {
    if (!name.empty())
    {
      update.warnOnFirstRank({ text(
        "The filled samples are no longer hidden or marked, and other arrays, such as \"", name,
        "\", still have no data there. To fill one, add another Halvix Fill Holes, and set its "
        "Mask to Filled.") });
      break;
    }
  }
}

void vtkHalvixFillHoles::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(missingValueOf(this->MissingValue, this->UseMissingValue));
  listRepeatedPlanes(this->Periodic, this->RepeatedLastPlane, values);
}
