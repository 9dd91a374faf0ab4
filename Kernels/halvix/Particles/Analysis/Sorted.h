// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Download.h"
#include "halvix/Particles/Steps.h"
#include "halvix/Spatial/GhostSites.h"

namespace halvix::particles
{

/// The axes along which distances count. On the others, all particles are taken to lie at 0.
using ThickAxes = std::array<bool, 3>;

inline int countOf(const ThickAxes& axes)
{
  return static_cast<int>(std::count(axes.begin(), axes.end(), true));
}

inline ThickAxes axesWithLength(const Box& box)
{
  return { sideOf(box, 0) > 0, sideOf(box, 1) > 0, sideOf(box, 2) > 0 };
}

/// The wrapped particles of all ranks, as sites in trees. All ranks make the same calls.
template <class Real>
struct Sorted
{
  /// The cloud's positions must be wrapped, and its blocks gapless.
  Sorted(
    const Cloud& cloud, const PeriodicCell& ownCell, const ThickAxes& ownThick, Index ownCount);

  PeriodicCell cell;
  ThickAxes thick;

  /// The finite particles of all ranks.
  Index count;

  spatial::SiteCloud<Real> sites;

  [[nodiscard]] const Subdomains& subdomains() const { return sites.subdomains(); }
  [[nodiscard]] spatial::Space space() const { return { cell.periods(), sites.bounds() }; }

  /// Throws BadInput for a length that the type cannot compute with, or that spans too many
  /// periods.
  [[nodiscard]] spatial::Balls<Real> ballsOf(const char* name, double radius) const;

  /// A value for each of the cloud's particles, given one of 4 or 8 bytes for each site.
  template <class T>
  [[nodiscard]] PerSubdomain<T> atParticles(PerSubdomain<T> atSites, T none) const
  {
    using Word = decltype(bitsOf(none));
    PerSubdomain<Word> words = spread(
      mapped(atSites, [](auto& own) { return std::move(own).template as<Word>(); }), bitsOf(none));
    return mapped(words, [](auto& own) { return std::move(own).template as<T>(); });
  }

private:
  template <class Word>
  [[nodiscard]] PerSubdomain<Word> spread(PerSubdomain<Word> atSites, Word none) const;
};

/// What Neighbors and Clusters keep on the devices between runs.
template <class Real>
struct Analysed
{
  ParticleDomain domain;
  Sorted<Real> sorted;

  /// Of the box or else the bounds, on the thick axes. The others have their one coordinate. The
  /// bounds leave out a few distant particles.
  Box box;

  /// The layout's one property, if it has one, in the order of SiteTree::siteOfPoint.
  PerSubdomain<double> values;
  std::vector<std::string> warnings;

  /// Why `box` may not be the volume that the user means.
  std::optional<std::string> warningOfVolume;

  /// The radius, if that decided whether the particles lie in a plane.
  std::optional<double> decisiveRadius;

  /// The side of a square or cube of the box's size. It is 0 for particles at one point.
  [[nodiscard]] double meanSide() const;
};

/// The particles with none of their properties, or with one as doubles.
inline std::pair<ParticleLayout, std::vector<ParticleSource>> withOnly(
  std::optional<int> property, ParticleLayout layout, std::vector<ParticleSource> sources)
{
  layout.properties.assign(property ? 1 : 0, { ScalarType::Float64, 1 });
  for (ParticleSource& source : sources)
  {
    source.properties =
      property ? std::vector{ source.properties[*property] } : std::vector<ArrayView>();
  }
  return { layout, sources };
}

/// Uploads, wraps and sorts the particles, unless that is kept. The layout has at most one
/// property, of one double. `radius` is 0 if it is yet to be chosen.
template <class Real>
std::shared_ptr<Analysed<Real>> analysed(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const ParticleDomain& domain, double radius);

/// Allocates `array`, and downloads the subdomains' values into it, end to end.
template <class T>
void deliver(const Subdomains& subdomains, PerSubdomain<T> values, Array& array)
{
  array = download(subdomains, std::move(values), scalarTypeOf<T>());
  subdomains.team().deliver({ &array });
}

/// Launches a kernel that has a `firstSite` on a tree's sites, in rounds that are short enough for
/// an abort. `work` estimates the tests for each site.
template <class Kernel>
void launchInRounds(Partition& partition, Index sites, Kernel kernel, double work, double progress)
{
  const auto round = static_cast<Index>(
    std::clamp(1e11 / (work + 1), 64.0 * KiB, partition.onHost() ? 1.0 * MiB : 8.0 * MiB));
  for (kernel.firstSite = 0; kernel.firstSite < sites; kernel.firstSite += round)
  {
    const Index count = std::min(round, sites - kernel.firstSite);
    launch(partition, count, kernel);
    partition.finish(Stream::Compute);
    partition.run().progress->advance(
      progress * static_cast<double>(count) / static_cast<double>(sites));
  }
}

/// Over the particles, of which there must be one, to the nearest that lies elsewhere.
template <class Real>
double medianDistanceToNearest(const Sorted<Real>& sorted);

/// For each site: its neighbours' count, and the sum of the spline over them and itself, times
/// `factor`.
struct NeighborSums
{
  PerSubdomain<Index> counts;
  PerSubdomain<std::byte> densities;

  /// Over all ranks.
  std::vector<Index> pairs;
};

template <class Real>
NeighborSums sumNeighbors(const Sorted<Real>& sorted, double radius, double factor, ScalarType type,
  int bins, double progress);

} // namespace halvix::particles
