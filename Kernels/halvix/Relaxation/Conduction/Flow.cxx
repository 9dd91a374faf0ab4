// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Conduction/Flow.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Relaxation/Steps.h"

#include <cstring>

namespace halvix::relaxation
{
namespace
{

/// Copies the tuples of a box into an array on a larger one.
void copyBoxInto(const Array& from, const Extent& box, const Array& to, const Extent& held)
{
  const Index bytes = from.bytes() / box.samples();
  forEachOnHost(box.size[1] * box.size[2],
    [&](Index row)
    {
      const Index first = row * box.size[0];
      std::memcpy(to.as<std::byte>() + held.numberOf(box.placeOf(first)) * bytes,
        from.as<std::byte>() + first * bytes, box.size[0] * bytes);
    });
}

void downloadFlow(Partition& partition, WriteFlow kernel, const Array& potential, const Array& flux)
{
  const Index round = std::clamp<Index>(potential.size / 16, lightGrain, 2 * MiB);
  const Index bytesEach = 4 * sizeOf(potential.type);
  DownloadQueue downloads(partition, 3 * round * bytesEach);
  for (; kernel.first < potential.size; kernel.first += round)
  {
    const Index count = std::min(round, potential.size - kernel.first);
    downloads.open(count * bytesEach, 2);
    kernel.potential = downloads.stage(potential.slice(kernel.first, count));
    kernel.flux = downloads.stage(flux.slice(3 * kernel.first, 3 * count));
    launch(partition, count, kernel);
    downloads.send();
  }
  downloads.finish();
}

} // namespace

Flow::Flow(
  const Job& job, const Material& material, const Metric& metric, int axis, double progress)
  : job_(job)
  , material_(material)
  , metric_(metric)
  , nodes_(*material.nodes)
  , subdomains_(nodes_.subdomains)
  , axis_(axis)
  , links_(nodes_.lattice)
{
  links_.periodic[axis] = false;
  Team& team = subdomains_.team();
  team.beginPhase("classify");
  const bool percolates = nodes_.total > 0 && findRegions();

  team.beginPhase("coarsen");
  LevelMatrix matrix = diffusionMatrix(nodes_, links_, metric, material.resistivities, false);
  const PerSubdomain<std::uint8_t> held = subdomains_.allocate<std::uint8_t>(nodes_.counts);
  solution_ = matrix.allocate<double>();
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    launch(subdomains_[local], nodes_.counts[local],
      StartFlow{ voxelsOn(local), metric.axisWeights[axis],
        subdomains_[local].address(matrix.graphs[local].rowSums), subdomains_.address(held, local),
        subdomains_.address(solution_, local) });
  }
  matrix.halo->exchange(solution_);
  if (percolates)
  {
    Hierarchy hierarchy(
      std::move(matrix), job.dimensions, subdomains_.total() > 1 || !subdomains_.ranks().alone());
    team.beginPhase("cycles");
    iterate(hierarchy, held, progress);
  }

  const auto voxels = static_cast<double>(job.whole.samples());
  const auto length = static_cast<double>(job.whole.size[axis]);
  result.axis = job.imageAxisOf(axis);
  result.effectiveConductivity =
    material.greatest * (power_ / metric.axisWeights[axis] * length * length / voxels);
  result.volumeFraction = static_cast<double>(nodes_.total) / voxels;
  result.tortuosity = percolates ? material.mean / result.effectiveConductivity : HUGE_VAL;
}

Voxels Flow::voxelsOn(int local) const
{
  Voxels voxels{ nodes_.on(local), axis_, subdomains_.address(material_.resistivities, local),
    subdomains_.address(reached_, local) };
  voxels.nodes.lattice = links_;
  return voxels;
}

bool Flow::findRegions()
{
  const Components regions = nodes_.regions(links_);
  const std::vector<FacesReached> faces =
    regions.totals([&](int local) { return FindFacesReached{ voxelsOn(local) }; });
  reached_ =
    flagsByRegion(nodes_, regions, [&](Index part) { return faces[part].low | faces[part].high; });
  return subdomains_.ranks().any(std::any_of(
    faces.begin(), faces.end(), [](const FacesReached& one) { return one.low && one.high; }));
}

/// The flux changes from one plane to the next by the sum of the residuals between them.
double Flow::rangeOfFlux(const Hierarchy& hierarchy) const
{
  std::vector<double> changes(job_.whole.size[axis_]);
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    // Neighbouring lines along the second or the third axis lie side by side in memory.
    const int second = axis_ == 1 ? 2 : 1;
    const int across = nodes_.boxOf(local).size[second] >= 16 ? second : 3 - axis_ - second;
    SumAlongLines kernel{ nodes_.on(local), across, hierarchy.residualsOn(local).values, nullptr };
    const Extent starts = kernel.starts();
    const Buffer<double> sums = subdomains_[local].allocate<double>(starts.samples());
    kernel.sums = subdomains_[local].address(sums);
    launch(subdomains_[local], sums.size(), kernel);
    const std::vector<double> lines = subdomains_[local].read(sums);
    auto line = lines.begin();
    forEachRow(starts,
      [&](Place place)
      {
        for (; place[0] < starts.end(0); ++place[0])
        {
          changes[place[axis_]] += *line++;
        }
      });
  }
  Range fluxes{ 0, 0 };
  double flux = 0;
  for (const double change : subdomains_.ranks().allReduce(changes, std::plus()))
  {
    fluxes.add(flux += change);
  }
  return fluxes.width();
}

void Flow::iterate(Hierarchy& hierarchy, const PerSubdomain<std::uint8_t>& held, double progress)
{
  const RelaxationParameters& limits = job_.parameters;
  IterationProgress iterationProgress(subdomains_.team(), limits, progress);
  AllReduce<Dissipation> total(subdomains_);
  const auto findResidual = [&](int local, const auto& rows)
  {
    if constexpr (std::is_same_v<std::decay_t<decltype(rows)>, GraphOperator>)
    {
      total.reduce(local, rows.ownNodes,
        FindFlowResidual{ rows, subdomains_.address(held, local),
          subdomains_.address(solution_, local), hierarchy.residualsOn(local) });
    }
  };
  constexpr int patience = 8;
  double correction = HUGE_VAL;
  for (int atRounding = 0;; ++result.iterations)
  {
    hierarchy.finest().forEach(findResidual);
    const double before = std::exchange(power_, total.read().power);
    const double change = std::abs(before - power_) / power_;
    atRounding += correction < 1e-14 ? 1 : 0;
    const bool mustStop = result.iterations == limits.maximumIterations || atRounding == patience;
    // The power settles in half the iterations that the balance needs.
    if (mustStop || change <= 0.1 * limits.tolerance || change < 1e-14)
    {
      result.fluxImbalance = rangeOfFlux(hierarchy) / power_;
      if (mustStop || result.fluxImbalance <= limits.tolerance)
      {
        return;
      }
    }
    iterationProgress.report({ result.iterations, std::sqrt(change), false, {} });
    correction = hierarchy.step(solution_, 1);
  }
}

void Flow::writeFields(const Tiling& tiling, const Frame& axes)
{
  Team& team = subdomains_.team();
  team.beginPhase("download");
  const Extent& held = job_.held[job_.rank];
  Frame scales;
  bool inDouble = job_.schema.fieldType == ScalarType::Float64;
  for (int axis = 0; axis < 3; ++axis)
  {
    const double scale = material_.greatest / metric_.steps[axis];
    scales.axis[axis] = axes.axis[axis] * scale;
    // The flux would leave the range of a float.
    inDouble |= job_.whole.size[axis] > 1 && scale > 0 && (scale < 1e-24 || scale > 1e36);
  }
  const ScalarType type = realType(inDouble);
  const auto liesInOnePiece = [&](const Tile& tile) { return isConsecutive(tile.own, held); };
  result.potential = { nullptr, type, held.samples() };
  result.flux = { nullptr, type, 3 * held.samples() };
  team.allocateOutput({ &result.potential, &result.flux },
    team.ranks().alone() && std::all_of(tiling.tiles.begin(), tiling.tiles.end(), liesInOnePiece));
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    const Extent& own = nodes_.boxOf(local);
    const bool isInPlace = liesInOnePiece(tiling.tiles[local]);
    const Index first = isInPlace ? held.numberOf(own.first) : 0;
    Array potential = result.potential.slice(first, own.samples());
    Array flux = result.flux.slice(3 * first, 3 * own.samples());
    if (!isInPlace)
    {
      allocateArrays({ &potential, &flux }, team.outputPages());
    }
    downloadFlow(subdomains_[local],
      { voxelsOn(local), subdomains_.address(solution_, local), scales, inDouble }, potential,
      flux);
    if (!isInPlace)
    {
      copyBoxInto(potential, own, result.potential, held);
      copyBoxInto(flux, own, result.flux, held);
    }
  }
  shareArray(job_, tiling, result.potential, sizeOf(type));
  shareArray(job_, tiling, result.flux, 3 * sizeOf(type));
  team.deliver({ &result.potential, &result.flux });
}

} // namespace halvix::relaxation
