// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixFieldRelaxation.h"

#include "Common/NoData.h"
#include "Common/Update.h"
#include "Relaxation/ImageProblem.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <set>

using namespace halvix;
using namespace halvix::filters;

namespace
{

// A dataset of many blocks could otherwise flood the user with warnings.
constexpr std::size_t mostWarnings = 4;

[[noreturn]] void refuseWithout(const ArrayChoice& field)
{
  throw BadInput(
    text("The input has no ", field.description(), ". Set Field to an array that it has."));
}

/// Blocks without the field pass through unchanged. It is an error if no rank has a block with it.
Images findImages(vtkHalvixUpdate& update, const RelaxationArrays& arrays, bool isComposite)
{
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  Images images;
  bool hasData = false;
  for (std::size_t place = 0; place < leaves.size(); ++place)
  {
    vtkDataObject& leaf = *leaves[place];
    const bool hasField = arrays.field.findIn(leaf).array;
    auto* image = vtkImageData::SafeDownCast(&leaf);
    hasData = hasData || hasElements(leaf);
    if (!hasElements(leaf) || (isComposite && !hasField))
    {
      continue;
    }
    if (!image)
    {
      throw BadInput(text("The input is or holds a ", leaf.GetClassName(),
        ", and only images can be relaxed. Put Resample To Image before this filter."));
    }
    if (!hasField)
    {
      refuseWithout(arrays.field);
    }
    images.try_emplace(place, *image, arrays, !isComposite && update.ranks.size() > 1);
  }
  if (update.ranks.allLack(hasData, !images.empty()))
  {
    refuseWithout(arrays.field);
  }
  return images;
}

/// Whether the ranks have pieces of one image.
bool isShared(const Collectives& ranks, const Images& images, bool isComposite)
{
  const bool hasPiece = !isComposite && !images.empty();
  const bool onCells = hasPiece && images.begin()->second.onCells();
  const std::vector<Index> anywhere =
    ranks.maximum({ hasPiece && !onCells, onCells, isComposite && !images.empty() });
  if (anywhere[0] + anywhere[1] + anywhere[2] > 1)
  {
    throw BadInput("The ranks differ in whether the input is composite, or in whether Field is on "
                   "its points or its cells. Give all the same kind.");
  }
  return anywhere[0] + anywhere[1] > 0;
}

/// This rank's piece of the image, or null if the piece is empty.
vtkImageData* pieceOf(vtkHalvixUpdate& update)
{
  auto* image = vtkImageData::SafeDownCast(update.input);
  return image && hasElements(*image) ? image : nullptr;
}

/// Pieces are positioned by their extents alone, so they must all have the same origin.
void requireOneOrigin(vtkHalvixUpdate& update)
{
  const double* const own = pieceOf(update) ? pieceOf(update)->GetOrigin() : nullptr;
  // Adding 0 turns -0 into 0.
  const std::vector<std::string> all = update.ranks.allGather(
    own ? text(std::hexfloat, own[0] + 0.0, own[1] + 0.0, own[2] + 0.0) : "");
  std::set<std::string> origins(all.begin(), all.end());
  origins.erase("");
  if (origins.size() > 1)
  {
    throw BadInput(
      "The ranks' images differ in their origin, so they are not pieces of one. Give "
      "them one origin and their own extents, or make them blocks of a composite dataset.");
  }
}

/// A single process solves the whole image, even if a streaming writer, say, asks for one piece.
void cropToPiece(vtkHalvixUpdate& update)
{
  const PieceRequest request(*update.outputInformation);
  auto* const image = vtkImageData::SafeDownCast(update.output);
  if (image && update.ranks.size() == 1 && request.pieces > 1 && hasElements(*image))
  {
    const Extent whole = *extentFrom(image->GetExtent());
    const Extent piece = request.of(whole, true);
    piece.empty() ? image->Initialize() : image->Crop(toVtkExtent(piece).data());
    request.finish(*image, whole);
  }
}

void collectWarnings(const Images& images, const std::vector<RelaxedField>& fields,
  bool isComposite, std::vector<std::string>& to)
{
  std::size_t count = 0;
  auto image = images.begin();
  for (const RelaxedField& field : fields)
  {
    const std::string where = isComposite ? text("Leaf ", (image++)->first, ": ") : "";
    for (const std::string& warning : field.warnings)
    {
      if (++count <= mostWarnings)
      {
        to.push_back(where + warning);
      }
    }
  }
  if (count > mostWarnings)
  {
    to.back() += text(" Further warnings left out: ", count - mostWarnings, ".");
  }
}

} // namespace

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
  const bool isComposite = vtkCompositeDataSet::SafeDownCast(update.input);
  if (isComposite)
  {
    update.leaveLaterPiecesEmpty();
  }
  Images images = findImages(update, arrays, isComposite);
  const bool shared = isShared(update.ranks, images, isComposite);
  if (shared)
  {
    requireOneOrigin(update);
    if (update.hasFlatPiece() && !images.empty() && images.begin()->second.onCells())
    {
      images.clear();
    }
  }

  Fingerprint& fingerprint = update.inputFingerprint;
  std::vector<RelaxationProblem> problems;
  for (const auto& [place, image] : images)
  {
    fingerprint.insert(fingerprint.end(), image.fingerprint.begin(), image.fingerprint.end());
    problems.push_back(image.problem);
  }
  this->Holes.prepare(update, images, arrays, parameters);
  // A rank without a piece still takes part, with an empty problem.
  problems.resize(shared ? 1 : problems.size());
  update.identifyInput();
  RelaxationResult result;
  const auto solve = [&](const Execution& execution)
  { result = this->Kernels.run(execution, problems, parameters); };
  if (shared)
  {
    update.execution.communicator = &update.communicator;
    solve(update.execution);
  }
  else
  {
    update.runIndependently(solve);
  }
  update.report = result.report;
  if (!shared || update.ranks.rank() == 0)
  {
    collectWarnings(images, result.fields, isComposite && !shared, update.report.warnings);
  }
  this->Holes.review(update, result.fields, shared);
  if (parameters.filledMask && !images.empty())
  {
    update.warnOfReplacing(
      { "Filled" }, images.begin()->second.onCells() ? vtkDataObject::CELL : vtkDataObject::POINT);
  }

  auto field = result.fields.begin();
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t place)
    {
      auto copy = shallowCopyOf(leaf);
      labelWithBackend(*copy, update.report.summary);
      if (const auto image = images.find(place); image != images.end())
      {
        image->second.putInto(*copy, *field++);
      }
      return copy;
    });
  cropToPiece(update);
  if (shared && images.empty())
  {
    labelWithConvergence(*update.output, field->convergence);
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
  vtkDataObject* input = vtkDataObject::GetData(inputVector[0]);
  vtkInformation* output = outputVector->GetInformationObject(0);
  return input ? provideOutputLike(*input, output)
               : SetOutputDataObject(VTK_IMAGE_DATA, output, true);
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
  for (int axis = 0; axis < 3; ++axis)
  {
    values.push_back(
      { text("RepeatedLastPlane for ", "XYZ"[axis]), this->RepeatedLastPlane[axis] != 0 ? "1" : "",
        this->Periodic[axis] != 0, text("set Periodic to 1 for ", "XYZ"[axis]) });
  }
}
