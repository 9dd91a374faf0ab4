// SPDX-License-Identifier: BSD-3-Clause
#include "Relaxer.h"

#include "../Common/Markers.h"

#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>

#include <limits>
#include <map>

namespace halvix::filters
{
namespace
{

// A dataset of many blocks could otherwise flood the user with warnings.
constexpr std::size_t mostWarnings = 4;

/// The images to solve, by their index among the input's leaves.
using Images = std::map<std::size_t, ImageProblem>;

[[noreturn]] void refuseKindOf(vtkDataObject& leaf)
{
  throw BadInput(text("The input is or holds a ", leaf.GetClassName(),
    ", and only images can be relaxed. Put Resample To Image before this filter."));
}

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
      refuseKindOf(leaf);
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
  std::vector<Index> bounds(2, std::numeric_limits<Index>::min());
  if (vtkImageData* image = pieceOf(update))
  {
    const double* const origin = image->GetOrigin();
    const auto mark = static_cast<Index>(std::hash<std::string>()(text(std::hexfloat,
                                           origin[0] + 0.0, origin[1] + 0.0, origin[2] + 0.0)) /
      2);
    bounds = { mark, -mark };
  }
  bounds = update.ranks.maximum(bounds);
  if (bounds[0] != -bounds[1])
  {
    throw BadInput(
      "The ranks' images differ in their origin, so they are not pieces of one. Give "
      "them one origin and their own extents, or make them blocks of a composite dataset.");
  }
}

/// When a small image is split among many ranks, some pieces are a single plane of points. VTK
/// gives such a piece cells of a lower dimension, which are not cells of the whole image.
void dropCellsOfFlatPiece(vtkHalvixUpdate& update, Images& images)
{
  std::vector<Index> isThick(3);
  for (int axis = 0; axis < 3 && pieceOf(update); ++axis)
  {
    isThick[axis] = pieceOf(update)->GetDimensions()[axis] > 1;
  }
  if (update.ranks.maximum(isThick) != isThick && !images.empty() &&
    images.begin()->second.onCells())
  {
    images.clear();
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

void Relaxer::run(vtkHalvixUpdate& update, RelaxationArrays arrays, RelaxationParameters parameters)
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
    dropCellsOfFlatPiece(update, images);
  }

  Fingerprint& fingerprint = update.inputFingerprint;
  std::vector<RelaxationProblem> problems;
  std::vector<const ImageProblem*> all;
  for (const auto& [place, image] : images)
  {
    fingerprint.insert(fingerprint.end(), image.fingerprint.begin(), image.fingerprint.end());
    problems.push_back(image.problem);
    all.push_back(&image);
  }
  holes_.prepare(update, all, arrays, parameters);
  // A rank without a piece still takes part, with an empty problem.
  problems.resize(shared ? 1 : problems.size());
  update.identifyInput();
  RelaxationResult result;
  const auto solve = [&](const Execution& execution)
  { result = kernels_.run(execution, problems, parameters); };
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
  holes_.review(update, result.fields, shared);
  if (parameters.filledMask && !images.empty())
  {
    update.warnOfReplacing(
      { "Filled" }, images.begin()->second.onCells() ? vtkDataObject::CELL : vtkDataObject::POINT);
  }

  std::vector<vtkSmartPointer<vtkDataObject>> copies;
  for (vtkDataObject* leaf : leavesOf(update.input))
  {
    copies.push_back(shallowCopyOf(*leaf));
    labelWithBackend(*copies.back(), update.report.summary);
  }
  auto field = result.fields.begin();
  for (const auto& [place, image] : images)
  {
    image.putInto(*copies[place], *field);
    labelWithConvergence(*copies[place], (field++)->convergence);
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& /*leaf*/, std::size_t index) { return copies[index]; });
  cropToPiece(update);
  if (shared && images.empty())
  {
    labelWithConvergence(*update.output, field->convergence);
  }
}

} // namespace halvix::filters
