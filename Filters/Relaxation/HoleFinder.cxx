// SPDX-License-Identifier: BSD-3-Clause
#include "ImageProblem.h"

#include "../Common/NoData.h"

#include <vtkInformation.h>

namespace halvix::filters
{
namespace
{

using Fixed = RelaxationParameters::Fixed;

/// The values in the images that may stand for no data.
struct NoDataSurvey
{
  /// The user's marker as the field stores it, a value that looks like a marker that the user did
  /// not give, and the user's marker as the source stores it.
  std::optional<double> stored;
  std::optional<double> likely;
  std::optional<double> inSource;
  Index hidden = 0;
  bool hasImages = false;

  void add(const ImageProblem& image, std::optional<double> given, bool countsHidden,
    std::optional<Index> stride = {})
  {
    const Index samples = image.problem.extent.samples();
    for (const ArrayView& component : image.givenField)
    {
      const ArrayView values = component.slice(0, samples);
      stored = stored ? stored : Marker(given, values.type).findIn(values);
      likely = likely || stored ? likely : likelyMarkerIn(values, image.withoutData, stride);
    }
    for (const ArrayView& component : image.problem.source)
    {
      inSource =
        inSource ? inSource : Marker(given, component.type).findIn(component.slice(0, samples));
    }
    for (Index sample = 0; countsHidden && image.withoutData.bytes && sample < samples; ++sample)
    {
      hidden += isSet(image.withoutData, sample) ? 1 : 0;
    }
  }

  /// The lowest rank that has a value decides.
  void merge(const NoDataSurvey& other)
  {
    stored = stored ? stored : other.stored;
    likely = likely ? likely : other.likely;
    inSource = inSource ? inSource : other.inSource;
    hidden += other.hidden;
    hasImages = hasImages || other.hasImages;
  }
};

} // namespace

void warnOfMarkers(
  vtkHalvixUpdate& update, const Images& images, std::optional<double> given, bool searchesAll)
{
  NoDataSurvey own;
  own.hasImages = !images.empty();
  for (const auto& [place, image] : images)
  {
    own.add(image, given, false,
      strideForMarkers(image.problem.extent.samples(), searchesAll ? 16 * MiB : MiB));
  }
  const NoDataSurvey all = update.ranks.allReduce(own);
  if (given && std::isfinite(*given) && !all.stored && all.hasImages)
  {
    update.warnOnFirstRank({ warningOfUnmatchedMarker(*given) });
  }
  if (all.likely && !all.stored)
  {
    update.warnOnFirstRank({ warningOfLikelyMarker(*all.likely) });
  }
}

void HoleFinder::prepare(vtkHalvixUpdate& update, const Images& images,
  const RelaxationArrays& arrays, RelaxationParameters& parameters)
{
  const std::optional<double> given = parameters.missingValue;
  NoDataSurvey own;
  own.hasImages = !images.empty();
  for (const auto& [place, image] : images)
  {
    own.add(image, given, !arrays.fillsHiddenSamples);
  }
  const auto [stored, likely, inSource, unfilled, hasImages] = update.ranks.allReduce(own);

  // A float array stores the marker rounded, but other blocks may store it exactly, in double.
  const bool isExact = stored && static_cast<float>(*stored) == static_cast<float>(*given);
  parameters.missingValue = stored && !(isExact && std::abs(*given) < 1e19) ? stored : given;
  isAutomatic_ = parameters.fixed == Fixed::Automatic;
  const bool fillsHoles = parameters.equation == RelaxationParameters::Equation::Diffusion &&
    (parameters.fixed == Fixed::Known || (isAutomatic_ && !arrays.mask)) && !arrays.domain;
  std::vector<std::string> warnings;
  if (given && !std::isnan(*given) && !stored && hasImages)
  {
    warnings.push_back(warningOfUnmatchedMarker(*given));
  }
  if (inSource && !arrays.domain)
  {
    warnings.push_back(text("Source holds the marker ", *given,
      ", and takes it as data where a sample "
      "is solved. Replace it with Calculator, or leave those samples out of Domain."));
  }
  if (likely && !stored && !arrays.domain)
  {
    warnings.push_back(warningOfLikelyMarker(*likely));
  }
  if (unfilled > 0 && fillsHoles)
  {
    warnings.push_back(text(unfilled, unfilled == 1 ? " sample is" : " samples are",
      " hidden, or marked by ", validMaskName, ", and ", unfilled == 1 ? "was" : "were",
      " not taken as missing. To fill them, use Halvix Fill Holes, or turn FillHiddenSamples on. "
      "If they lie outside the "
      "problem, set Domain, or set Fixed to Border or Mask."));
  }
  expectsHoles_ = !warnings.empty() || given || parameters.keepOpenGaps || parameters.filledMask ||
    arrays.fillsHiddenSamples;
  update.warnOnFirstRank(warnings);
}

void HoleFinder::review(
  vtkHalvixUpdate& update, const std::vector<RelaxedField>& fields, bool isShared)
{
  Index replaced = 0;
  bool hasFilled = false;
  for (const RelaxedField& field : fields)
  {
    replaced += field.fixed == Fixed::Border ? field.replaced : 0;
    hasFilled = hasFilled || field.fixed == Fixed::Known;
  }
  const bool isStep =
    update.input && update.input->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP());
  hasFilledSteps_ = isStep && isAutomatic_ && (hasFilledSteps_ || hasFilled);
  if (isAutomatic_ && replaced > 0 && (expectsHoles_ || hasFilled || hasFilledSteps_) &&
    (!isShared || update.ranks.rank() == 0))
  {
    update.warnings.push_back(
      text("An image had no hole, so only its border was held, and ", replaced,
        " known values were replaced. To keep them, use Halvix Fill Holes, or set Fixed to Known. "
        "If that was "
        "meant, set Fixed to Border."));
  }
}

} // namespace halvix::filters
