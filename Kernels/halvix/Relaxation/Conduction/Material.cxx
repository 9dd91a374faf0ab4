// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Conduction/Material.h"

#include <cstring>
#include <mutex>

namespace halvix::relaxation
{
namespace
{

// The matrix's weights are floats.
constexpr double mostConductivityRatio = 1e30;

/// Gives `mark` to the values that equal the first, and returns their number.
template <class T>
Index markEqual(const T* values, Index count, std::uint8_t mark, std::uint8_t* marks)
{
  static_assert(longestMarkedRun <= std::numeric_limits<std::uint16_t>::max());
  const T sought = values[0];
  std::uint16_t number = 0;
  HALVIX_INDEPENDENT
  for (Index index = 0; index < count; ++index)
  {
    const std::uint8_t isEqual = values[index] == sought ? 0xFF : 0;
    marks[index] = (mark & isEqual) | (marks[index] & ~isEqual);
    number += isEqual & 1;
  }
  return number;
}

/// Turns the material's values into conductivities, with NaN for no data.
class Conductivities
{
public:
  Conductivities(const ConductionProblem& problem, const ConductionParameters& parameters)
    : isFound(parameters.labels.size())
    , values_(
        problem.extent.empty() ? ArrayView{} : problem.material.slice(0, problem.extent.samples()))
    , withoutData_(problem.withoutData)
    , marker_(problem.missingValue, values_.type)
    , conductivities_(parameters.conductivities)
  {
    for (const double label : parameters.labels)
    {
      labels_.emplace_back(markerAsStored(label, values_.type), labels_.size());
    }
    std::sort(labels_.begin(), labels_.end());
  }

  /// Marks those of the voxels from `first` on that conduct. Calls `visit(earliest, number,
  /// conductivity)` for sets of equal voxels, which together hold each once.
  template <class Visit>
  void mark(Index first, Index count, std::uint8_t* marks, const Visit& visit)
  {
    constexpr std::uint8_t open = 2;
    std::fill_n(marks, count, open);
    const auto nextOpen = [&](Index from)
    {
      const void* const found = std::memchr(marks + from, open, count - from);
      return found ? static_cast<const std::uint8_t*>(found) - marks : count;
    };
    withScalarType(values_.type,
      [&, stride = values_.stride](auto zero)
      {
        const auto* const values =
          static_cast<const decltype(zero)*>(values_.data) + first * stride;
        Index begin = 0;
        // Few labels in short stretches are quickest with one vectorised pass for each.
        const bool arePlain =
          std::is_integral_v<decltype(zero)> && stride == 1 && !withoutData_.bytes;
        for (int passes = arePlain ? 4 : 0; passes > 0 && begin < count; --passes)
        {
          const double conductivity = of(static_cast<double>(values[begin]));
          const Index number =
            markEqual(values + begin, count - begin, conductivity > 0, marks + begin);
          visit(begin, number, conductivity);
          begin = nextOpen(begin);
        }
        for (Index end = begin + 1; begin < count; begin = nextOpen(end), end = begin + 1)
        {
          const bool lacksData = isSet(withoutData_, first + begin);
          while (end < count && values[end * stride] == values[begin * stride] &&
            isSet(withoutData_, first + end) == lacksData)
          {
            ++end;
          }
          const double conductivity =
            lacksData ? NAN : of(static_cast<double>(values[begin * stride]));
          std::fill(marks + begin, marks + end, conductivity > 0);
          visit(begin, end - begin, conductivity);
        }
      });
  }

  [[nodiscard]] double at(Index sample) { return of(values_.at(sample)); }

  /// For each label.
  std::vector<Index> isFound;

private:
  double of(double value)
  {
    if (std::isnan(value) || marker_.matches(value))
    {
      return NAN;
    }
    const auto label =
      std::lower_bound(labels_.begin(), labels_.end(), std::pair(value, std::size_t{}));
    if (label == labels_.end() || label->first != value)
    {
      return labels_.empty() ? value : 0;
    }
    atomic::max(&isFound[label->second], 1);
    return conductivities_[label->second];
  }

  HostView values_;
  Flags withoutData_;
  Marker marker_;
  std::vector<std::pair<double, std::size_t>> labels_;
  const std::vector<double>& conductivities_;
};

struct MaterialSurvey
{
  ReproducibleSum sum;
  Range conducting;
  Index withoutData = 0;
  Index firstBad = noSample;
  double bad = 0;

  void merge(const MaterialSurvey& other)
  {
    sum.merge(other.sum);
    conducting.merge(other.conducting);
    withoutData += other.withoutData;
    bad = other.firstBad < firstBad ? other.bad : bad;
    firstBad = std::min(firstBad, other.firstBad);
  }
};

void review(const Job& job, const MaterialSurvey& survey, std::vector<std::string>& warnings)
{
  if (survey.firstBad != noSample)
  {
    throw BadInput(text("Material is ", survey.bad, " at ", job.nameOf(survey.firstBad),
      ", and a conductivity must be finite and not negative. If the values are labels, set Labels "
      "and Conductivities. If this one marks no data, set MissingValue."));
  }
  if (survey.conducting.high > mostConductivityRatio * survey.conducting.low)
  {
    throw BadInput(text("The conductivities go from ", survey.conducting.low, " to ",
      survey.conducting.high, ", and may differ by a factor of ", mostConductivityRatio,
      ". Give insulators a conductivity of 0."));
  }
  if (survey.withoutData > 0)
  {
    warnings.push_back(text(survey.withoutData,
      survey.withoutData == 1 ? " voxel has" : " voxels have",
      " no data, and count as insulators within the sample. If they lie outside it, crop the image "
      "with Extract Subset."));
  }
}

} // namespace

Material::Material(const Job& job, const Tiling& tiling, const ConductionProblem& problem,
  const ConductionParameters& parameters, std::vector<std::string>& warnings)
{
  const Subdomains& subdomains = tiling.subdomains;
  const Extent& held = job.held[job.rank];
  Conductivities conductivities(problem, parameters);
  // With one lock for all, the threads would mostly sleep on it.
  std::vector<std::pair<std::mutex, MaterialSurvey>> parts(256);
  const auto mark = [&, share = 1 / static_cast<double>(job.whole.samples())](
                      Index first, Index count, std::uint8_t* marks)
  {
    MaterialSurvey own;
    double sum = 0;
    conductivities.mark(first, count, marks,
      [&](Index begin, Index number, double conductivity)
      {
        own.withoutData += std::isnan(conductivity) ? number : 0;
        if (conductivity < 0 || std::isinf(conductivity))
        {
          own.merge({ {}, {}, 0, job.whole.numberOf(held.placeOf(first + begin)), conductivity });
        }
        else if (conductivity > 0)
        {
          own.conducting.add(conductivity);
          sum += conductivity * (static_cast<double>(number) * share);
        }
      });
    own.sum.add(sum);
    auto& [mutex, part] = parts[first / longestMarkedRun % parts.size()];
    const std::lock_guard lock(mutex);
    part.merge(own);
  };
  std::vector<Array> words = mapped(tiling.tiles,
    [&](const Tile& tile)
    { return markSamples(tile.own, held, mark, subdomains.team().progress()); });
  MaterialSurvey survey;
  for (const auto& [mutex, part] : parts)
  {
    survey.merge(part);
  }
  survey = subdomains.ranks().allReduce(survey);
  review(job, survey, warnings);
  const std::vector<Index> isFound = subdomains.ranks().maximum(conductivities.isFound);
  if (const auto lacking = std::find(isFound.begin(), isFound.end(), 0); lacking != isFound.end())
  {
    warnings.push_back(text(
      "No voxel has the label ", parameters.labels[lacking - isFound.begin()], ". Check Labels."));
  }
  const bool hasSmallIntegers = !problem.extent.empty() && sizeOf(problem.material.type) <= 2;
  if (subdomains.ranks().any(hasSmallIntegers) && parameters.labels.empty() &&
    survey.conducting.high > 1)
  {
    warnings.push_back(text("Material holds integers up to ", survey.conducting.high,
      ", which look like labels and were taken as conductivities. Set Labels and Conductivities, "
      "for example to the pores' label and 1."));
  }
  greatest = std::max(survey.conducting.high, 0.0);
  mean = survey.sum.value();

  subdomains.team().beginPhase("upload");
  nodes.emplace(subdomains, latticeOf(job, tiling), tiling.everywhere, std::move(words), 1);
  if (survey.conducting.width() == 0)
  {
    return;
  }
  for (int local = 0; local < subdomains.size(); ++local)
  {
    const PooledList<float> values(nodes->counts[local]);
    const Extent& own = nodes->boxOf(local);
    nodes->forEach(local,
      [&](Local node, Index sample)
      {
        values[node] =
          static_cast<float>(greatest / conductivities.at(held.numberOf(own.placeOf(sample))));
      });
    resistivities.push_back(subdomains[local].tabulate(
      nodes->sizes[local], [&](Index node) { return node < values.size() ? values[node] : 0; }));
  }
  nodes->emptyMatrix().halo->exchange(resistivities);
}

} // namespace halvix::relaxation
