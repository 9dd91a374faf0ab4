// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/MeshFields.h"

#include "halvix/Contour/GridBlocks.h"
#include "halvix/Contour/MeshContour.h"
#include "halvix/Core/Progress.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

class vtkIncrementalPointLocator;

/// The steps of vtkHalvixContour's update. Each block goes to Halvix's kernels or to VTK's filter.
namespace halvix::filters
{

/// The filter's properties.
struct ContourSettings
{
  ContourParameters parameters;
  int component = 0;
  std::optional<double> missingValue;
  bool interpolateAttributes = true;

  /// The layers of the input's ghost cells that give ghost cells of the output.
  int ghostLayers = 0;

  /// For VTK's filter only.
  bool generateTriangles = true;
  vtkIncrementalPointLocator* locator = nullptr;
  bool fastMode = false;
  bool decomposeTreeCells = false;
  bool implicitTreeValues = false;
};

/// The surface of each of the input's leaves, or null.
using Surfaces = std::vector<vtkSmartPointer<vtkPolyData>>;

/// Finds the no-data marker in the blocks to contour. The result is cached between updates.
class MarkerFinder
{
public:
  /// Sets each Block::marker. Warns if the user's MissingValue matches no sample, or if the data
  /// seems to contain a marker that the user did not give. All ranks must call this.
  void find(vtkHalvixUpdate& update, std::vector<Block>& blocks, const ContourSettings& settings,
    std::set<std::string>& warnings);

private:
  InputVersion searched_;
  std::vector<std::optional<double>> markers_;
  bool matchesAny_ = false;
  std::optional<double> likely_;
};

/// The range of the chosen component without its no-data samples. Returns nothing if there are no
/// such samples, or no others. All ranks must call this.
std::optional<std::array<double, 2>> rangeWithoutNoData(vtkDataObject* input,
  const ArrayChoice& choice, const ContourSettings& settings, bool hasInfinity,
  const Collectives& ranks);

/// Whether the block is an image, a rectilinear grid or a curvilinear grid with two or three
/// dimensions.
bool isContouredAsGrid(const Block& block);

/// Contours such blocks, and keeps its views of them between updates.
class GridContour
{
public:
  /// Returns the number of global ids that this rank's grids may take. All ranks must call this.
  /// Throws BadInput.
  Index run(vtkHalvixUpdate& update, const std::vector<Block>& blocks, ContourSettings settings,
    Surfaces& surfaces, std::set<std::string>& warnings);

  void release();

private:
  struct Input
  {
    std::vector<GridBlock> blocks;

    /// What the kernels get: the blocks' own grids, or the joined ones with their warnings.
    JoinedBlocks contoured;
    Held held;
  };

  void read(
    vtkHalvixUpdate& update, const std::vector<Block>& blocks, const ContourSettings& settings);

  /// The warnings about blocks that are joined, or should be. They are the same on all ranks.
  std::vector<std::string> warningsOfBlocks(
    vtkHalvixUpdate& update, const std::vector<Block>& blocks, const ContourParameters& parameters);

  Contour kernels_;
  Input input_;
  InputVersion read_;
  std::uint64_t timesJoined_ = 0;
  InputVersion searched_;
  std::optional<std::vector<Seam>> seams_;
};

/// Contours the unstructured grids and the polygonal data that `input` has read.
class UnstructuredContour
{
public:
  /// All ranks must call this. Throws BadInput.
  void run(vtkHalvixUpdate& update, ContourSettings settings, Index firstGlobalId,
    Surfaces& surfaces, std::set<std::string>& warnings);

  void release();

  MeshFields input;

private:
  MeshContour kernels_;
};

/// The layers of ghost cells that the output gets for what a later filter has asked of it.
int ghostLayersFor(vtkInformation& outputInformation);

/// Lets that many layers of the block's ghost cells give a surface. `isPiece` says that the whole
/// grid will tell which of the faces get caps.
void includeGhostLayers(GridBlock& block, int layers, bool isPiece, Held& held);

/// Flags the cells that come from ghost cells of the block, and the points that only those use. If
/// the block has any, the surface must have its `cellSources`.
void flagGhosts(const Surface& surface, const Block& block, vtkPolyData& output);

/// Turns on `vertexSources` and `cellSources` if the block has other arrays to carry to the output.
/// Throws BadInput if an array has too few tuples.
void requestSources(const Block& block, ContourParameters& parameters);

/// Wraps each block's surface without copying it, and carries the block's other arrays over.
/// `firstIds` are added to the surfaces' global ids.
void convertSurfaces(vtkHalvixUpdate& update, const std::vector<Block>& blocks,
  const std::vector<Surface>& made, const ContourSettings& settings,
  const std::vector<Index>& firstIds, bool hasGhosts, Surfaces& surfaces);

/// Contours the other blocks with VTK's own filters, and warns of the options that those ignore.
/// Returns the summary for the report. Throws BadInput for a dataset that VTK cannot contour.
std::string contourWithVtk(vtkHalvixUpdate& update, const std::vector<Block>& blocks,
  const ContourSettings& settings, Surfaces& surfaces, std::set<std::string>& warnings);

} // namespace halvix::filters
