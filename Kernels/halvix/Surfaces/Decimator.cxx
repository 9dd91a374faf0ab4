// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimator.h"

#include "halvix/Core/Choices.h"
#include "halvix/Mesh/Extraction.h"
#include "halvix/Surfaces/Decimation/Collapser.h"
#include "halvix/Surfaces/Decimation/Rounds.h"
#include "halvix/Surfaces/Steps.h"

#include <map>

namespace halvix
{
namespace surfaces
{
namespace
{

/// Adds up the normals of all pieces where they meet, so that no seam shows in the shading.
void joinNormals(Team& team, const std::vector<SeamPoint>& seam, Buffer<Vector>& sums)
{
  struct Share
  {
    Index representative;
    Vector sum;
  };
  Partition& partition = team[0];
  const std::shared_ptr<Vector> own = seam.empty() ? nullptr : mesh::onHost(partition, sums);
  const auto shareOf = [&](const SeamPoint& side) {
    return Share{ side.representative, own.get()[side.point] };
  };
  std::map<Index, Vector> totals;
  for (const SeamPoint& side : seam)
  {
    totals[side.representative] = {};
  }
  for (const auto& [representative, sum] : team.ranks().concatenate(mapped(seam, shareOf)))
  {
    if (const auto total = totals.find(representative); total != totals.end())
    {
      total->second = total->second + sum;
    }
  }
  for (const SeamPoint& side : seam)
  {
    own.get()[side.point] = totals[side.representative];
  }
  if (own && !partition.onHost())
  {
    partition.copyFromHost(
      Stream::Compute, partition.address(sums), own.get(), sums.size() * bytesOf<Vector>);
    partition.finish(Stream::Compute);
  }
}

std::vector<MeshOutput> extractPieces(Team& team, const DecimationInput& input,
  const Remainder& rest, const std::vector<PolyMesh>& pieces, bool alwaysNormals)
{
  Partition& partition = team[0];
  const mesh::Triples positions = input.mesh.triplesIn(rest.positions);
  const auto getsNormals = [&](const PolyMesh& piece)
  { return alwaysNormals || piece.pointNormals.size > 0; };
  Buffer<Vector> normals;
  if (team.ranks().any(std::any_of(pieces.begin(), pieces.end(), getsNormals)))
  {
    normals = mesh::sumNormals(partition, { partition.address(rest.points), nullptr, nullptr },
      rest.cells.size(), rest.corners, positions);
    joinNormals(team, input.seams, normals);
  }
  const std::vector<Index> firstPoints = mesh::firstPointsOf(pieces);
  const std::vector<Index> firstCells = mesh::firstCellsOf(pieces);
  const Buffer<Index> firsts = partition.copyOf(firstCells);
  launch(partition, firsts.size(),
    FindFirstTriangles{
      partition.address(rest.cells), rest.cells.size(), partition.address(firsts) });
  const std::vector<Index> firstTriangles = partition.read(firsts);
  return tabulated(pieces.size(),
    [&](std::size_t index)
    {
      const Index first = firstPoints[index];
      mesh::Extraction from{ input.mesh.triplesIn(rest.positions, first),
        pieces[index].pointCount() };
      from.cells[PolygonCells] = { { partition.address(rest.points) + 3 * firstTriangles[index] },
        {}, 3, firstTriangles[index + 1] - firstTriangles[index] };
      from.firstPoint = first;
      from.labels = from.pointSources = partition.address(rest.sources) + first;
      from.cellSources = partition.address(rest.cells) + firstTriangles[index];
      from.firstCell = firstCells[index];
      from.normalSums = getsNormals(pieces[index]) ? partition.address(normals) + first : nullptr;
      from.side = mesh::sideOfNormals(pieces[index]);
      MeshOutput output = mesh::extract(team, partition, from, pieces[index]);
      renewCellNormals(pieces[index], output);
      return output;
    });
}

std::vector<std::string> warningsOf(const Collectives& ranks, const DecimationInput& input,
  const Remainder& rest, const std::vector<PolyMesh>& pieces, bool hasLabels, double maximumError)
{
  std::vector<std::string> warnings = input.warnings;
  Index others = 0;
  for (const PolyMesh& piece : pieces)
  {
    others += piece.cells[VertexCells].count() + piece.cells[LineCells].count();
  }
  if (others = ranks.sum(others); others > 0)
  {
    warnings.push_back(text("The output has only triangles, so it lacks the input's ", others,
      others == 1 ? " line or vertex." : " lines and vertices."));
  }
  const bool hasSeams = ranks.any(!input.seams.empty());
  hasLabels = ranks.any(hasLabels);
  if (maximumError > 0 && rest.trianglesAfter == rest.trianglesBefore &&
    rest.target < rest.trianglesBefore)
  {
    warnings.push_back(text("No triangle was removed within the MaximumError of ", maximumError,
      ". That is a distance in the input's units. Raise it, or set it to 0 for no limit."));
  }
  if (maximumError == 0 && rest.trianglesAfter > rest.target + rest.target / 100)
  {
    warnings.push_back(text(rest.trianglesAfter, " of ", rest.trianglesBefore,
      " triangles are left, and TargetReduction asks for ", rest.target,
      ". Any further collapse would flip a triangle, or change the parts, handles or borders. "
      "Halvix Surface Parts can drop small parts first.",
      hasSeams ? " Each block, rank's piece and chart of a texture keeps its corners too." : "",
      hasLabels ? " To give up the edges at which a cell array changes, turn KeepLabels off."
                : ""));
  }
  return warnings;
}

} // namespace
} // namespace surfaces

MeshResult Decimator::run(const Execution& execution, const std::vector<PolyMesh>& pieces,
  const DecimationParameters& parameters)
{
  using namespace surfaces;
  require(parameters.targetReduction >= 0 && parameters.targetReduction <= 1, "TargetReduction",
    parameters.targetReduction, "the fraction of the triangles to remove, from 0 to 1");
  require(parameters.maximumError >= 0, "MaximumError", parameters.maximumError,
    "a distance, or 0 for no limit");
  constexpr Rates rates{ 2500e-9, 3e-9, 40, 12e-3 };
  MeshResult result;
  runOnMesh(executor(), execution, pieces, rates, 1, result,
    [&](Team& team)
    {
      const auto input = team.reuseOrBuild<DecimationInput>([&](const DecimationInput& kept)
        { return kept.stitchesBorders == parameters.stitchBorders; },
        [&] { return std::make_shared<DecimationInput>(team, pieces, parameters); });
      team.beginPhase("collapse");
      const Buffer<Slot> labels =
        team[0].copyOf(parameters.keepLabels ? labelsOf(pieces) : std::vector<Slot>());
      const Remainder rest = collapseEdges(team, *input, labels, parameters);

      team.beginPhase("extract");
      result.pieces = extractPieces(team, *input, rest, pieces, parameters.normals);
      return warningsOf(
        team.ranks(), *input, rest, pieces, labels.size() > 0, parameters.maximumError);
    });
  return result;
}

} // namespace halvix
