// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Inputs.h"
#include "halvix/Comm/RoomCheck.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>

namespace halvix::relaxation
{
namespace
{

/// The number of samples converted at a time, which is small enough for the L1 cache.
constexpr Index longestRun = 512;

/// The halo's depth is also the number of sweeps between exchanges. A deeper halo means fewer
/// messages, and more samples computed twice.
Index haloDepthFor(const Job& job)
{
  return job.usesMultigrid() ? 1 : jacobiHaloDepth(job.dimensions);
}

/// A rough estimate of the memory for each sample, to refuse early a problem that cannot fit.
Index bytesPerSample(const Job& job)
{
  const Schema& schema = job.schema;
  const Index inputs = schema.components + schema.sourceComponents + schema.conductivity +
    (job.isStencil() ? 2 * job.dimensions : 0);
  return inputs * job.realBytes() + 1 + (job.usesMultigrid() ? 64 : 2 * job.realBytes());
}

/// Consecutive samples of the caller's arrays.
struct Run
{
  Index first;
  Index count;

  /// Calls `use(offset, value)` for each sample of the run.
  template <class Use>
  void read(const ArrayView& array, const Use& use) const
  {
    withScalarType(array.type,
      [&](auto zero)
      {
        const auto* const values =
          static_cast<const decltype(zero)*>(array.slice(first, count).data);
        const Index stride = array.stride;
        const Index end = count;
        for (Index offset = 0; offset < end; ++offset)
        {
          use(offset, values[offset * stride]);
        }
      });
  }
};

/// Converts runs of the caller's arrays to the types and the form that Inputs stores.
template <class Real>
class Converter
{
public:
  explicit Converter(const Job& job)
    : job_(job)
    , problem_(job.problem)
  {
  }

  /// `to` has a pointer for each array, in the order in which Inputs::load adds the arrays.
  void convert(const Run& run, void* const* to)
  {
    if (job_.isStencil())
    {
      withScalarType(problem_.coefficients[0].type,
        [&](auto zero)
        {
          job_.dimensions == 3 ? divideCoefficients<decltype(zero), directions>(run, to)
                               : divideCoefficients<decltype(zero), planeDirections>(run, to);
        });
      to += job_.dimensions - 1;
    }
    for (const ArrayView& component : problem_.field)
    {
      auto* const field = static_cast<Real*>(*to++);
      run.read(component, [=](Index at, auto value) { field[at] = static_cast<Real>(value); });
    }
    for (const ArrayView& component : problem_.source)
    {
      auto* const source = static_cast<Real*>(*to++);
      run.read(component,
        [&, isStencil = job_.isStencil()](Index at, double value)
        { source[at] = static_cast<Real>(isStencil ? value * overCentre_[at] : value); });
    }
    if (job_.schema.conductivity)
    {
      invertConductivity(run, static_cast<Real*>(*to++));
    }
    if (hasFlags(job_))
    {
      mergeFlags(run, static_cast<std::uint8_t*>(*to));
    }
  }

  static bool hasFlags(const Job& job)
  {
    return job.isStencil() || job.problem.mask || job.problem.domain || job.problem.hidden.bytes;
  }

private:
  void invertConductivity(const Run& run, Real* resistivity) const
  {
    // The sum of two resistivities must not overflow.
    constexpr double least = 4 * double{ std::numeric_limits<Real>::min() };
    run.read(problem_.conductivity,
      [=](Index at, double conductivity)
      {
        const bool isValid =
          conductivity == 0 || (conductivity > least && conductivity < 1 / least);
        resistivity[at] = static_cast<Real>(isValid ? 1 / std::abs(conductivity) : NAN);
      });
  }

  /// Reads all directions in one pass, since a sample's coefficients are usually adjacent.
  template <class T, int count>
  void divideCoefficients(const Run& run, void* const* to)
  {
    const int centre = static_cast<int>(problem_.coefficients.size()) / 2;
    std::array<ArrayView, count + 1> given;
    for (int direction = 0; direction <= count; ++direction)
    {
      const int distance = direction < count ? direction / 2 + 1 : 0;
      given[direction] =
        problem_.coefficients[centre + (direction % 2 == 0 ? -distance : distance)].slice(
          run.first, run.count);
    }
    auto* const inPlane = static_cast<Real*>(to[0]);
    auto* const inDepth = static_cast<Real*>(count > planeDirections ? to[1] : nullptr);
    for (Index at = 0, end = run.count; at < end; ++at)
    {
      const auto read = [&](int direction)
      {
        return static_cast<double>(
          static_cast<const T*>(given[direction].data)[at * given[direction].stride]);
      };
      const double overCentre = overCentre_[at] = 1 / read(count);
      HALVIX_UNROLL
      for (int direction = 0; direction < count; ++direction)
      {
        (direction < planeDirections
            ? inPlane[at * planeDirections + direction]
            : inDepth[at * (count - planeDirections) + direction - planeDirections]) =
          static_cast<Real>(-read(direction) * overCentre);
      }
    }
  }

  void mergeFlags(const Run& run, std::uint8_t* flags) const
  {
    std::fill_n(flags, run.count, 0);
    if (problem_.mask)
    {
      run.read(
        problem_.mask, [=](Index at, auto value) { flags[at] |= value != 0 ? flag::masked : 0; });
    }
    if (problem_.domain)
    {
      run.read(problem_.domain,
        [=](Index at, auto value) { flags[at] |= value == 0 ? flag::excluded : 0; });
    }
    for (Index at = 0; problem_.hidden.bytes && at < run.count; ++at)
    {
      flags[at] |=
        problem_.hidden.bytes[run.first + at] & problem_.hidden.mask ? flag::excluded : 0;
    }
    const double* const overCentre = overCentre_.data();
    for (Index at = 0, end = job_.isStencil() ? run.count : 0; at < end; ++at)
    {
      const double size = std::abs(overCentre[at]);
      flags[at] |= size >= DBL_MIN && size <= DBL_MAX ? 0 : flag::badCentre;
    }
  }

  const Job& job_;
  const RelaxationProblem& problem_;
  std::array<double, longestRun> overCentre_{};
};

/// Writes elements [begin, end) of a tile's padded box: converted samples, and zeros as padding.
template <class Real>
void writeSegment(const Job& job, const Tile& tile,
  const std::vector<StagedUpload::Target>& targets, Index begin, Index end, std::vector<void*> to)
{
  Converter<Real> converter(job);
  for (Index next = begin; next < end;)
  {
    const Place place = tile.padded.placeOf(next);
    const bool isOwn = tile.own.contains(place);
    Index rowEnd = place[0] < tile.own.first[0] ? tile.own.first[0] : tile.padded.end(0);
    rowEnd = isOwn ? std::min(tile.own.end(0), place[0] + longestRun) : rowEnd;
    const Index count = std::min(rowEnd - place[0], end - next);
    if (isOwn)
    {
      converter.convert({ job.held[job.rank].numberOf(place), count }, to.data());
    }
    for (std::size_t target = 0; target < targets.size(); ++target)
    {
      const Index bytes = count * targets[target].elementBytes;
      std::memset(to[target], 0, isOwn ? 0 : bytes);
      to[target] = static_cast<std::byte*>(to[target]) + bytes;
    }
    next += count;
  }
}

} // namespace

Inputs::Inputs(Team& team, const Job& job, double progress)
  : tiling(team, job, haloDepthFor(job))
  , field(job.schema.components)
  , source(std::max(job.schema.sourceComponents, 1))
  , layout_(layoutOf(job))
  , inDouble_(job.inDouble())
{
  requireRoom(tiling.subdomains, tiling.paddedSizes(bytesPerSample(job)),
    "Raise that, use more GPUs, or set Backend to CPU.");
  inDouble_ ? load<double>(job, progress) : load<float>(job, progress);
}

Inputs::Layout Inputs::layoutOf(const Job& job)
{
  return { job.parameters.equation, job.usesMultigrid(), job.parameters.decomposition, job.periodic,
    job.repeats, job.held };
}

template <class Real>
void Inputs::load(const Job& job, double progress)
{
  std::vector<std::pair<PerSubdomain<std::byte>*, Index>> arrays;
  const auto add = [&](PerSubdomain<std::byte>& array, Index width)
  {
    array = tiling.allocate<std::byte>(width * bytesOf<Real>);
    arrays.emplace_back(&array, width * bytesOf<Real>);
  };
  if (job.isStencil())
  {
    add(planeWeights, planeDirections);
  }
  if (job.isStencil() && job.dimensions == 3)
  {
    add(depthWeights, directions - planeDirections);
  }
  for (PerSubdomain<std::byte>& component : field)
  {
    add(component, 1);
  }
  for (int component = 0; component < job.schema.sourceComponents; ++component)
  {
    add(source[component], 1);
  }
  if (job.schema.conductivity)
  {
    add(resistivity, 1);
  }
  if (Converter<Real>::hasFlags(job))
  {
    flags = tiling.allocate<std::uint8_t>();
  }

  const Subdomains& subdomains = tiling.subdomains;
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    StagedUpload upload;
    for (const auto& [array, elementBytes] : arrays)
    {
      upload.targets.push_back({ subdomains.address(*array, tile), elementBytes });
    }
    if (!flags.empty())
    {
      upload.targets.push_back({ subdomains.address(flags, tile), 1 });
    }
    upload.count = tiling.tiles[tile].padded.samples();
    upload.write = [&](Index begin, Index end, const std::vector<void*>& to)
    { writeSegment<Real>(job, tiling.tiles[tile], upload.targets, begin, end, to); };
    subdomains[tile].fill(upload, progress / subdomains.size());
  }
  // The flags need no exchange, since they are only read at a tile's own samples.
  for (const auto& [array, elementBytes] : arrays)
  {
    tiling.halo.exchange(*array, elementBytes);
  }
}

} // namespace halvix::relaxation
