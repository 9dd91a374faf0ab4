// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/System.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Relaxation/Faces.h"

#include <functional>

namespace halvix::relaxation
{
namespace
{

using Traits = PerSubdomain<std::uint8_t>;

// Multigrid's coarse weights are floats.
constexpr double largestContrast = 1e30;

// A source counts as balanced if its sum is at most this fraction of its absolute values' sum.
constexpr double largestImbalance = 1e-5;

Samples samplesOf(const Job& job, const Inputs& inputs, int component, int tile)
{
  return { inputs.tiling.tiles[tile], job.whole, inputs.reals(inputs.field[component], tile),
    inputs.reals(inputs.sourceOf(component), tile), inputs.reals(inputs.resistivity, tile),
    inputs.tiling.subdomains.address(inputs.flags, tile),
    markerAsStored(job.parameters.missingValue.value_or(NAN), job.schema.fieldType) };
}

/// Fetches a value of the caller's array from a rank that holds the sample. All ranks call this.
double valueAt(const Job& job, const Collectives& ranks, const ArrayView& array, Index sample)
{
  const Place place = job.whole.placeOf(sample);
  std::vector<double> values;
  if (job.held[job.rank].contains(place))
  {
    values.push_back(HostView(array.slice(job.held[job.rank].numberOf(place), 1)).at(0));
  }
  return ranks.concatenate(values).front();
}

double meanOfKnown(const Survey& survey)
{
  // Rounding must not disturb a constant field.
  return survey.known == 0 ? 0
                           : std::clamp(survey.knownSum.value() / static_cast<double>(survey.known),
                               survey.values.low, survey.values.high);
}

PrescribedData findTraits(
  const System& system, RelaxationParameters::Fixed fixed, const Traits& traits)
{
  std::array<bool, 3> hasBorder{};
  for (int axis = 0; axis < 3; ++axis)
  {
    hasBorder[axis] = system.job.whole.size[axis] > 1 && !system.job.periodic[axis];
  }
  Tiling& tiling = system.tiling;
  AllReduce<PrescribedData> total(tiling.subdomains);
  for (int tile = 0; tile < tiling.subdomains.size(); ++tile)
  {
    total.reduce(tile, tiling.tiles[tile].own.samples(),
      FindTraits{ samplesOf(system.job, system.inputs, system.component, tile), fixed, hasBorder,
        tiling.subdomains.address(traits, tile) });
  }
  tiling.halo.exchange(traits);
  return total.read();
}

/// Finds the regions of the samples with `traits & mask == wanted`, and removes those from the
/// domain for which `isExcluded(stats)` holds.
template <class IsExcluded>
Regions siftRegions(const System& system, const Traits& traits, std::uint8_t mask,
  std::uint8_t wanted, const IsExcluded& isExcluded)
{
  Tiling& tiling = system.tiling;
  const Subdomains& subdomains = tiling.subdomains;
  const auto traitsOn = [&](int tile) { return subdomains.address(traits, tile); };
  const auto unite = [&](int tile, const UnionFind& sets)
  {
    const Forest forest{ sets, tiling.tiles[tile], traitsOn(tile), mask, wanted };
    launch(subdomains[tile], traits[tile].size(), InitForest{ forest });
    launch(subdomains[tile], traits[tile].size(), UniteNeighbours{ forest });
  };
  Regions regions{ { tiling.halo, tiling.paddedSizes(), unite }, {} };
  regions.stats = regions.totals(
    [&](int tile)
    {
      return CountRegionStats{ samplesOf(system.job, system.inputs, system.component, tile),
        traitsOn(tile), system.job.periodic };
    });
  const auto excluded =
    regions.tabulate([&](Index part) -> std::uint8_t { return isExcluded(regions.stats[part]); });
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    launch(subdomains[tile], traits[tile].size(),
      ExcludeRegions{ regions.labelsOn(tile), subdomains.address(excluded, tile), traitsOn(tile) });
  }
  return regions;
}

PerSubdomain<std::uint8_t> findStates(const System& system, const Traits& traits)
{
  const Job& job = system.job;
  const Inputs& inputs = system.inputs;
  const Subdomains& subdomains = system.tiling.subdomains;
  PerSubdomain<std::uint8_t> states = system.tiling.allocate<std::uint8_t>();
  AllReduce<Faults> total(subdomains);
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    total.reduce(tile, states[tile].size(),
      FindStates{ samplesOf(job, inputs, system.component, tile),
        inputs.reals(inputs.planeWeights, tile), inputs.reals(inputs.depthWeights, tile),
        subdomains.address(traits, tile), subdomains.address(states, tile) });
  }
  const Faults faults = total.read();
  constexpr const char* remedy = ". Correct it, fix the sample, or leave it out of Domain.";
  if (faults.centre != noSample)
  {
    const std::vector<ArrayView>& all = job.problem.coefficients;
    const double value = valueAt(
      job, subdomains.ranks(), all.empty() ? ArrayView{} : all[all.size() / 2], faults.centre);
    throw BadInput(text("The centre of Coefficients is ", value == 0 ? "zero" : text(value), " at ",
      job.nameOf(faults.centre), remedy));
  }
  if (faults.coefficient != noSample)
  {
    throw BadInput(text(
      "Coefficients has a value that is not finite at ", job.nameOf(faults.coefficient), remedy));
  }
  if (faults.source != noSample)
  {
    throw BadInput(text("Source", job.ofComponent(system.component),
      " is not finite, or too large for Field's type, at ", job.nameOf(faults.source), remedy));
  }
  return states;
}

/// For each part, the sums over its region, or 0 if that is not floating. The numbers are
/// multiplied by `scaleOf(part)`, so that a huge one in one region costs the others no digits.
template <class ScaleOf>
std::vector<Sums> sumsOf(const Tiling& tiling, const Regions& regions,
  const std::function<Reals(int tile)>& numbersOn, const ScaleOf& scaleOf)
{
  const auto scales =
    regions.tabulate([&](Index part) { return regions.stats[part].floats() ? scaleOf(part) : 0; });
  return regions.totals(
    [&](int tile)
    {
      return SumValues{ tiling.tiles[tile], numbersOn(tile),
        tiling.subdomains.address(scales, tile) };
    });
}

template <class ScaleOf>
std::vector<double> meansOf(const Tiling& tiling, const Regions& regions,
  const PerSubdomain<double>& values, const ScaleOf& scaleOf)
{
  const auto valuesOn = [&](int tile) {
    return Reals{ tiling.subdomains.address(values, tile), true };
  };
  const std::vector<Sums> sums = sumsOf(tiling, regions, valuesOn, scaleOf);
  std::vector<double> means(sums.size());
  for (std::size_t part = 0; part < sums.size(); ++part)
  {
    means[part] =
      sums[part].numbers.value() / static_cast<double>(regions.stats[part].samples) / scaleOf(part);
  }
  return means;
}

/// The earliest floating region whose source does not sum to zero, if `region` has any samples.
struct Imbalance
{
  RegionStats region;
  double sum = 0;

  void merge(const Imbalance& other)
  {
    *this = other.region.earliness > region.earliness ? other : *this;
  }
};

/// Throws BadInput unless the source of every floating region is balanced.
std::vector<double> meanSourcesOf(const System& system, const Regions& regions)
{
  const auto scaleOf = [&](Index part)
  { return scaleFor(doubleOf(regions.stats[part].largestSource)); };
  const std::vector<Sums> sums = sumsOf(
    system.tiling, regions, [&](int tile) { return system.sourceOn(tile); }, scaleOf);
  std::vector<double> means(sums.size());
  Imbalance earliest;
  for (std::size_t part = 0; part < sums.size(); ++part)
  {
    const double sum = sums[part].numbers.value() / scaleOf(part);
    if (std::abs(sums[part].numbers.value()) > largestImbalance * sums[part].sizes.value())
    {
      earliest.merge({ regions.stats[part], sum });
    }
    means[part] = sum / static_cast<double>(regions.stats[part].samples);
  }
  const auto [region, sum] = system.tiling.subdomains.ranks().allReduce(earliest);
  if (region.samples > 0)
  {
    throw BadInput(text("Source", system.job.ofComponent(system.component), " sums to ", sum,
      " over the region of ", region.samples, region.samples == 1 ? " sample" : " samples",
      " that holds ", system.job.nameOf(region.last),
      ". With no fixed sample there, only a sum of zero has a steady state. Fix a sample, or "
      "subtract the source's mean."));
  }
  return means;
}

} // namespace

double contrastOf(const Job& job, const Survey& survey)
{
  return survey.resistivities.high / survey.resistivities.low /
    *std::min_element(job.axisWeights.begin(), job.axisWeights.end());
}

Survey surveyOf(const Job& job, const Inputs& inputs, int component)
{
  const Subdomains& subdomains = inputs.tiling.subdomains;
  AllReduce<Survey> total(subdomains);
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    total.reduce(tile, inputs.tiling.tiles[tile].own.samples(),
      SurveySamples{ samplesOf(job, inputs, component, tile) });
  }
  const Survey survey = total.read();
  if (survey.badConductivity != noSample)
  {
    const double value =
      valueAt(job, subdomains.ranks(), job.problem.conductivity, survey.badConductivity);
    throw BadInput(text("Conductivity is ", value, " at ", job.nameOf(survey.badConductivity),
      value > 0 && std::isfinite(value)
        ? ", too near the end of the range of Field's type. Rescale it."
        : ". It must be finite and not negative: correct it, or leave the sample out of Domain."));
  }
  if (survey.infiniteValue != noSample)
  {
    throw BadInput(text("Field is infinite at ", job.nameOf(survey.infiniteValue),
      job.ofComponent(component), ". Make it NaN to have it filled, or leave it out of Domain."));
  }
  const double contrast = contrastOf(job, survey);
  if (contrast > largestContrast)
  {
    throw BadInput(text("Conductivity over the spacing squared varies by a factor of ", contrast,
      ", and the limit is ", largestContrast, ". Give insulators a conductivity of 0."));
  }
  return survey;
}

System::System(const Job& ownJob, Inputs& ownInputs, int ownComponent, const Survey& ownSurvey,
  RelaxationParameters::Fixed fixed)
  : job(ownJob)
  , inputs(ownInputs)
  , tiling(ownInputs.tiling)
  , component(ownComponent)
  , survey(ownSurvey)
{
  const Traits traits = tiling.subdomains.allocateZeros<std::uint8_t>(tiling.paddedSizes());
  prescribed = findTraits(*this, fixed, traits);
  if (job.parameters.keepOpenGaps && survey.missing > 0)
  {
    siftRegions(
      *this, traits, trait::missing, trait::missing, std::mem_fn(&RegionStats::touchesBorder));
  }
  // If the domain is the whole box and has a fixed sample, every free region touches a fixed
  // sample. An excluded open gap (a missing region at the border) never touches another gap, but it
  // may cut off known samples that are free.
  const bool allAnchored = survey.known + survey.missing == job.whole.samples() &&
    !prescribed.values.empty() &&
    (!job.parameters.keepOpenGaps || fixed == RelaxationParameters::Fixed::Known);
  if (!allAnchored && (job.usesMultigrid() || survey.missing > 0))
  {
    freeRegions_ = siftRegions(*this, traits, trait::inside | trait::fixed, trait::inside,
      std::mem_fn(&RegionStats::isStranded));
    bool anyFloats = false;
    for (std::size_t part = 0; part < freeRegions_->stats.size(); ++part)
    {
      const RegionStats& region = freeRegions_->stats[part];
      stranded += freeRegions_->isFirst(part) && region.isStranded() ? region.samples : 0;
      anyFloats = anyFloats || region.floats();
    }
    stranded = tiling.subdomains.ranks().sum(stranded);
    if (!job.usesMultigrid() || !tiling.subdomains.ranks().any(anyFloats))
    {
      freeRegions_.reset();
    }
  }
  states = findStates(*this, traits);
  if (job.storesConductances())
  {
    storeConductances();
  }
}

void System::storeConductances()
{
  const Subdomains& subdomains = tiling.subdomains;
  const Metric metric(job, subdomains);
  faces = tiling.allocate<std::byte>(job.dimensions * job.realBytes());
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    launch(subdomains[tile], states[tile].size(),
      WriteConductances{ { tiling.tiles[tile], job.whole, metric.on(tile) },
        subdomains.address(states, tile), inputs.reals(inputs.resistivity, tile),
        leastResistivity(), subdomains.address(faces, tile), job.inDouble(), job.usesMultigrid() });
  }
}

template <class Real>
PerSubdomain<Real> System::firstGuess(std::optional<double> constant) const
{
  PerSubdomain<Real> values = tiling.allocate<Real>();
  for (int tile = 0; tile < tiling.subdomains.size(); ++tile)
  {
    launch(tiling.subdomains[tile], values[tile].size(),
      WriteFirstGuess<Real>{ inputs.reals(inputs.field[component], tile),
        tiling.subdomains.address(states, tile), constant ? state::free : state::filled,
        constant.value_or(meanOfKnown(survey)), tiling.subdomains.address(values, tile) });
  }
  return values;
}

template PerSubdomain<float> System::firstGuess(std::optional<double>) const;
template PerSubdomain<double> System::firstGuess(std::optional<double>) const;

Reals System::sourceOn(int tile) const
{
  return balancedSource_.empty() ? inputs.reals(inputs.sourceOf(component), tile)
                                 : Reals{ tiling.subdomains.address(balancedSource_, tile), true };
}

double System::unitFor(double magnitude) const
{
  return scaleFor(
    std::max(magnitude, prescribed.sources.magnitude() * job.stepSquared * leastResistivity()));
}

PerSubdomain<double> System::pinnedGuess()
{
  const bool hasSource = prescribed.sources.magnitude() > 0;
  const bool isConstant =
    !hasSource && !prescribed.values.empty() && prescribed.values.width() == 0;
  const auto constant = isConstant ? std::optional(prescribed.values.low) : std::nullopt;
  if (!freeRegions_)
  {
    return firstGuess<double>(constant);
  }
  const std::vector<RegionStats>& stats = freeRegions_->stats;
  PerSubdomain<double> values = firstGuess<double>();
  const auto scaleOf = [&, filling = std::abs(meanOfKnown(survey))](Index part)
  {
    return scaleFor(
      std::max(doubleOf(stats[part].largestValue), stats[part].missing > 0 ? filling : 0));
  };
  means_ = meansOf(tiling, *freeRegions_, values, scaleOf);
  if (constant)
  {
    values = firstGuess<double>(constant);
  }
  const std::vector<double> sources =
    hasSource ? meanSourcesOf(*this, *freeRegions_) : std::vector<double>(stats.size());
  const auto tables = freeRegions_->tabulate(
    [&](Index part)
    {
      return FloatingRegion{ stats[part].floats() ? stats[part].last : noSample, means_[part],
        sources[part] };
    });
  PerSubdomain<double> balanced = hasSource ? tiling.allocate<double>() : PerSubdomain<double>();
  const Subdomains& subdomains = tiling.subdomains;
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    launch(subdomains[tile], values[tile].size(),
      PinRegions{ tiling.tiles[tile], job.whole, freeRegions_->labelsOn(tile),
        subdomains.address(tables, tile), sourceOn(tile), subdomains.address(balanced, tile),
        subdomains.address(states, tile), subdomains.address(values, tile) });
  }
  balancedSource_ = std::move(balanced);
  return values;
}

void System::restoreMeans(const PerSubdomain<double>& values, double magnitude) const
{
  // Without a source, a floating region's constant first guess is already its solution.
  if (!freeRegions_ || prescribed.sources.magnitude() == 0)
  {
    return;
  }
  const std::vector<double> solved = meansOf(tiling, *freeRegions_, values,
    [&](Index part) { return scaleFor(std::max(magnitude, std::abs(means_[part]))); });
  const auto shifts =
    freeRegions_->tabulate([&](Index part) { return means_[part] - solved[part]; });
  const Subdomains& subdomains = tiling.subdomains;
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    launch(subdomains[tile], values[tile].size(),
      AddByGroup{ freeRegions_->labelsOn(tile), subdomains.address(shifts, tile),
        subdomains.address(values, tile) });
  }
}

} // namespace halvix::relaxation
