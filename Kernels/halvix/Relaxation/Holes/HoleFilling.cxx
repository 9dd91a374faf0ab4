// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/HoleFilling.h"

#include "halvix/Core/Choices.h"
#include "halvix/Device/Host/Streaming.h"
#include "halvix/Relaxation/Holes/HoleSamples.h"
#include "halvix/Relaxation/Holes/HoleSystem.h"
#include "halvix/Relaxation/Steps.h"
#include "halvix/Runtime/Executor.h"

#include <iomanip>

namespace halvix
{
namespace relaxation
{
namespace
{

RelaxationProblem relaxationOf(const HoleProblem& holes, bool layers)
{
  RelaxationProblem problem;
  problem.extent = holes.extent;
  problem.owned = holes.owned;
  problem.spacing = holes.spacing;
  problem.field = holes.field;
  problem.mask = holes.mask;
  problem.coordinates = holes.coordinates;
  if (layers)
  {
    // The layers may be times, or in any order.
    problem.coordinates[2] = {};
    problem.spacing[2] = holes.spacing[0];
  }
  return problem;
}

RelaxationParameters relaxationOf(const HoleParameters& holes)
{
  requireChoice("Method", holes.method, { "Harmonic", "Biharmonic" });
  require(holes.maximumHoleSize >= 0, "MaximumHoleSize", holes.maximumHoleSize,
    "a number of samples, or 0 for no limit");
  require(holes.tolerance > 0 && holes.tolerance < 1, "Tolerance", holes.tolerance,
    "a small positive value, such as 1e-6");
  RelaxationParameters parameters;
  parameters.periodic = holes.periodic;
  parameters.periodic[2] = holes.periodic[2] && !holes.layers;
  parameters.repeatedLastPlane = holes.repeatedLastPlane;
  parameters.tolerance = holes.tolerance;
  return parameters;
}

/// The share of the samples that are holes, judging by a few. A field on a GPU is not searched.
double shareOfHoles(const HoleProblem& problem)
{
  if (problem.mask.location.onGpu() ||
    std::any_of(problem.field.begin(), problem.field.end(),
      [](const ArrayView& one) { return one.location.onGpu(); }))
  {
    return 0.1;
  }
  const HoleSamples samples(problem);
  const Index count = std::min(problem.extent.samples(), 2 * KiB);
  double found = 0;
  for (Index index = 0; index < count; ++index)
  {
    std::uint8_t mark = 0;
    samples.mark(0, static_cast<Index>(mixBits(index) % problem.extent.samples()), 1, &mark);
    found += mark;
  }
  return found / static_cast<double>(count);
}

Workload workloadOfHoles(const std::vector<HoleProblem>& problems, const HoleParameters& parameters)
{
  const double effort = parameters.method == HoleParameters::Method::Harmonic ? 1 : 6;
  Workload workload{ { 0, 500e-6, 0 }, 0 };
  for (const HoleProblem& problem : problems)
  {
    if (!problem.extent.empty())
    {
      const double nodes = shareOfHoles(problem) * static_cast<double>(problem.extent.samples());
      const double solves = effort * static_cast<double>(problem.field.size());
      workload.noteInputs(problem.field);
      workload.cost.onCpu += solves * nodes * (1.5e-6 / hostThreads() + 20e-9);
      workload.cost.onGpu += solves * (nodes * 3e-9 + std::min(std::sqrt(nodes), 500.0) * 20e-6);
      workload.exchangeSeconds += solves * 20e-3;
      workload.deviceBytes += nodes * (effort > 1 ? 400 : 150);
      workload.mostPartitions = std::max(workload.mostPartitions, problem.extent.samples());
    }
  }
  return workload;
}

/// Calls `visit(first, length)` for each run of set bits in some words. No run passes a multiple of
/// `period`, or the end of a word.
template <class Visit>
void forEachRun(
  const std::uint64_t* words, Index begin, Index end, Index period, const Visit& visit)
{
  for (Index word = begin; word < end; ++word)
  {
    for (std::uint64_t left = words[word]; left != 0;)
    {
      const int bit = lowestBit(left);
      const Index first = word * samplesPerWord + bit;
      const std::uint64_t gaps = ~(left >> bit);
      const Index length =
        std::min<Index>(gaps == 0 ? samplesPerWord : lowestBit(gaps), period - first % period);
      visit(first, length);
      left &= bit + length == samplesPerWord ? 0 : ~std::uint64_t{} << (bit + length);
    }
  }
}

/// Fills one problem, component by component.
class Filling
{
public:
  Filling(Team& team, const Job& job, const HoleProblem& problem, const HoleParameters& parameters)
    : team_(team)
    , job_(job)
    , parameters_(parameters)
    , held_(job.held[job.rank])
    , tiling_(team, job, 1)
    , others_(otherBoxes())
    , lattice_(linkedLattice())
    , metric_(job, tiling_.subdomains)
    , samples_(problem)
    , marker_(problem.missingValue)
  {
  }

  FilledField run(double progress)
  {
    result_.values = { nullptr, job_.schema.fieldType, held_.samples() * job_.schema.components };
    result_.filled = { nullptr, ScalarType::UInt8, held_.samples() };
    allocateArrays({ &result_.values, &result_.filled });
    for (int component = 0; component < job_.schema.components; ++component)
    {
      fill(component, progress / job_.schema.components);
    }
    result_.values = result_.holes > 0 ? result_.values : Array{};
    if (system_->all.total == 0)
    {
      warnOfPackedMarker();
    }
    if (marker_ && job_.schema.components > 1 && system_->all.total == 0)
    {
      result_.warnings.push_back(text("MissingValue counts only where all ", job_.schema.components,
        " components hold it, and they do nowhere. To fill by one component or by a colour, set "
        "Mask."));
    }
    result_.filledSamples = team_.ranks().sum(newlyFilled_);
    warnOfRepeatedPlanes(job_, team_.ranks(), result_.warnings);
    team_.deliver({ &result_.values, &result_.filled });
    return result_;
  }

private:
  void warnOfPackedMarker()
  {
    const std::optional<double> own = samples_.packedMarker();
    const std::vector<double> all =
      team_.ranks().concatenate(std::vector(own ? 1 : 0, own.value_or(0)));
    if (!all.empty())
    {
      result_.warnings.push_back(
        text("There is no hole, and an area stands out with the extreme value ", all[0],
          ", as the fill value of a packed NetCDF variable does. If it stands for no data, "
          "turn UseMissingValue on, and set MissingValue to ",
          std::setprecision(17), all[0], "."));
    }
  }

  /// The value of a component with which a filled integer would be a hole again, or NaN.
  template <class T>
  [[nodiscard]] double avoided(const T* own, int component) const
  {
    return std::is_integral_v<T> && marker_ && component + 1 == job_.schema.components &&
        std::all_of(
          own - component, own, [&](T value) { return static_cast<double>(value) == *marker_; })
      ? *marker_
      : NAN;
  }

  [[nodiscard]] Lattice linkedLattice() const
  {
    Lattice lattice = latticeOf(job_, tiling_);
    for (int axis = 0; axis < 3; ++axis)
    {
      lattice.linked[axis] &= !parameters_.layers || job_.imageAxisOf(axis) != 2;
    }
    return lattice;
  }

  /// The same pass over memory starts the box's part of the output.
  Array holesIn(const Extent& box, int component)
  {
    const auto mark = [&](Index first, Index count, std::uint8_t* marks)
    {
      samples_.mark(component, first, count, marks);
      samples_.copy(component, first, count, result_.values);
      static constexpr std::array<std::uint8_t, longestMarkedRun> zeros{};
      streamBytes(
        result_.filled.as<std::uint8_t>() + first, zeros.data(), component == 0 ? count : 0);
    };
    return markSamples(box, held_, mark, team_.progress());
  }

  /// The samples that other ranks own, and the repeated planes.
  [[nodiscard]] std::vector<Extent> otherBoxes() const
  {
    std::vector<Extent> boxes = subtract(held_, {});
    for (const Tile& tile : tiling_.tiles)
    {
      boxes = joined(mapped(boxes, [&](const Extent& box) { return subtract(box, tile.own); }));
    }
    return boxes;
  }

  void fill(int component, double progress)
  {
    team_.beginPhase("find holes");
    std::vector<Array> words =
      mapped(tiling_.tiles, [&](const Tile& tile) { return holesIn(tile.own, component); });
    const std::vector<Array> otherWords =
      mapped(others_, [&](const Extent& box) { return holesIn(box, component); });
    if (!team_.ranks().all(system_ && system_->all.hasWords(words)))
    {
      team_.beginPhase("classify");
      system_.reset();
      system_.emplace(tiling_, lattice_, metric_, std::move(words), parameters_);
      if (const Index count = system_->stranded; count > 0)
      {
        result_.warnings.push_back(text(count, count == 1 ? " sample" : " samples",
          job_.ofComponent(component), count == 1 ? " stays" : " stay", " a hole, since ",
          parameters_.layers
            ? "a layer has no known value. To fill it from the others, turn Layers off."
            : "no value at all is known. Check MissingValue and Mask."));
      }
    }
    result_.holes = std::max(result_.holes, system_->holes);
    if (system_->holes == 0)
    {
      return;
    }
    Convergence convergence;
    const std::vector<Array> values = system_->solve([&](const Place& place)
      { return samples_.field[component].at(held_.numberOf(place)); },
      job_.parameters, floatingTypeFor(job_.schema.fieldType), progress, convergence);
    result_.iterations = std::max(result_.iterations, convergence.iterations);
    if (!convergence.converged)
    {
      result_.warnings.push_back(text("The filled values", job_.ofComponent(component),
        " may be less accurate than Tolerance asks: the residual is ", convergence.residual,
        " after ", convergence.iterations,
        " iterations. Very uneven steps cause that: resample the grid, or set Method to "
        "Harmonic."));
    }
    team_.beginPhase("write");
    for (int local = 0; local < tiling_.subdomains.size(); ++local)
    {
      writeOwn(component, local, values[local]);
    }
    writeOthers(component, otherWords, values);
  }

  /// How many samples of the image this one stands for.
  [[nodiscard]] Index copiesOf(const Place& place) const
  {
    Index copies = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      copies *= job_.repeats[axis] && place[axis] == 0 ? 2 : 1;
    }
    return copies;
  }

  void writeOwn(int component, int local, const Array& values)
  {
    const NodesView nodes = system_->filled().onHost(local);
    const Extent& own = nodes.own;
    const bool repeats = job_.repeats != std::array<bool, 3>{};
    const Index consecutive = repeats ? 1 : consecutiveSamples(own, held_);
    const auto write = [&](auto* all, Index begin, Index end)
    {
      const Index width = job_.schema.components;
      const auto* from =
        values.as<FloatingFor<std::decay_t<decltype(*all)>>>() + nodes.before[begin];
      Index count = 0;
      const auto writeRun = [&](Index sample, Index length)
      {
        const Place place = own.placeOf(sample);
        auto* const to = all + held_.numberOf(place) * width;
        auto* const filled = result_.filled.as<std::uint8_t>() + held_.numberOf(place);
        const auto store = [&](auto step)
        {
          HALVIX_INDEPENDENT
          for (Index at = 0; at < length; ++at)
          {
            storeRounded(from[at], avoided(to + at * step, component), to[at * step]);
          }
        };
        width == 1 ? store(std::integral_constant<Index, 1>()) : store(width);
        count +=
          (component == 0 ? length : std::count(filled, filled + length, 0)) * copiesOf(place);
        std::fill_n(filled, length, 1);
        from += length;
      };
      forEachRun(nodes.words, begin, end, consecutive, writeRun);
      atomic::add(&newlyFilled_, count);
    };
    parallelFor(divideUp(own.samples(), samplesPerWord), KiB,
      [&](Index begin, Index end)
      {
        withScalarType(result_.values.type,
          [&](auto zero) { write(result_.values.as<decltype(zero)>() + component, begin, end); });
      });
  }

  /// Fills the holes that `words` mark in the other boxes.
  void writeOthers(int component, const std::vector<Array>& words, const std::vector<Array>& values)
  {
    std::vector<Index> targets;
    std::vector<Index> sources;
    for (std::size_t index = 0; index < others_.size(); ++index)
    {
      const Extent& box = others_[index];
      forEachRun(words[index].as<std::uint64_t>(), 0, words[index].size, 1,
        [&](Index sample, Index /*length*/)
        {
          const Place place = box.placeOf(sample);
          const Place& size = job_.whole.size;
          targets.push_back(held_.numberOf(place));
          sources.push_back(
            job_.whole.numberOf({ place[0] % size[0], place[1] % size[1], place[2] % size[2] }));
        });
    }
    const std::vector<double> found = fetchValues(system_->all, sources,
      [&](int local, const Place& place)
      {
        const Local node = system_->filled().onHost(local).nodeAt(place);
        const bool isKnown = system_->all.onHost(local).nodeAt(place) == noNode;
        return node != noNode ? ArrayView(values[local]).at(node)
          : isKnown           ? samples_.field[component].at(held_.numberOf(place))
                              : NAN;
      });
    for (std::size_t index = 0; index < targets.size(); ++index)
    {
      if (!std::isnan(found[index]))
      {
        const Index at = targets[index] * job_.schema.components + component;
        withScalarType(result_.values.type,
          [&](auto zero)
          {
            auto* const to = result_.values.as<decltype(zero)>() + at;
            storeRounded(found[index], avoided(to, component), *to);
          });
        result_.filled.as<std::uint8_t>()[targets[index]] = 1;
      }
    }
  }

  Team& team_;
  const Job& job_;
  const HoleParameters& parameters_;
  const Extent& held_;
  Tiling tiling_;
  std::vector<Extent> others_;
  Lattice lattice_;
  Metric metric_;
  HoleSamples samples_;
  std::optional<double> marker_;
  std::optional<HoleSystem> system_;
  Index newlyFilled_ = 0;
  FilledField result_;
};

} // namespace
} // namespace relaxation

HoleResult HoleFilling::run(const Execution& execution, const std::vector<HoleProblem>& problems,
  const HoleParameters& parameters)
{
  using namespace relaxation;
  const RelaxationParameters common = relaxationOf(parameters);
  for (const HoleProblem& problem : problems)
  {
    validate(relaxationOf(problem, parameters.layers), common);
  }
  HoleResult result;
  const auto drive = [&](Team& team)
  {
    team.noteInputRead();
    const auto fill = [&](const HoleProblem& problem)
    {
      const RelaxationProblem image = relaxationOf(problem, parameters.layers);
      const Job job(image, common, team.ranks());
      return job.whole.empty()
        ? FilledField()
        : Filling(team, job, problem, parameters).run(1 / static_cast<double>(problems.size()));
    };
    result.fields = mapped(problems, fill);
  };
  result.report = executor().run(execution, workloadOfHoles(problems, parameters), drive);
  return result;
}

} // namespace halvix
