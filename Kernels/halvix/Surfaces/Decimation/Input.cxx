// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Collapser.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace halvix::surfaces
{

DecimationInput::DecimationInput(
  Team& team, const std::vector<PolyMesh>& pieces, const MeshParameters& parameters)
  : WeldedPieces(team, team[0], pieces, parameters, true)
  , stitchesBorders(parameters.stitchBorders)
{
  mesh.disconnect();
  const std::vector<Index> firsts = mesh::firstPointsOf(pieces);
  const auto textures =
    mapped(pieces, [](const PolyMesh& piece) { return HostView(piece.textureCoordinates); });
  const auto textureAt = [&](Local point)
  {
    const int piece = rangeOf(firsts, point);
    const Index width = textures[piece].size / pieces[piece].pointCount();
    std::uint64_t hash = 0;
    for (Index at = 0; at < width; ++at)
    {
      // Rounding makes no seam.
      const double value = textures[piece].at((point - firsts[piece]) * width + at);
      hash = mixBits(hash + bitsOf(std::round(value * 0x1p18) + 0));
    }
    return hash;
  };

  // Stitched points become one, unless their texture coordinates differ.
  std::map<std::pair<Local, std::uint64_t>, Local> charts;
  std::unordered_map<Local, Local> exceptions;
  std::unordered_set<Local> split;
  for (const mesh::Weld& weld : welds)
  {
    if (const std::uint64_t own = textureAt(weld.point); own != textureAt(weld.firstInPiece))
    {
      exceptions[weld.point] =
        charts.try_emplace({ weld.firstInPiece, own }, weld.point).first->second;
      split.insert(weld.firstInPiece);
    }
  }
  const auto replacementOf = [&](const mesh::Weld& weld)
  {
    const auto found = exceptions.find(weld.point);
    return found == exceptions.end() ? weld.firstInPiece : found->second;
  };
  replacePoints(replacementOf);
  for (const mesh::Weld& weld : welds)
  {
    if (replacementOf(weld) == weld.point && (weld.isOnSeam || split.count(weld.firstInPiece) > 0))
    {
      seams.push_back({ weld.point, weld.representative });
    }
  }
  std::sort(seams.begin(), seams.end(),
    [](const SeamPoint& one, const SeamPoint& other) { return one.point < other.point; });
  hasPatches = team.ranks().any(pieces.size() > 1 || !split.empty());
}

} // namespace halvix::surfaces
