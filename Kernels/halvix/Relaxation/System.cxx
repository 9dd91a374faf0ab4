// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/System.h"
#include "halvix/Comm/AllReduce.h"

namespace halvix::relaxation
{
namespace
{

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
  const PerSubdomain<std::uint8_t> traits = findTraits(fixed);
  if (job.parameters.keepOpenGaps && survey.missing > 0)
  {
    excludeOpenGaps(traits);
  }
  // If the domain is the whole box and has a fixed sample, every free region touches a fixed
  // sample. An excluded open gap (a missing region at the border) never touches another gap, but it
  // may cut off known samples that are free.
  const bool allAnchored = survey.known + survey.missing == job.whole.samples() &&
    !prescribed.values.empty() &&
    (!job.parameters.keepOpenGaps || fixed == RelaxationParameters::Fixed::Known);
  if (!allAnchored && (job.usesMultigrid() || survey.missing > 0))
  {
    classifyFreeRegions(traits);
  }
  findStates(traits);
}

PerSubdomain<std::uint8_t> System::findTraits(RelaxationParameters::Fixed fixed)
{
  std::array<bool, 3> hasBorder{};
  for (int axis = 0; axis < 3; ++axis)
  {
    hasBorder[axis] = job.whole.size[axis] > 1 && !job.periodic[axis];
  }
  PerSubdomain<std::uint8_t> traits =
    tiling.subdomains.allocateZeros<std::uint8_t>(tiling.paddedSizes());
  AllReduce<PrescribedData> total(tiling.subdomains);
  for (int tile = 0; tile < tiling.subdomains.size(); ++tile)
  {
    total.reduce(tile, tiling.tiles[tile].own.samples(),
      FindTraits{ samplesOf(job, inputs, component, tile), fixed, hasBorder,
        tiling.subdomains.address(traits, tile) });
  }
  tiling.halo.exchange(traits);
  prescribed = total.read();
  return traits;
}

std::vector<RegionStats> System::statsOf(
  const Regions& regions, const PerSubdomain<std::uint8_t>& traits) const
{
  return regions.stats(
    [&](int tile)
    {
      return CountRegionStats{ samplesOf(job, inputs, component, tile),
        tiling.subdomains.address(traits, tile) };
    });
}

void System::excludeOpenGaps(const PerSubdomain<std::uint8_t>& traits)
{
  const Regions gaps(tiling, traits, trait::missing, trait::missing);
  std::vector<std::uint8_t> isOpen;
  for (const RegionStats& gap : statsOf(gaps, traits))
  {
    isOpen.push_back(gap.touchesBorder);
  }
  exclude(gaps, isOpen, traits);
}

void System::classifyFreeRegions(const PerSubdomain<std::uint8_t>& traits)
{
  const Regions& regions =
    freeRegions_.emplace(tiling, traits, trait::inside | trait::fixed, trait::inside);
  std::vector<std::uint8_t> isStranded;
  bool anyFloats = false;
  for (const RegionStats& region : statsOf(regions, traits))
  {
    isStranded.push_back(!region.touchesFixed && region.missing == region.samples);
    stranded += isStranded.back() ? region.samples : 0;
    if (job.usesMultigrid())
    {
      // Each region has its own scales, so that a huge value in one costs the others no digits.
      const bool floats = !region.touchesFixed && !isStranded.back();
      const double largestGuess =
        std::max(doubleOf(region.largestValue), region.missing > 0 ? std::abs(meanOfKnown()) : 0);
      floating_.push_back({ floats ? region.last : noSample, region.samples });
      valueScales_.push_back(floats ? scaleFor(largestGuess) : 0);
      sourceScales_.push_back(floats ? scaleFor(doubleOf(region.largestSource)) : 0);
      anyFloats = anyFloats || floats;
    }
  }
  exclude(regions, isStranded, traits);
  if (!anyFloats)
  {
    freeRegions_.reset();
  }
}

void System::exclude(const Regions& regions, const std::vector<std::uint8_t>& isExcluded,
  const PerSubdomain<std::uint8_t>& traits) const
{
  for (int tile = 0; tile < tiling.subdomains.size(); ++tile)
  {
    Partition& partition = tiling.subdomains[tile];
    const Buffer<std::uint8_t> table = regions.tableOn(tile, isExcluded);
    launch(partition, traits[tile].size(),
      ExcludeRegions{
        regions.labelsOn(tile), partition.address(table), partition.address(traits[tile]) });
  }
}

void System::findStates(const PerSubdomain<std::uint8_t>& traits)
{
  const Subdomains& subdomains = tiling.subdomains;
  states = tiling.allocate<std::uint8_t>();
  AllReduce<Faults> total(subdomains);
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    total.reduce(tile, states[tile].size(),
      FindStates{ samplesOf(job, inputs, component, tile), inputs.reals(inputs.planeWeights, tile),
        inputs.reals(inputs.depthWeights, tile), subdomains.address(traits, tile),
        subdomains.address(states, tile) });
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
    throw BadInput(text("Source", job.ofComponent(component),
      " is not finite, or too large for Field's type, at ", job.nameOf(faults.source), remedy));
  }
}

double System::meanOfKnown() const
{
  // Rounding must not disturb a constant field.
  return survey.known == 0 ? 0
                           : std::clamp(survey.knownSum.value() / static_cast<double>(survey.known),
                               survey.values.low, survey.values.high);
}

template <class Real>
PerSubdomain<Real> System::guessWith(std::uint8_t levelled, double level) const
{
  PerSubdomain<Real> values = tiling.allocate<Real>();
  for (int tile = 0; tile < tiling.subdomains.size(); ++tile)
  {
    launch(tiling.subdomains[tile], values[tile].size(),
      WriteFirstGuess<Real>{ inputs.reals(inputs.field[component], tile),
        tiling.subdomains.address(states, tile), levelled, level,
        tiling.subdomains.address(values, tile) });
  }
  return values;
}

template <class Real>
PerSubdomain<Real> System::firstGuess() const
{
  return guessWith<Real>(state::filled, meanOfKnown());
}

template PerSubdomain<float> System::firstGuess() const;
template PerSubdomain<double> System::firstGuess() const;

Reals System::sourceOn(int tile) const
{
  return balancedSource_.empty() ? inputs.reals(inputs.sourceOf(component), tile)
                                 : Reals{ tiling.subdomains.address(balancedSource_, tile), true };
}

double System::unitFor(double magnitude) const
{
  const double resistivity = survey.resistivities.empty() ? 1 : survey.resistivities.low;
  return scaleFor(
    std::max(magnitude, prescribed.sources.magnitude() * job.stepSquared * resistivity));
}

void System::balanceSources(const Regions& regions)
{
  const std::vector<Sums> sums =
    regions.sums([&](int tile) { return sourceOn(tile); }, sourceScales_);
  for (std::size_t index = 0; index < sums.size(); ++index)
  {
    FloatingRegion& region = floating_[index];
    const double sum =
      region.pin == noSample ? 0 : sums[index].numbers.value() / sourceScales_[index];
    if (std::abs(sums[index].numbers.value()) > largestImbalance * sums[index].sizes.value())
    {
      throw BadInput(text("Source", job.ofComponent(component), " sums to ", sum,
        " over the region of ", region.samples, region.samples == 1 ? " sample" : " samples",
        " that holds ", job.nameOf(region.pin),
        ". With no fixed sample there, only a sum of zero has a steady state. Fix a sample, or "
        "subtract the source's mean."));
    }
    region.meanSource = sum / static_cast<double>(region.samples);
  }
}

PerSubdomain<double> System::pinnedGuess()
{
  const Subdomains& subdomains = tiling.subdomains;
  PerSubdomain<double> values = firstGuess<double>();
  if (freeRegions_)
  {
    const std::vector<Sums> sums = freeRegions_->sums(
      [&](int tile) {
        return Reals{ subdomains.address(values, tile), true };
      },
      valueScales_);
    for (std::size_t index = 0; index < sums.size(); ++index)
    {
      FloatingRegion& region = floating_[index];
      region.mean = region.pin == noSample
        ? 0
        : sums[index].numbers.value() / static_cast<double>(region.samples) / valueScales_[index];
    }
  }
  const bool hasSource = prescribed.sources.magnitude() > 0;
  if (!hasSource && !prescribed.values.empty() && prescribed.values.width() == 0)
  {
    values = guessWith<double>(state::free, prescribed.values.low);
  }
  if (!freeRegions_)
  {
    return values;
  }
  PerSubdomain<double> balanced;
  if (hasSource)
  {
    balanceSources(*freeRegions_);
    balanced = tiling.allocate<double>();
  }
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    const Buffer<FloatingRegion> table = freeRegions_->tableOn(tile, floating_);
    launch(subdomains[tile], values[tile].size(),
      PinRegions{ tiling.tiles[tile], job.whole, freeRegions_->labelsOn(tile),
        subdomains[tile].address(table), sourceOn(tile), subdomains.address(balanced, tile),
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
  const Subdomains& subdomains = tiling.subdomains;
  std::vector<double> scales;
  scales.reserve(floating_.size());
  for (const FloatingRegion& region : floating_)
  {
    scales.push_back(
      region.pin == noSample ? 0 : scaleFor(std::max(magnitude, std::abs(region.mean))));
  }
  const std::vector<Sums> sums = freeRegions_->sums(
    [&](int tile) {
      return Reals{ subdomains.address(values, tile), true };
    },
    scales);
  std::vector<double> shifts;
  shifts.reserve(sums.size());
  for (std::size_t index = 0; index < sums.size(); ++index)
  {
    const FloatingRegion& region = floating_[index];
    const double scaledMean = sums[index].numbers.value() / static_cast<double>(region.samples);
    shifts.push_back(region.pin == noSample ? 0 : region.mean - scaledMean / scales[index]);
  }
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    const Buffer<double> table = freeRegions_->tableOn(tile, shifts);
    launch(subdomains[tile], values[tile].size(),
      ShiftRegions{ freeRegions_->labelsOn(tile), subdomains[tile].address(table),
        subdomains.address(values, tile) });
  }
}

} // namespace halvix::relaxation
