// SPDX-License-Identifier: BSD-3-Clause
#include "ImageSet.h"

#include "../Common/Grids.h"

#include "halvix/Relaxation/AdjoiningBlocks.h"

#include <vtkImageData.h>

#include <set>

namespace halvix::filters
{
namespace
{

// A dataset of many blocks could otherwise flood the user with warnings.
constexpr std::size_t mostWarnings = 4;

[[noreturn]] void refuseWithout(const RelaxationArrays& arrays)
{
  throw BadInput(text("The input has no ", arrays.field.description(), ". Set ", arrays.property,
    " to an array that it has."));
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
    hasData = hasData || hasElements(leaf);
    if (!hasElements(leaf) || (isComposite && !hasField))
    {
      continue;
    }
    const auto kind = leaf.IsA("vtkImageData") ? RelaxationArrays::Images
      : leaf.IsA("vtkRectilinearGrid")         ? RelaxationArrays::Rectilinear
      : extentOf(leaf)                         ? RelaxationArrays::Curvilinear
                                               : RelaxationArrays::Unstructured;
    if (kind > arrays.grids)
    {
      throw BadInput(text("The input is or holds a ", leaf.GetClassName(), ", and only images",
        std::array{ "", " and rectilinear grids", " and other grids" }[arrays.grids],
        " are taken. Put Resample To Image before this filter.",
        kind == RelaxationArrays::Curvilinear ? " Halvix Fill Holes takes it as it is." : ""));
    }
    if (!hasField)
    {
      refuseWithout(arrays);
    }
    images.try_emplace(place, leaf, arrays, !isComposite && update.ranks.size() > 1);
  }
  if (update.ranks.allLack(hasData, !images.empty()))
  {
    refuseWithout(arrays);
  }
  return images;
}

/// Whether the ranks have pieces of one image.
bool arePiecesOfOne(const Collectives& ranks, const Images& images, bool isComposite)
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
  auto* const image = vtkDataSet::SafeDownCast(update.output);
  if (image && update.ranks.size() == 1 && request.pieces > 1 && hasElements(*image))
  {
    const Extent whole = *extentOf(*image);
    const Extent piece = request.of(whole, true);
    piece.empty() ? image->Initialize() : image->Crop(toVtkExtent(piece).data());
    request.finish(*image, whole);
  }
}

} // namespace

ImageSet::ImageSet(vtkHalvixUpdate& update, const RelaxationArrays& arrays)
  : isComposite(vtkCompositeDataSet::SafeDownCast(update.input))
  , update_(update)
{
  if (isComposite)
  {
    update.leaveLaterPiecesEmpty();
  }
  images = findImages(update, arrays, isComposite);
  isShared = arePiecesOfOne(update.ranks, images, isComposite);
  if (isShared)
  {
    requireOneOrigin(update);
    if (update.hasFlatPiece() && !images.empty() && images.begin()->second.onCells())
    {
      images.clear();
    }
  }
}

void ImageSet::warnOf(const std::vector<std::vector<std::string>>& warnings) const
{
  if (isShared && update_.ranks.rank() > 0)
  {
    return;
  }
  std::vector<std::string>& shown = update_.report.warnings;
  std::size_t count = 0;
  auto image = images.begin();
  for (const std::vector<std::string>& own : warnings)
  {
    const std::string where = isComposite && !isShared ? text("Leaf ", (image++)->first, ": ") : "";
    for (const std::string& warning : own)
    {
      shown.insert(shown.end(), ++count <= mostWarnings ? 1 : 0, where + warning);
    }
  }
  if (count > mostWarnings)
  {
    shown.back() += text(" Further warnings left out: ", count - mostWarnings, ".");
  }
}

void ImageSet::warnOfAdjoiningBlocks() const
{
  std::vector<BlockBounds> blocks;
  for (const auto& [place, image] : images)
  {
    BlockBounds& block = blocks.emplace_back(BlockBounds{ {}, extentOf(image.dataset())->size });
    if (isComposite)
    {
      static_cast<vtkDataSet&>(image.dataset()).GetBounds(block.bounds.data());
    }
  }
  update_.warnOnFirstRank(warningsOfAdjoining(update_.ranks.concatenate(blocks)));
}

void ImageSet::warnOfReplacing(const std::vector<const char*>& names) const
{
  if (!images.empty())
  {
    update_.warnOfReplacing(
      names, images.begin()->second.onCells() ? vtkDataObject::CELL : vtkDataObject::POINT);
  }
}

void ImageSet::fillOutput(const PutResult& put) const
{
  std::size_t index = 0;
  filters::fillOutput(update_.input, *update_.output,
    [&](vtkDataObject& leaf, std::size_t place)
    {
      auto copy = shallowCopyOf(leaf);
      labelWithBackend(*copy, update_.report.summary);
      if (const auto image = images.find(place); image != images.end())
      {
        put(image->second, *copy, index++);
      }
      return copy;
    });
  cropToPiece(update_);
}

} // namespace halvix::filters
