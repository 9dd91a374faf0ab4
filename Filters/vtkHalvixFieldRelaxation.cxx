// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixFieldRelaxation.h"

#include "Common/NoData.h"
#include "Common/Update.h"
#include "Relaxation/ImageSet.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

using namespace halvix;
using namespace halvix::filters;

struct vtkHalvixFieldRelaxation::vtkInternals
{
  void Relax(vtkHalvixUpdate& update, RelaxationArrays arrays, RelaxationParameters parameters);

  Relaxation Kernels;
  HoleFinder Holes;
};

void vtkHalvixFieldRelaxation::vtkInternals::Relax(
  vtkHalvixUpdate& update, RelaxationArrays arrays, RelaxationParameters parameters)
{
  avoidConvertedArray(update, arrays.field, parameters.missingValue);
  const ImageSet set(update, arrays);
  Fingerprint& fingerprint = update.inputFingerprint;
  for (const auto& [place, image] : set.images)
  {
    fingerprint.insert(fingerprint.end(), image.fingerprint.begin(), image.fingerprint.end());
  }
  this->Holes.prepare(update, set.images, arrays, parameters);
  update.identifyInput();
  const RelaxationResult result =
    set.solve(this->Kernels, parameters, [](const ImageProblem& image) { return image.problem; });
  set.warnOf(mapped(result.fields, &RelaxedField::warnings));
  this->Holes.review(update, result.fields, set.isShared);
  if (parameters.filledMask)
  {
    set.warnOfReplacing({ "Filled" });
  }
  set.fillOutput([&](const ImageProblem& image, vtkDataObject& copy, std::size_t index)
    { image.putInto(copy, result.fields[index]); });
  if (set.isShared && set.images.empty())
  {
    labelWithConvergence(*update.output, result.fields[0].convergence);
  }
}

vtkStandardNewMacro(vtkHalvixFieldRelaxation);

vtkHalvixFieldRelaxation::vtkHalvixFieldRelaxation()
  : Internals(std::make_unique<vtkInternals>())
{
  this->vtkAlgorithm::SetInputArrayToProcess(FIELD_ARRAY, 0, 0,
    vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixFieldRelaxation::~vtkHalvixFieldRelaxation() = default;

void vtkHalvixFieldRelaxation::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Equation: " << this->Equation << "\n";
  os << indent << "Fixed: " << this->Fixed << "\n";
  os << indent << "UseMissingValue: " << this->UseMissingValue << "\n";
  os << indent << "MissingValue: " << this->MissingValue << "\n";
  os << indent << "KeepOpenGaps: " << this->KeepOpenGaps << "\n";
  os << indent << "GenerateFilledMask: " << this->GenerateFilledMask << "\n";
  PrintList(os, indent, "Periodic", this->Periodic);
  PrintList(os, indent, "RepeatedLastPlane", this->RepeatedLastPlane);
  os << indent << "FillHiddenSamples: " << this->FillHiddenSamples << "\n";
  os << indent << "Method: " << this->Method << "\n";
  os << indent << "Weight: " << this->Weight << "\n";
  os << indent << "MaximumIterations: " << this->MaximumIterations << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
  os << indent << "Decomposition: " << this->Decomposition << "\n";
}

vtkImageData* vtkHalvixFieldRelaxation::GetOutput()
{
  return vtkImageData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixFieldRelaxation::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return ProvideOutput(outputVector, vtkDataObject::GetData(inputVector[0]), VTK_IMAGE_DATA);
}

int vtkHalvixFieldRelaxation::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  // VTK's imaging filters allocate by the type that is announced, and not by the one that arrives.
  vtkInformation* scalars =
    vtkDataObject::GetActiveFieldInformation(outputVector->GetInformationObject(0),
      vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS);
  // Few sources announce the name.
  auto* const input = vtkDataSet::SafeDownCast(this->GetPresentInput());
  vtkDataArray* const present = input ? input->GetPointData()->GetScalars() : nullptr;
  const char* const name = scalars ? scalars->Get(vtkDataObject::FIELD_NAME()) : nullptr;
  if (scalars && scalars->Has(vtkDataObject::FIELD_ARRAY_TYPE()) &&
    ArrayChoice(*this, FIELD_ARRAY).mayBePointScalars(name || !present ? name : present->GetName()))
  {
    scalars->Set(vtkDataObject::FIELD_ARRAY_TYPE(),
      floatingVtkTypeFor(scalars->Get(vtkDataObject::FIELD_ARRAY_TYPE())));
  }
  return 1;
}

int vtkHalvixFieldRelaxation::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixFieldRelaxation::Execute(vtkHalvixUpdate& update)
{
  using Parameters = RelaxationParameters;
  static_assert(static_cast<int>(Parameters::Equation::Stencil) == STENCIL);
  static_assert(static_cast<int>(Parameters::Fixed::None) == FIXED_NONE);
  static_assert(static_cast<int>(Parameters::Method::Multigrid) == MULTIGRID);
  static_assert(static_cast<int>(Parameters::Decomposition::Blocks) == BLOCKS);
  Parameters parameters;
  parameters.equation = static_cast<Parameters::Equation>(this->Equation);
  parameters.fixed = static_cast<Parameters::Fixed>(this->Fixed);
  parameters.missingValue =
    this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;
  parameters.keepOpenGaps = this->KeepOpenGaps;
  parameters.filledMask = this->GenerateFilledMask;
  for (int axis = 0; axis < 3; ++axis)
  {
    parameters.periodic[axis] = this->Periodic[axis] != 0;
    parameters.repeatedLastPlane[axis] = this->RepeatedLastPlane[axis] != 0;
  }
  parameters.method = static_cast<Parameters::Method>(this->Method);
  parameters.weight = this->Weight;
  parameters.maximumIterations = this->MaximumIterations;
  parameters.tolerance = this->Tolerance;
  parameters.decomposition = static_cast<Parameters::Decomposition>(this->Decomposition);

  // An array that the settings do not use may be left chosen, and need not exist.
  const auto chosen = [this](int index, bool isUsed)
  { return isUsed ? ArrayChoice::ifSet(*this, index) : std::nullopt; };
  this->Internals->Relax(update,
    { ArrayChoice(*this, FIELD_ARRAY), chosen(SOURCE_ARRAY, true),
      chosen(CONDUCTIVITY_ARRAY, this->Equation == DIFFUSION),
      chosen(COEFFICIENTS_ARRAY, this->Equation == STENCIL),
      chosen(MASK_ARRAY, this->Fixed == FIXED_AUTOMATIC || this->Fixed == FIXED_MASK),
      chosen(DOMAIN_ARRAY, true), this->FillHiddenSamples },
    parameters);
}

void vtkHalvixFieldRelaxation::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  const auto addArray = [&](const char* name, int index, bool isUsed, const char* remedy)
  {
    const auto choice = ArrayChoice::ifSet(*this, index);
    values.push_back({ name, choice ? "the " + choice->description() : "", isUsed, remedy });
  };
  addArray(
    "Conductivity", CONDUCTIVITY_ARRAY, this->Equation == DIFFUSION, "set Equation to Diffusion");
  addArray(
    "Coefficients", COEFFICIENTS_ARRAY, this->Equation == STENCIL, "set Equation to Stencil");
  addArray("Mask", MASK_ARRAY, this->Fixed == FIXED_AUTOMATIC || this->Fixed == FIXED_MASK,
    "set Fixed to Mask");
  values.push_back(missingValueOf(this->MissingValue, this->UseMissingValue));
  values.push_back({ "Weight", this->Weight == 1 ? "" : text(this->Weight),
    this->Method == JACOBI || this->Equation == STENCIL, "set Method to Jacobi" });
  listRepeatedPlanes(this->Periodic, this->RepeatedLastPlane, values);
}
