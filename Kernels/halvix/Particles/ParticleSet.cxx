// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/ParticleSet.h"

#include "halvix/Particles/Analysis/PairLists.h"
#include "halvix/Particles/Steps.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Runtime/Executor.h"

#include <tuple>

namespace halvix
{

using namespace particles;

namespace
{

/// A GPU memory pool that has grown array by array joins its fragments again at each migration,
/// which takes as long as the kernels. If memory is plentiful, one large allocation that is freed
/// at once gives the pool a contiguous range for the arrays to move in.
void growMemoryPool(const Subdomains& subdomains, Index particleBytes)
{
  const Index bytes = 2 * particleBytes;
  const auto& devices = subdomains.team().devices();
  const auto hasPlenty = [&](const auto& device)
  { return !device->isHost() && device->affords(2 * bytes / static_cast<Index>(devices.size())); };
  try
  {
    if (std::all_of(devices.begin(), devices.end(), hasPlenty))
    {
      std::ignore =
        subdomains.allocate<std::byte>(std::vector(subdomains.size(), bytes / subdomains.size()));
    }
  }
  catch (const OutOfDeviceMemory&)
  {
    // Another process took the memory first. The particles may still fit.
  }
}

} // namespace

struct ParticleSet::State
{
  ParticleLayout layout;
  ParticleDistribution distribution;
  HostPoolUser poolUser;
  Progress progress;
  LastingTeam lasting;
  std::optional<Cloud> loaded;
  std::optional<Decomposition> decomposition;

  /// That of the particles before the last load. Its tree serves again if the boxes stay.
  std::optional<Decomposition> earlier;
  std::optional<GhostPlan> plan;
  std::optional<PairLists> lists;

  /// That of the last gather, and whether the ghosts have had their positions since.
  double ghostWidth = 0;
  bool ghostsArePlaced = false;

  /// The combined order of all sort() calls since the last load, migration or removal.
  PerSubdomain<Slot> sortedOrder;

  /// Returns the particles, whose ghosts may still be on their way.
  Cloud& intactCloud()
  {
    if (!loaded->isIntact())
    {
      throw Error("An earlier error has cost the set its particles. Load them again.");
    }
    return *loaded;
  }

  /// Waits for any ghost gather that is under way, and returns the particles.
  Cloud& cloud()
  {
    Cloud& intact = intactCloud();
    if (plan)
    {
      plan->wait();
    }
    return intact;
  }

  const Column& column(int property)
  {
    requireProperty(layout, property);
    return cloud().columns[columnOf(property)];
  }

  const Decomposition& boxes() const
  {
    if (!decomposition)
    {
      throw BadInput("The blocks have no boxes yet. Call migrate() first.");
    }
    return *decomposition;
  }

  GhostPlan& ghostPlan()
  {
    if (!plan)
    {
      throw BadInput("There are no ghosts. Call gatherGhosts() after a migration or a removal.");
    }
    return *plan;
  }

  Cloud& cloudWithoutGhosts()
  {
    cloud().dropGhosts();
    plan.reset();
    lists.reset();
    return *loaded;
  }
};

ParticleSet::ParticleSet(const Execution& execution, const ParticleLayout& layout,
  const ParticleDistribution& distribution)
  : state_(std::make_unique<State>())
{
  validate(layout, {});
  validate(distribution, layout);
  state_->layout = layout;
  state_->distribution = distribution;
  state_->lasting = makeLastingTeam(execution, distribution.blocksPerProcess);
  Team& team = *state_->lasting.team;
  Execution lasting;
  lasting.communicator = execution.communicator;
  lasting.keepOnDevice = false;
  lasting.output = execution.output;
  team.beginRun(state_->progress, lasting);
  state_->loaded =
    upload(Blocks(team, distribution.blocksPerProcess), layout, distribution.domain, {}, 0);
}

ParticleSet::~ParticleSet() = default;

Report ParticleSet::report() const
{
  Report report = state_->lasting.report;
  report.peakDeviceBytes = state_->lasting.team->peakDeviceBytes();
  return report;
}

int ParticleSet::blockCount() const
{
  return state_->distribution.blocksPerProcess;
}

ParticleBlock ParticleSet::block(int local) const
{
  const Cloud& cloud = state_->intactCloud();
  if (local < 0 || local >= blockCount())
  {
    throw BadInput(
      text("There is no block ", local, ". This rank has ", blockCount(), ", numbered from 0."));
  }
  const BlockSpan& span = cloud.spans()[local];
  ParticleBlock block;
  block.number = cloud.blocks().numberOf(local);
  block.box = state_->decomposition ? state_->decomposition->boxOf(block.number) : Box{};
  block.owned = span.owned;
  block.ghosts = span.ghosts;
  block.positions = cloud.address(cloud.columns[0], span.subdomain, span.firstSlot);
  for (auto column = cloud.columns.begin() + 1; column != cloud.columns.end(); ++column)
  {
    block.properties.push_back(cloud.address(*column, span.subdomain, span.firstSlot));
  }
  const std::vector<int>& gpus = state_->lasting.team->shape().gpus;
  block.device = gpus.empty() ? -1 : gpus[span.subdomain % gpus.size()];
  block.stream = cloud.subdomains()[span.subdomain].computeStream();
  if (const std::optional<PairLists>& lists = state_->lists)
  {
    block.neighborStarts =
      cloud.subdomains().address(lists->starts, span.subdomain) + span.firstSlot;
    block.neighbors = cloud.subdomains().address(lists->neighbors, span.subdomain);
  }
  return block;
}

void ParticleSet::load(const std::vector<ParticleSource>& sources)
{
  validate(state_->layout, sources);
  const Blocks blocks = state_->loaded->blocks();
  state_->plan.reset();
  state_->lists.reset();
  state_->earlier = std::exchange(state_->decomposition, std::nullopt);
  state_->sortedOrder.clear();
  // Free the old particles first, so that the old and the new need not fit together.
  state_->loaded = upload(blocks, state_->layout, state_->distribution.domain, {}, 0);
  growMemoryPool(blocks.subdomains(), countOf(sources) * state_->loaded->particleBytes());
  state_->loaded = upload(blocks, state_->layout, state_->distribution.domain, sources, 0);
  // The caller may overwrite sources on a GPU once this returns.
  blocks.subdomains().finish(Stream::Compute);
}

void ParticleSet::add(const std::vector<ParticleSource>& sources)
{
  validate(state_->layout, sources);
  Cloud& cloud = state_->cloudWithoutGhosts();
  cloud.append(upload(cloud.blocks(), state_->layout, state_->distribution.domain, sources, 0));
  state_->sortedOrder.clear();
  cloud.subdomains().finish(Stream::Compute);
}

ParticleLosses ParticleSet::migrate()
{
  if (!state_->decomposition)
  {
    return rebalance();
  }
  const ParticleLosses losses = particles::migrate(
    state_->cloudWithoutGhosts(), *state_->decomposition, state_->distribution.outside);
  state_->sortedOrder.clear();
  return losses;
}

ParticleLosses ParticleSet::rebalance()
{
  Decomposition decomposition = decompose(state_->cloudWithoutGhosts(), state_->distribution,
    state_->decomposition ? state_->decomposition : state_->earlier);
  const ParticleLosses losses =
    particles::migrate(state_->cloud(), decomposition, state_->distribution.outside);
  state_->decomposition = std::move(decomposition);
  state_->sortedOrder.clear();
  return losses;
}

void ParticleSet::gatherGhosts(double width, const GhostArrays& arrays)
{
  beginGatherGhosts(width, arrays);
  waitForGhosts();
}

void ParticleSet::refreshGhosts(const GhostArrays& arrays)
{
  beginRefreshGhosts(arrays);
  waitForGhosts();
}

void ParticleSet::beginGatherGhosts(double width, const GhostArrays& arrays)
{
  validateWidth("The ghosts' width", width);
  const std::vector<bool> chosen =
    chosenColumns(state_->layout, arrays.positions, arrays.properties);
  const Decomposition& boxes = state_->boxes();
  Cloud& cloud = state_->cloudWithoutGhosts();
  try
  {
    state_->plan.emplace(cloud, boxes, width, chosen);
    state_->ghostWidth = width;
    state_->ghostsArePlaced = arrays.positions;
  }
  catch (...)
  {
    cloud.dropGhosts();
    throw;
  }
}

void ParticleSet::beginRefreshGhosts(const GhostArrays& arrays)
{
  const std::vector<bool> chosen =
    chosenColumns(state_->layout, arrays.positions, arrays.properties);
  const Cloud& cloud = state_->cloud();
  state_->ghostPlan().begin(cloud, chosen);
  state_->ghostsArePlaced |= arrays.positions;
}

void ParticleSet::buildNeighborLists(const NeighborListOptions& options)
{
  validateWidth("The skin", options.skin);
  const double reach = options.cutoff + options.skin;
  state_->ghostPlan();
  if (!(options.cutoff > 1e-36 && reach <= state_->ghostWidth && state_->ghostsArePlaced))
  {
    throw BadInput(text("The cutoff is ", options.cutoff, " and the skin ", options.skin,
      ". Give a positive cutoff, and first gather ghosts with their positions, at least ", reach,
      " wide."));
  }
  const Cloud& cloud = state_->cloud();
  state_->lists.reset();
  state_->lists.emplace(cloud, options);
}

bool ParticleSet::needsNeighborLists()
{
  return !state_->lists || state_->lists->areStale(state_->cloud());
}

void ParticleSet::waitForGhosts()
{
  state_->cloud();
}

void ParticleSet::scatterGhosts(int property, Merge merge)
{
  validate(merge);
  const Column& column = state_->column(property);
  state_->ghostPlan().scatter(state_->cloud(), column, merge);
}

std::vector<double> ParticleSet::reduce(int property, Merge merge)
{
  validate(merge);
  const Column& column = state_->column(property);
  std::vector<double> values;
  for (const Summary& summary : state_->cloud().reduce<Summary>(column))
  {
    const double extreme = merge == Merge::Minimum ? summary.least : summary.most;
    values.push_back(merge == Merge::Sum ? summary.finite.value() + summary.notFinite : extreme);
  }
  return values;
}

std::vector<std::vector<Index>> ParticleSet::select(int flag)
{
  // select() is not collective, so it avoids cloud(), whose wait needs the other ranks.
  const Cloud& cloud = state_->intactCloud();
  const Column& flags = cloud.columns[columnOf(requireScalar(state_->layout, flag))];
  std::vector<std::vector<Index>> selected(blockCount());
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    Partition& partition = cloud.subdomains()[subdomain];
    const Selection selection(partition, cloud.items()[subdomain],
      IsFlagged{ cloud.blockTable(subdomain), cloud.component(flags, subdomain, 0) });
    int block = cloud.blocks().begin(subdomain);
    for (const Slot item : partition.read(selection.list()))
    {
      while (item >= cloud.spans()[block].firstItem + cloud.spans()[block].owned)
      {
        ++block;
      }
      selected[block].push_back(item - cloud.spans()[block].firstItem);
    }
  }
  return selected;
}

Index ParticleSet::remove(int flag)
{
  const Column& flags = state_->column(requireScalar(state_->layout, flag));
  const Index removed = removeFlagged(state_->cloudWithoutGhosts(), flags);
  state_->sortedOrder.clear();
  return removed;
}

void ParticleSet::sort()
{
  Cloud& cloud = state_->cloud();
  PerSubdomain<Slot> order = orderAlongCurve(cloud, state_->boxes());
  PerSubdomain<Slot> both = state_->sortedOrder.empty()
    ? PerSubdomain<Slot>()
    : composed(cloud, state_->sortedOrder, order);
  state_->lists.reset();
  reorder(cloud, order, state_->plan);
  state_->sortedOrder = std::move(both.empty() ? order : both);
}

void ParticleSet::mergeBack()
{
  if (state_->sortedOrder.empty())
  {
    throw BadInput(
      "There is no order to go back to. Call sort() first, and do not migrate or remove after it.");
  }
  state_->lists.reset();
  reorder(state_->cloud(), inverseOf(state_->cloud(), state_->sortedOrder), state_->plan);
  state_->sortedOrder.clear();
}

std::vector<HostParticles> ParticleSet::download()
{
  return particles::download(state_->cloud(),
    state_->decomposition ? &*state_->decomposition : nullptr,
    state_->plan ? &*state_->plan : nullptr);
}

void ParticleSet::finish()
{
  state_->cloud().subdomains().finish(Stream::Compute);
}

} // namespace halvix
