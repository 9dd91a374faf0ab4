#include "halvix/Relaxation/System.h"

#include "halvix/Runtime/Reduce.h"

namespace halvix::relaxation
{
namespace
{

// Multigrid's coarse weights are floats.
constexpr double largestContrast = 1e30;

// What rounding may leave of a source that is meant to balance, against the sum of its sizes.
constexpr double largestImbalance = 1e-5;

/// A power of two that brings `magnitude` to just below 1.
double scaleFor(double magnitude)
{
  return magnitude > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -1000, 1023) - 1) : 1;
}

Samples samplesOf(const Job& job, const Inputs& inputs, int component, int tile)
{
  return { inputs.tiling.tiles[tile], job.whole, inputs.reals(inputs.field[component], tile),
    inputs.reals(inputs.sourceOf(component), tile), inputs.reals(inputs.resistivity, tile),
    inputs.tiling.pieces.address(inputs.flags, tile),
    markerAsStored(job.parameters.missingValue.value_or(NAN), job.makeup.fieldType) };
}

/// A value in the caller's array, from a rank that has the sample.
double valueAt(const Job& job, const Peers& peers, const ArrayView& array, Index sample)
{
  const Place place = job.whole.placeOf(sample);
  std::vector<double> values;
  if (job.held[job.rank].contains(place))
  {
    const void* const value = array.slice(job.held[job.rank].numberOf(place), 1).data;
    values.push_back(withScalarType(array.type,
      [&](auto zero) { return static_cast<double>(*static_cast<const decltype(zero)*>(value)); }));
  }
  return peers.concatenate(values).front();
}

} // namespace

Survey surveyOf(const Job& job, const Inputs& inputs, int component)
{
  const Pieces& pieces = inputs.tiling.pieces;
  Total<Survey> total(pieces);
  for (int tile = 0; tile < pieces.size(); ++tile)
  {
    total.reduce(tile, inputs.tiling.tiles[tile].own.samples(),
      SurveySamples{ samplesOf(job, inputs, component, tile) });
  }
  const Survey survey = total.read();
  if (survey.badConductivity != noSample)
  {
    const double value =
      valueAt(job, pieces.peers(), job.problem.conductivity, survey.badConductivity);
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
  const double contrast = survey.resistivities.high / survey.resistivities.low /
    *std::min_element(job.axisWeights.begin(), job.axisWeights.end());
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
  const Spread<std::uint8_t> traits = findTraits(fixed);
  if (job.parameters.keepOpenGaps && survey.missing > 0)
  {
    excludeOpenGaps(traits);
  }
  // In a whole box with a fixed sample, every free region borders on one. An open gap never
  // borders on a closed one, but it may cut off known samples that are free.
  const bool allAnchored = survey.known + survey.missing == job.whole.samples() &&
    fixedValues.low <= fixedValues.high &&
    (!job.parameters.keepOpenGaps || fixed == RelaxationParameters::Fixed::Known);
  if (!allAnchored && (job.usesMultigrid() || survey.missing > 0))
  {
    judgeFreeRegions(traits);
  }
  findStates(traits);
}

Spread<std::uint8_t> System::findTraits(RelaxationParameters::Fixed fixed)
{
  std::array<bool, 3> hasBorder{};
  for (int axis = 0; axis < 3; ++axis)
  {
    hasBorder[axis] = job.whole.size[axis] > 1 && !job.periodic[axis];
  }
  Spread<std::uint8_t> traits = tiling.pieces.allocateZeros<std::uint8_t>(tiling.paddedSizes());
  Total<Range> total(tiling.pieces);
  for (int tile = 0; tile < tiling.pieces.size(); ++tile)
  {
    total.reduce(tile, tiling.tiles[tile].own.samples(),
      FindTraits{ samplesOf(job, inputs, component, tile), fixed, hasBorder,
        tiling.pieces.address(traits, tile) });
  }
  tiling.halo.exchange(traits);
  fixedValues = total.read();
  return traits;
}

void System::excludeOpenGaps(const Spread<std::uint8_t>& traits)
{
  const Regions gaps(tiling, traits, trait::missing, trait::missing);
  std::vector<std::uint8_t> isOpen;
  for (const Tally& gap : gaps.tally(
         [&](int tile)
         {
           return TallyRegions{ tiling.tiles[tile], job.whole, tiling.pieces.address(traits, tile),
             {}, {} };
         }))
  {
    isOpen.push_back(gap.onBorder > 0);
  }
  exclude(gaps, isOpen, traits);
}

void System::judgeFreeRegions(const Spread<std::uint8_t>& traits)
{
  const Regions& regions =
    freeRegions_.emplace(tiling, traits, trait::inside | trait::fixed, trait::inside);
  const double valueScale = scaleFor(survey.values.magnitude());
  const double sourceScale = scaleFor(survey.sources.magnitude());
  const std::vector<Tally> tallies = regions.tally(
    [&](int tile)
    {
      const Samples samples = samplesOf(job, inputs, component, tile);
      return TallyRegions{ samples.tile, job.whole, tiling.pieces.address(traits, tile),
        { samples.field, valueScale }, { samples.source, sourceScale } };
    });

  std::vector<std::uint8_t> isStranded(tallies.size());
  floating_.resize(tallies.size());
  bool anyFloats = false;
  for (std::size_t index = 0; index < tallies.size(); ++index)
  {
    const Tally& region = tallies[index];
    const auto samples = static_cast<double>(region.samples);
    if (region.besideFixed == 0 && region.missing == region.samples)
    {
      isStranded[index] = 1;
      stranded += region.samples;
    }
    else if (region.besideFixed == 0 && job.usesMultigrid())
    {
      if (std::abs(region.sources.value()) > largestImbalance * region.sourceSizes.value())
      {
        throw BadInput(text("Source", job.ofComponent(component), " sums to ",
          region.sources.value() / sourceScale, " over the region of ", region.samples,
          " samples that holds ", job.nameOf(region.last),
          ". With no fixed sample there, only a sum of zero has a steady state. Fix a sample, or "
          "subtract the source's mean."));
      }
      const double guessed = static_cast<double>(region.missing) * (meanOfKnown() * valueScale);
      floating_[index] = { region.last, (region.values.value() + guessed) / samples / valueScale,
        region.sources.value() / samples / sourceScale };
      anyFloats = true;
    }
  }
  exclude(regions, isStranded, traits);
  if (!anyFloats)
  {
    freeRegions_.reset();
  }
}

void System::exclude(const Regions& regions, const std::vector<std::uint8_t>& isExcluded,
  const Spread<std::uint8_t>& traits) const
{
  for (int tile = 0; tile < tiling.pieces.size(); ++tile)
  {
    Partition& partition = tiling.pieces[tile];
    const Buffer<std::uint8_t> table = regions.tableOn(tile, isExcluded);
    launch(partition, traits[tile].size(),
      ExcludeRegions{
        regions.labelsOn(tile), partition.address(table), partition.address(traits[tile]) });
  }
}

void System::findStates(const Spread<std::uint8_t>& traits)
{
  const Pieces& pieces = tiling.pieces;
  states = tiling.allocate<std::uint8_t>();
  Total<Faults> total(pieces);
  for (int tile = 0; tile < pieces.size(); ++tile)
  {
    total.reduce(tile, states[tile].size(),
      FindStates{ samplesOf(job, inputs, component, tile), inputs.reals(inputs.planeWeights, tile),
        inputs.reals(inputs.depthWeights, tile), pieces.address(traits, tile),
        pieces.address(states, tile) });
  }
  const Faults faults = total.read();
  constexpr const char* remedy = ". Correct it, fix the sample, or leave it out of Domain.";
  if (faults.centre != noSample)
  {
    const std::vector<ArrayView>& all = job.problem.coefficients;
    const double value =
      valueAt(job, pieces.peers(), all.empty() ? ArrayView{} : all[all.size() / 2], faults.centre);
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
    throw BadInput(text("Source", job.ofComponent(component), " is not finite at ",
      job.nameOf(faults.source), remedy));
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
Spread<Real> System::firstGuess() const
{
  Spread<Real> values = tiling.allocate<Real>();
  for (int tile = 0; tile < tiling.pieces.size(); ++tile)
  {
    launch(tiling.pieces[tile], values[tile].size(),
      WriteFirstGuess<Real>{ inputs.reals(inputs.field[component], tile),
        tiling.pieces.address(states, tile), meanOfKnown(), tiling.pieces.address(values, tile) });
  }
  return values;
}

template Spread<float> System::firstGuess() const;
template Spread<double> System::firstGuess() const;

Reals System::sourceOn(int tile) const
{
  return balancedSource_.empty() ? inputs.reals(inputs.sourceOf(component), tile)
                                 : Reals{ tiling.pieces.address(balancedSource_, tile), true };
}

double System::unit() const
{
  const double resistivity = survey.known + survey.missing > 0 ? survey.resistivities.low : 1;
  return scaleFor(std::max(
    survey.values.magnitude(), survey.sources.magnitude() * job.stepSquared * resistivity));
}

void System::pinFloatingRegions(const Spread<double>& values)
{
  if (!freeRegions_)
  {
    return;
  }
  const Pieces& pieces = tiling.pieces;
  Spread<double> balanced =
    job.makeup.sourceComponents > 0 ? tiling.allocate<double>() : Spread<double>();
  for (int tile = 0; tile < pieces.size(); ++tile)
  {
    const Buffer<Floating> table = freeRegions_->tableOn(tile, floating_);
    launch(pieces[tile], values[tile].size(),
      PinRegions{ tiling.tiles[tile], job.whole, freeRegions_->labelsOn(tile),
        pieces[tile].address(table), sourceOn(tile), pieces.address(balanced, tile),
        pieces.address(states, tile), pieces.address(values, tile) });
  }
  balancedSource_ = std::move(balanced);
}

void System::restoreMeans(const Spread<double>& values, double magnitude) const
{
  // Without a source, they were solved when they started level.
  if (!freeRegions_ || job.makeup.sourceComponents == 0)
  {
    return;
  }
  const Pieces& pieces = tiling.pieces;
  const double scale = scaleFor(std::max(magnitude, survey.values.magnitude()));
  const std::vector<Tally> tallies = freeRegions_->tally(
    [&](int tile)
    {
      return TallyRegions{ tiling.tiles[tile], job.whole, nullptr,
        { { pieces.address(values, tile), true }, scale }, {} };
    });
  std::vector<double> shifts;
  for (std::size_t index = 0; index < tallies.size(); ++index)
  {
    const double mean =
      tallies[index].values.value() / static_cast<double>(tallies[index].samples) / scale;
    shifts.push_back(floating_[index].pin == noSample ? 0 : floating_[index].mean - mean);
  }
  for (int tile = 0; tile < pieces.size(); ++tile)
  {
    const Buffer<double> table = freeRegions_->tableOn(tile, shifts);
    launch(pieces[tile], values[tile].size(),
      ShiftRegions{
        freeRegions_->labelsOn(tile), pieces[tile].address(table), pieces.address(values, tile) });
  }
}

} // namespace halvix::relaxation
