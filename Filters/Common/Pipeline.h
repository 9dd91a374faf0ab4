// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Grids.h"

class vtkAlgorithm;
class vtkDataSet;
class vtkImageData;
class vtkInformation;

/// What a filter needs to know of the filters around it.
namespace halvix::filters
{

/// The part of its output that a filter is asked for.
struct PieceRequest
{
  HALVIX_EXPORT explicit PieceRequest(vtkInformation& outputInformation);

  /// The piece's extent, with or without ghosts. `whole` need not be the announced WHOLE_EXTENT.
  [[nodiscard]] Extent of(const Extent& whole, bool withGhosts) const;

  /// Flags the ghosts of an image that holds the piece, and tells the pipeline that it is a piece.
  void finish(vtkDataSet& image, const Extent& whole) const;
  void markAsPiece(vtkDataSet& image) const;

  int piece;
  int pieces;
  int ghostLevels;
  Bounds announced{ 0, -1, 0, -1, 0, -1 };
  Bounds extent{};
};

/// Announces an image's point scalars, and leaves any other output alone. VTK's imaging filters
/// allocate by what is announced, and not by what arrives.
void announceScalars(
  vtkInformation& outputInformation, const char* name, int type, int components = 1);

/// The number of filters connected to an output. VTK also counts those that were deleted.
int consumersOf(vtkInformation& outputInformation);

/// Forwards a data request to the filter's input, as its executive is about to do. Returns whether
/// the input's update succeeded, which the executive would not reveal to the filter.
bool updateInput(vtkAlgorithm& filter, vtkInformation& request);

} // namespace halvix::filters
