// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Holes/HoleSystem.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Relaxation/Holes/BiharmonicKernels.h"
#include "halvix/Relaxation/Multigrid/ErrorMonitor.h"

namespace halvix::relaxation
{

template <class KernelOn>
void HoleSystem::listTerms(const KernelOn& kernelOn)
{
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    Partition& partition = subdomains_[local];
    const Index count = filled().counts[local];
    const auto& firsts =
      firstTerms_.emplace_back(partition.allocateZeros<std::uint32_t>(count + 1));
    launch(partition, count, kernelOn(local, TermsView{ partition.address(firsts) }));
    exclusiveSum(partition, firsts);
    const Buffer<Index> samples = partition.allocate<Index>(partition.readLast(firsts));
    const auto& weights = termWeights_.emplace_back(partition.allocate<double>(samples.size()));
    launch(partition, samples ? count : 0,
      kernelOn(local,
        TermsView{
          partition.address(firsts), partition.address(samples), partition.address(weights) }));
    termSamples_.resize(termSamples_.size() + samples.size());
    partition.readInto(termSamples_.data() + termSamples_.size() - samples.size(), samples);
  }
}

HoleSystem::HoleSystem(const Tiling& tiling, const Lattice& lattice, const Metric& metric,
  std::vector<Array> words, const HoleParameters& parameters)
  : all(tiling.subdomains, lattice, tiling.everywhere, std::move(words),
      parameters.method == HoleParameters::Method::Harmonic ? 1 : biharmonicDepth)
  , subdomains_(all.subdomains)
  , isHarmonic_(parameters.method == HoleParameters::Method::Harmonic)
{
  if (all.total > 0)
  {
    selectHoles(parameters);
  }
  const Nodes& nodes = filled();
  if (nodes.total == 0)
  {
    return;
  }
  subdomains_.team().beginPhase("coarsen");
  if (isHarmonic_)
  {
    listTerms(
      [&](int local, const TermsView& terms) {
        return ListHarmonicTerms{ nodes.on(local), metric.on(local), terms };
      });
    hierarchy_.emplace(diffusionMatrix(nodes, lattice, metric, {}, true),
      static_cast<int>(std::count(lattice.linked.begin(), lattice.linked.end(), true)),
      subdomains_.total() > 1 || !subdomains_.ranks().alone());
  }
  else
  {
    listTerms(
      [&](int local, const TermsView& terms) {
        return ListBiharmonicTerms{ { all.on(local), metric.on(local) }, nodes.on(local), terms };
      });
    hierarchy_.emplace(biharmonicHierarchy(nodes, all, metric));
  }
  loads_ = subdomains_.allocate<double>(nodes.counts);
  solution_ = subdomains_.allocate<double>(nodes.sizes);
}

void HoleSystem::selectHoles(const HoleParameters& parameters)
{
  regions_.emplace(all.regions(all.lattice));
  const PerSubdomain<std::uint8_t> contacts = subdomains_.allocate<std::uint8_t>(all.counts);
  const std::vector<HoleShape> shapes = regions_->totals(
    [&](int local)
    {
      std::uint8_t* const own = subdomains_.address(contacts, local);
      launch(subdomains_[local], all.counts[local], FindContacts{ all.on(local), own });
      return CountHoleShapes{ all.counts[local], own };
    });
  const auto staysByChoice = [&](const HoleShape& shape)
  {
    return (parameters.keepOpenGaps && shape.touchesBorder) ||
      (parameters.maximumHoleSize > 0 && shape.samples > parameters.maximumHoleSize);
  };
  const auto isFilled = [&](Index part)
  { return shapes[part].touchesKnown && !staysByChoice(shapes[part]); };
  bool anyStays = false;
  for (Index part = 0; part < regions_->partCount(); ++part)
  {
    const bool isFirst = regions_->isFirst(part);
    holes += isFirst && isFilled(part) ? 1 : 0;
    stranded +=
      isFirst && !isFilled(part) && !staysByChoice(shapes[part]) ? shapes[part].samples : 0;
    anyStays = anyStays || !isFilled(part);
  }
  const Collectives ranks = subdomains_.ranks();
  holes = ranks.sum(holes);
  stranded = ranks.sum(stranded);
  if (ranks.any(anyStays))
  {
    selected_.emplace(all.selected(flagsByRegion(all, *regions_, isFilled)));
  }
  // From here on, a region is a set of holes whose equations are coupled.
  if ((selected_ || !isHarmonic_) && filled().total > 0)
  {
    regions_.reset();
    regions_.emplace(filled().regions(all.lattice, !isHarmonic_));
  }
}

TermsView HoleSystem::termsOn(int local) const
{
  return { subdomains_.address(firstTerms_, local), nullptr,
    subdomains_.address(termWeights_, local) };
}

PerSubdomain<HoleUnits> HoleSystem::unitsFor(const PerSubdomain<double>& known) const
{
  const std::vector<RimRange> rims = regions_->totals(
    [&](int local)
    {
      return FindRimRanges{ filled().counts[local], termsOn(local).firsts,
        subdomains_.address(known, local) };
    });
  return regions_->tabulate(
    [&](Index part)
    {
      const Range rim = rims[part].range();
      return HoleUnits{ rim.low / 2 + rim.high / 2, rim.high / 2 - rim.low / 2,
        isHarmonic_ ? rim : Range{ -HUGE_VAL, HUGE_VAL } };
    });
}

Convergence HoleSystem::iterate(const RelaxationParameters& limits, double progress)
{
  IterationProgress iterationProgress(subdomains_.team(), limits, progress);
  AllReduce<ResidualStats> total(subdomains_);
  const LevelMatrix& matrix = hierarchy_->finest();
  const auto findResidual = [&](int local, const auto& rows)
  {
    using Operator = std::decay_t<decltype(rows)>;
    if constexpr (!std::is_same_v<Operator, GridOperator>)
    {
      total.reduce(local, rows.ownNodes,
        FindNodeResidual<Operator>{ rows, subdomains_.address(loads_, local),
          subdomains_.address(solution_, local), hierarchy_->residualsOn(local) });
    }
  };
  for (ErrorMonitor monitor(limits, true);; ++monitor.convergence.iterations)
  {
    matrix.forEachOfAnyKind(findResidual);
    if (monitor.shouldStop(std::sqrt(total.read().squaredChanges), { -1, 1 }))
    {
      return monitor.convergence;
    }
    iterationProgress.report(monitor.convergence);
    monitor.noteCorrection(hierarchy_->step(solution_, 1));
  }
}

std::vector<Array> HoleSystem::solve(const std::function<double(const Place&)>& knownAt,
  const RelaxationParameters& limits, ScalarType type, double progress, Convergence& convergence)
{
  const Nodes& nodes = filled();
  subdomains_.team().beginPhase("cycles");
  const std::vector<double> fetched = fetchValues(
    nodes, termSamples_, [&](int /*local*/, const Place& place) { return knownAt(place); });
  PerSubdomain<double> known;
  for (Index local = 0, first = 0; local < subdomains_.size(); first += known[local++].size())
  {
    known.push_back(subdomains_[static_cast<int>(local)].tabulate(
      termWeights_[local].size(), [&](Index term) { return fetched[first + term]; }));
  }
  const PerSubdomain<HoleUnits> units = unitsFor(known);
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    launch(subdomains_[local], nodes.sizes[local],
      StartHoles{ nodes.counts[local], regions_->labelsOn(local), subdomains_.address(units, local),
        termsOn(local), subdomains_.address(known, local), subdomains_.address(loads_, local),
        subdomains_.address(solution_, local) });
  }
  convergence = iterate(limits, progress);

  subdomains_.team().beginPhase("download");
  return tabulated(subdomains_.size(),
    [&](int local)
    {
      Array values{ nullptr, type, nodes.counts[local] };
      allocateArrays({ &values }, subdomains_.team().outputPages());
      DownloadQueue downloads(subdomains_[local]);
      downloads.open(values.bytes(), 1);
      launch(subdomains_[local], values.size,
        FinishHoles{ regions_->labelsOn(local), subdomains_.address(units, local),
          subdomains_.address(solution_, local), downloads.stage(values),
          type == ScalarType::Float64 });
      downloads.send();
      downloads.finish();
      return values;
    });
}

} // namespace halvix::relaxation
