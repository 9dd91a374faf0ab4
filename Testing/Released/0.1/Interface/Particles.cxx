#include "Expect.h"
#include "Parts.h"

#include <halvix/Particles/GhostExchange.h>
#include <halvix/Particles/ParticleGhosts.h>
#include <halvix/Particles/ParticleSet.h>
#include <halvix/Particles/Particles.h>
#include <halvix/Particles/ParticlesToGrid.h>

namespace released
{
namespace
{

using namespace halvix;
using Triple = std::array<double, 3>;
using Choice = std::optional<std::vector<int>>;
using Sources = std::vector<ParticleSource>;

/// Two particles in a periodic box. Only the first is near a face.
struct Pair
{
  double positions[6] = { 0.05, 0.5, 0.5, 0.5, 0.5, 0.5 };
  double values[2] = { 3, 0 };
  ParticleLayout layout{ 3, ScalarType::Float64, { { ScalarType::Float64, 1 } } };
  ParticleDomain domain{ Box{ { 0, 0, 0 }, { 1, 1, 1 } }, { true, true, true } };
  Sources sources{ { 2, ArrayView::of(positions, 6), { ArrayView::of(values, 2) } } };
};

void useDomain()
{
  const Box box;
  EXPECT(beginsWith(box, field<Triple>(box.low), field<Triple>(box.high)));
  EXPECT(box == Box{ { 0, 0, 0 }, { 0, 0, 0 } });
  const ParticleDomain domain;
  EXPECT(beginsWith(
    domain, field<std::optional<Box>>(domain.box), field<std::array<bool, 3>>(domain.periodic)));
  EXPECT(domain == ParticleDomain{ std::nullopt, { false, false, false } });

  using Cut = ParticleDistribution::Decomposition;
  using Outside = ParticleDistribution::Outside;
  static_assert(countUp(Cut::Balanced, Cut::Uniform, Cut::Given));
  static_assert(countUp(Outside::Keep, Outside::Remove, Outside::Error));
  const ParticleDistribution usual;
  EXPECT(beginsWith(usual, field<ParticleDomain>(usual.domain), field<Cut>(usual.decomposition),
    field<int>(usual.blocksPerProcess), field<std::vector<Box>>(usual.boxes),
    field<Outside>(usual.outside)));
  EXPECT(
    usual.domain == domain && usual.decomposition == Cut::Balanced && usual.blocksPerProcess == 1);
  EXPECT(usual.boxes.empty() && usual.outside == Outside::Keep);
}

void useLayout()
{
  const ParticleProperty property;
  EXPECT(beginsWith(property, field<ScalarType>(property.type), field<int>(property.components)));
  hasMethod<ParticleProperty, Index() const>(&ParticleProperty::bytes);
  EXPECT(property == ParticleProperty{ ScalarType::Float32, 1 } && property.bytes() == 4);

  const ParticleLayout layout;
  EXPECT(beginsWith(layout, field<int>(layout.dimensions), field<ScalarType>(layout.positionType),
    field<std::vector<ParticleProperty>>(layout.properties)));
  EXPECT(layout.dimensions == 3 && layout.positionType == ScalarType::Float32 &&
    layout.properties.empty());

  const ParticleSource source;
  EXPECT(beginsWith(source, field<Index>(source.count), field<ArrayView>(source.positions),
    field<std::vector<ArrayView>>(source.properties), field<Flags>(source.skipped)));
  EXPECT(source.count == 0);
}

void useBlocks()
{
  const ParticleLosses losses;
  EXPECT(beginsWith(losses, field<Index>(losses.notFinite), field<Index>(losses.outside)));
  EXPECT(losses.notFinite == 0 && losses.outside == 0);

  const HostParticles host;
  EXPECT(beginsWith(host, field<int>(host.number), field<Box>(host.box), field<Index>(host.owned),
    field<Index>(host.ghosts), field<HostArray>(host.positions),
    field<std::vector<HostArray>>(host.properties), field<HostArray>(host.ownerBlocks),
    field<HostArray>(host.ownerIndices), field<HostArray>(host.images)));
  EXPECT(host.number == 0 && host.owned == 0 && host.ghosts == 0);

  const ParticleBlock block;
  EXPECT(beginsWith(block, field<int>(block.number), field<Box>(block.box),
    field<Index>(block.owned), field<Index>(block.ghosts), field<void*>(block.positions),
    field<std::vector<void*>>(block.properties), field<int>(block.device),
    field<void*>(block.stream)));
  EXPECT(block.number == 0 && block.owned == 0 && block.ghosts == 0);
  EXPECT(!block.positions && block.device == -1 && !block.stream);
}

void useParticleSet()
{
  static_assert(countUp(Merge::Sum, Merge::Minimum, Merge::Maximum));
  const GhostArrays arrays;
  EXPECT(beginsWith(arrays, field<bool>(arrays.positions), field<Choice>(arrays.properties)));
  EXPECT(arrays.positions && !arrays.properties);

  using Set = ParticleSet;
  hasMethod<Set, Report() const>(&Set::report);
  hasMethod<Set, int() const>(&Set::blockCount);
  hasMethod<Set, ParticleBlock(int) const>(&Set::block);
  hasMethod<Set, void(const Sources&)>(&Set::load);
  hasMethod<Set, ParticleLosses()>(&Set::migrate);
  hasMethod<Set, ParticleLosses()>(&Set::rebalance);
  hasMethod<Set, void(double, const GhostArrays&)>(&Set::gatherGhosts);
  hasMethod<Set, void(const GhostArrays&)>(&Set::refreshGhosts);
  hasMethod<Set, void(double, const GhostArrays&)>(&Set::beginGatherGhosts);
  hasMethod<Set, void(const GhostArrays&)>(&Set::beginRefreshGhosts);
  hasMethod<Set, void()>(&Set::waitForGhosts);
  hasMethod<Set, void(int, Merge)>(&Set::scatterGhosts);
  hasMethod<Set, std::vector<double>(int, Merge)>(&Set::reduce);
  hasMethod<Set, std::vector<std::vector<Index>>(int)>(&Set::select);
  hasMethod<Set, Index(int)>(&Set::remove);
  hasMethod<Set, void()>(&Set::sort);
  hasMethod<Set, void()>(&Set::mergeBack);
  hasMethod<Set, std::vector<HostParticles>()>(&Set::download);
  hasMethod<Set, void()>(&Set::finish);
}

void runParticleSet()
{
  const Pair pair;
  ParticleSet set({ Backend::Cpu }, pair.layout, { pair.domain });
  set.load(pair.sources);
  EXPECT(set.migrate().outside == 0 && set.rebalance().notFinite == 0);
  set.beginGatherGhosts(0.01);
  set.waitForGhosts();
  EXPECT(set.blockCount() == 1 && set.block(0).owned == 2 && set.block(0).ghosts == 0);
  set.gatherGhosts(0.1);
  set.scatterGhosts(0, Merge::Sum);
  set.refreshGhosts();
  set.scatterGhosts(0, Merge::Sum);
  set.beginRefreshGhosts();
  set.waitForGhosts();
  EXPECT(set.reduce(0, Merge::Sum) == std::vector<double>{ 12 });
  set.sort();
  set.mergeBack();
  EXPECT(set.download().at(0).properties.at(0).as<double>()[2] == 12);
  EXPECT(set.select(0).at(0) == std::vector<Index>{ 0 } && set.remove(0) == 1);
  set.finish();
  EXPECT(set.report().backend == Backend::Cpu);
}

void useGhosts()
{
  const GhostParameters usual;
  EXPECT(beginsWith(usual, field<ParticleDistribution>(usual.distribution),
    field<double>(usual.width), field<Choice>(usual.properties)));
  EXPECT(usual.width == 0 && !usual.properties);
  const GhostResult result;
  EXPECT(beginsWith(result, field<std::vector<HostParticles>>(result.blocks),
    field<ParticleLosses>(result.losses), field<Report>(result.report)));

  static_assert(std::is_convertible_v<ParticleGhosts*, Algorithm*>);
  hasMethod<ParticleGhosts,
    GhostResult(const Execution&, const ParticleLayout&, const Sources&, const GhostParameters&)>(
    &ParticleGhosts::run);
}

void useExchange()
{
  const LinkedParticles none;
  EXPECT(beginsWith(none, field<Index>(none.owned), field<Index>(none.ghosts),
    field<const std::int32_t*>(none.ownerBlocks), field<const Index*>(none.ownerIndices),
    field<const std::int32_t*>(none.images), field<std::vector<ArrayView>>(none.properties)));
  EXPECT(
    none.owned == 0 && none.ghosts == 0 && !none.ownerBlocks && !none.ownerIndices && !none.images);

  const ExchangedProperty property{ { ScalarType::Int16, 2 }, Merge::Maximum };
  EXPECT(property.bytes() == 4 && field<std::optional<Merge>>(property.merge) == Merge::Maximum);
  EXPECT(!ExchangedProperty().merge);

  const ExchangeResult result;
  EXPECT(beginsWith(result, field<std::vector<std::vector<HostArray>>>(result.blocks),
    field<Report>(result.report)));

  static_assert(std::is_convertible_v<BrokenLinks*, BadInput*>);
  EXPECT(
    std::string(BrokenLinks(std::string("a sign")).what()).find("a sign") != std::string::npos);

  static_assert(std::is_convertible_v<GhostExchange*, Algorithm*>);
  hasMethod<GhostExchange,
    ExchangeResult(const Execution&, const std::vector<ExchangedProperty>&,
      const std::vector<LinkedParticles>&)>(&GhostExchange::run);
}

void runGhostsAndExchange()
{
  const Pair pair;
  const HostParticles block =
    ParticleGhosts()
      .run({ Backend::Cpu }, pair.layout, pair.sources, { { pair.domain }, 0.1 })
      .blocks.at(0);
  EXPECT(block.owned == 2 && block.ghosts == 1);

  const double values[] = { 1, 2, 4 };
  const LinkedParticles linked{ 2, 1, block.ownerBlocks.as<std::int32_t>(),
    block.ownerIndices.as<Index>(), block.images.as<std::int32_t>(), { ArrayView::of(values, 3) } };
  const ExchangeResult result = GhostExchange().run(
    { Backend::Cpu }, { { { ScalarType::Float64, 1 }, Merge::Sum } }, { linked });
  const auto* sums = result.blocks.at(0).at(0).as<double>();
  EXPECT(sums[0] == 5 && sums[1] == 2 && sums[2] == 5);
}

void useGridding()
{
  const GridParameters usual;
  EXPECT(beginsWith(usual, field<std::array<Index, 3>>(usual.dimensions),
    field<ParticleDomain>(usual.domain), field<double>(usual.radius),
    field<std::optional<int>>(usual.mass), field<std::vector<int>>(usual.averaged),
    field<std::function<Extent(const Extent&)>>(usual.piece)));
  EXPECT(usual.dimensions == std::array<Index, 3>{ 100, 100, 100 } && usual.radius == 0);
  EXPECT(!usual.domain.box && !usual.mass && usual.averaged.empty() && !usual.piece);

  const GridResult none;
  EXPECT(beginsWith(none, field<Extent>(none.whole), field<Extent>(none.extent),
    field<Triple>(none.origin), field<Triple>(none.spacing), field<double>(none.radius),
    field<HostArray>(none.density), field<HostArray>(none.reached),
    field<std::vector<HostArray>>(none.averages), field<Index>(none.notFinite),
    field<Report>(none.report)));
  EXPECT(none.origin == Triple{} && none.spacing == Triple{ 1, 1, 1 } && none.radius == 0 &&
    none.notFinite == 0);

  hasFunction<std::pair<double, double>(double, double, Index)>(&originAndSpacing);
  EXPECT(originAndSpacing(1, 3, 5) == std::pair(1.0, 0.5));
}

void runGridding()
{
  static_assert(std::is_convertible_v<ParticlesToGrid*, Algorithm*>);
  hasMethod<ParticlesToGrid,
    GridResult(const Execution&, const ParticleLayout&, const Sources&, const GridParameters&)>(
    &ParticlesToGrid::run);

  const Pair pair;
  const GridResult grid = ParticlesToGrid().run(
    { Backend::Cpu }, pair.layout, pair.sources, { { 3, 3, 3 }, pair.domain, 0.25, {}, { 0 } });
  EXPECT(grid.extent.samples() == 27 && grid.density.type == ScalarType::Float64);
  EXPECT(grid.reached.as<std::int8_t>()[0] == 0 && grid.reached.as<std::int8_t>()[13] == 1);
  const double nearTheFirst = grid.averages.at(0).as<double>()[12];
  EXPECT(nearTheFirst > 2.999 && nearTheFirst < 3.001);
}

} // namespace

void useParticles()
{
  useDomain();
  useLayout();
  useBlocks();
  useParticleSet();
  runParticleSet();
  useGhosts();
  useExchange();
  runGhostsAndExchange();
  useGridding();
  runGridding();
}

} // namespace released
