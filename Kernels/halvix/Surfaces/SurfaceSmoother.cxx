// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/SurfaceSmoother.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Core/Choices.h"
#include "halvix/Device/DownloadQueue.h"
#include "halvix/Mesh/Extraction.h"
#include "halvix/Mesh/WindowedSinc.h"
#include "halvix/Surfaces/SmoothingKernels.h"
#include "halvix/Surfaces/Steps.h"

namespace halvix
{
namespace surfaces
{
namespace
{

struct Stencils
{
  std::shared_ptr<mesh::SplitMesh> mesh;
  bool smoothBorders;
  std::vector<mesh::Lists> lists;
  bool movesAny = false;

  Stencils(std::shared_ptr<mesh::SplitMesh> split, bool borders)
    : mesh(std::move(split))
    , smoothBorders(borders)
  {
    for (int local = 0; local < mesh->size(); ++local)
    {
      const mesh::Submesh& sub = (*mesh)[local];
      Partition& partition = *sub.partition;
      mesh::Lists& own = lists.emplace_back();
      own.starts = partition.allocateZeros<Local>(sub.own.count + 1);
      ListStencils kernel{ sub.positionView(), sub.edgeView(), sub.own.first, smoothBorders,
        partition.address(own.starts), {} };
      launch(partition, sub.own.count, kernel);
      exclusiveSum(partition, own.starts);
      own.items = partition.allocate<Local>(partition.readLast(own.starts));
      kernel.stencils = own.viewOn(partition);
      launch(partition, own.items ? sub.own.count : 0, kernel);
      movesAny = movesAny || own.items;
    }
    movesAny = mesh->subdomains().ranks().any(movesAny);
  }
};

/// Returns the new positions of all points of each subdomain.
template <class Real>
PerSubdomain<std::byte> smooth(const Stencils& stencils, const std::vector<double>& coefficients)
{
  mesh::SplitMesh& mesh = *stencils.mesh;
  const Subdomains& subdomains = mesh.subdomains();
  const auto sizes = tabulated(mesh.size(), [&](int local) { return mesh[local].pointCount; });
  const auto pulls = subdomains.allocate<Triple<Real>>(sizes);
  auto newer = subdomains.allocateZeros<Triple<Real>>(sizes);
  auto older = subdomains.allocateZeros<Triple<Real>>(sizes);
  const auto launchOnAll = [&](const auto& kernelOf)
  {
    for (int local = 0; local < mesh.size(); ++local)
    {
      const mesh::Submesh& sub = mesh[local];
      const Recurrence<Real> terms{ stencils.lists[local].viewOn(*sub.partition), sub.own.first,
        subdomains.address(pulls, local), subdomains.address(newer, local),
        subdomains.address(older, local) };
      launch(*sub.partition, sub.own.count,
        kernelOf(terms, static_cast<const Triple<Real>*>(sub.positionView().data)));
    }
  };
  launchOnAll(
    [](const auto& terms, auto* positions) {
      return FindPulls<Real>{ terms, positions };
    });
  for (auto term = coefficients.size(); term-- > 0;)
  {
    launchOnAll(
      [&](const auto& terms, auto* positions)
      {
        return Step<Real>{ terms, static_cast<Real>(coefficients[term]),
          term == 0 ? positions : nullptr };
      });
    std::swap(newer, older);
    mesh.exchange(newer);
    subdomains.team().progress().advance(0.6 / static_cast<double>(coefficients.size()));
  }
  return mapped(newer, [](auto& moved) { return std::move(moved).template as<std::byte>(); });
}

/// Sends each own point's triple to one array of its piece's output, unless that is empty. `sides`
/// has each piece's GatherTriples::side.
void send(const mesh::Submesh& sub, const mesh::Triples& values, const std::vector<Index>& firsts,
  const std::vector<MeshOutput>& outputs, Array MeshOutput::*member,
  const std::vector<double>& sides, DownloadQueue& downloads)
{
  const Local* const representatives = sub.partition->address(sub.representatives);
  downloads.open(sub.own.count * 3 * sizeOf(sub.real), static_cast<Index>(outputs.size()) + 1);
  Batch batch;
  for (std::size_t piece = 0; piece < outputs.size(); ++piece)
  {
    const Array& array = outputs[piece].*member;
    const Index begin = std::max(firsts[piece], sub.firstInRank);
    const Index count = std::min(firsts[piece + 1], sub.firstInRank + sub.own.count) - begin;
    if (count > 0 && array.size > 0)
    {
      const Index first = begin - sub.firstInRank;
      batch.add(count,
        mesh::GatherTriples{ values, representatives ? representatives + first : nullptr,
          sub.own.first + first,
          { downloads.stage(array.slice(3 * (begin - firsts[piece]), 3 * count)),
            array.type == ScalarType::Float64 },
          sides[piece] });
    }
  }
  batch.launch(*sub.partition);
  downloads.send();
}

void download(mesh::SplitMesh& mesh, const PerSubdomain<std::byte>& moved,
  const std::vector<PolyMesh>& pieces, bool alwaysNormals, std::vector<MeshOutput>& outputs)
{
  Team& team = mesh.subdomains().team();
  std::vector<Array*> arrays;
  bool hasNormals = false;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const ArrayView& points = pieces[index].points;
    outputs[index].points = { nullptr, floatingTypeFor(points.type), points.size };
    // Lines keep the normals that they have.
    const auto& cells = pieces[index].cells;
    const bool hasArea = cells[PolygonCells].count() + cells[StripCells].count() > 0;
    outputs[index].pointNormals.size = alwaysNormals ? points.size
      : hasArea                                      ? pieces[index].pointNormals.size
                                                     : 0;
    hasNormals = hasNormals || outputs[index].pointNormals.size > 0;
    arrays.insert(arrays.end(), { &outputs[index].points, &outputs[index].pointNormals });
  }
  team.allocateOutput(arrays);
  const std::vector<Index> firsts = mesh::firstPointsOf(pieces);
  std::deque<DownloadQueue> downloads;
  for (int local = 0; local < mesh.size(); ++local)
  {
    send(mesh[local], mesh[local].triplesIn(moved[local]), firsts, outputs, &MeshOutput::points,
      std::vector<double>(pieces.size()),
      downloads.emplace_back(*mesh[local].partition, std::numeric_limits<Index>::max()));
  }
  if (team.ranks().any(hasNormals))
  {
    const PerSubdomain<Vector> sums = tabulated(mesh.size(),
      [&](int local)
      {
        const mesh::Submesh& sub = mesh[local];
        return mesh::sumNormals(
          *sub.partition, sub.faceView(), sub.faceCount, sub.corners, sub.triplesIn(moved[local]));
      });
    mesh.exchange(sums);
    const std::vector<double> sides = mapped(pieces, mesh::sideOfNormals);
    for (int local = 0; local < mesh.size(); ++local)
    {
      send(mesh[local], { mesh.subdomains().address(sums, local), true }, firsts, outputs,
        &MeshOutput::pointNormals, sides, downloads[local]);
    }
  }
  std::for_each(downloads.begin(), downloads.end(), std::mem_fn(&DownloadQueue::finish));
}

CompareAreas comparisonOn(const mesh::Submesh& sub, const Buffer<std::byte>& moved)
{
  return { sub.faceView(), sub.own, sub.positionView(), sub.triplesIn(moved) };
}

/// The number of parts most of whose faces have shrunk, and that of all parts.
std::pair<Index, Index> countCollapsedParts(
  mesh::SplitMesh& mesh, const PerSubdomain<std::byte>& moved)
{
  const Components components = componentsOf(mesh);
  std::vector<CountShrunkFaces::Totals> totals(components.partCount());
  components.sumInto(
    totals.data(),
    [&](int local) { return CountShrunkFaces{ comparisonOn(mesh[local], moved[local]) }; },
    labelFaces(mesh, components));
  Index collapsed = 0;
  Index all = 0;
  for (Index part = 0; part < components.partCount(); ++part)
  {
    collapsed += components.isFirst(part) && 2 * totals[part].shrunk > totals[part].faces;
    all += components.isFirst(part);
  }
  const Collectives ranks = mesh.subdomains().ranks();
  return { ranks.sum(collapsed), ranks.sum(all) };
}

std::vector<std::string> review(const Stencils& stencils, const PerSubdomain<std::byte>& moved)
{
  mesh::SplitMesh& mesh = *stencils.mesh;
  AllReduce<CompareAreas::Value> areas(mesh.subdomains());
  Index faces = 0;
  for (int local = 0; local < mesh.size(); ++local)
  {
    areas.reduce(local, mesh[local].faceCount, comparisonOn(mesh[local], moved[local]));
    faces += mesh[local].faceCount;
  }
  std::vector<std::string> warnings = mesh.warnings;
  if (const auto [before, after, shrunk] = areas.read(); after < before / 2)
  {
    warnings.push_back(text("Smoothing took ", std::lround(100 * (1 - after / before)),
      "% of the area, since most shapes are only a few edges wide. Raise PassBand, or subdivide "
      "the surface first."));
  }
  else if (const auto [collapsed, all] =
             shrunk > 0 ? countCollapsedParts(mesh, moved) : std::pair<Index, Index>();
           collapsed > 0)
  {
    warnings.push_back(text(collapsed, " of ", all,
      " parts collapsed, being only a few edges wide. "
      "To drop them first, use Halvix Surface Parts. To keep their size, raise PassBand."));
  }
  if (mesh.subdomains().ranks().any(faces > 0) && !stencils.movesAny)
  {
    warnings.push_back(text("No point has moved. The points of vertex cells never do, nor those ",
      stencils.smoothBorders ? "at which a line or a border turns sharply."
                             : "of lines and borders unless SmoothBorders is on.",
      " For points without a mesh, use Halvix Point Smoother."));
  }
  return warnings;
}

} // namespace
} // namespace surfaces

MeshResult SurfaceSmoother::run(const Execution& execution, const std::vector<PolyMesh>& pieces,
  const SurfaceSmoothingParameters& parameters)
{
  using namespace surfaces;
  require(parameters.iterations >= 0 && parameters.iterations <= 10'000, "Iterations",
    parameters.iterations, "0 to 10000");
  require(parameters.passBand >= 0 && parameters.passBand <= 2, "PassBand", parameters.passBand,
    "0 to 2");
  const Rates rates{ (60 + 3 * parameters.iterations) * 1e-9,
    (0.35 + 0.004 * parameters.iterations) * 1e-9, 50 };
  MeshResult result;
  runOnMesh(executor(), execution, pieces, rates, mesh::mostPoints, result,
    [&](Team& team)
    {
      const auto mesh = team.reuseOrBuild<mesh::SplitMesh>([&](const mesh::SplitMesh& kept)
        { return kept.stitchesBorders() == parameters.stitchBorders; },
        [&] { return std::make_shared<mesh::SplitMesh>(team, pieces, parameters); });
      team.beginPhase("smooth");
      const Stencils stencils(mesh, parameters.smoothBorders);
      const std::vector<double> coefficients =
        mesh::windowedSinc(parameters.iterations, parameters.passBand);
      const PerSubdomain<std::byte> moved = withReal(
        (*mesh)[0].real, [&](auto zero) { return smooth<decltype(zero)>(stencils, coefficients); });
      std::vector<std::string> warnings = review(stencils, moved);

      team.beginPhase("download");
      download(*mesh, moved, pieces, parameters.normals, result.pieces);
      for (std::size_t index = 0; index < pieces.size(); ++index)
      {
        renewCellNormals(pieces[index], result.pieces[index]);
      }
      passOnUnchanged(*mesh, pieces, result);
      return warnings;
    });
  return result;
}

} // namespace halvix
