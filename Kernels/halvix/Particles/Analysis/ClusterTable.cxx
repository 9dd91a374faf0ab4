// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Analysis/ClusterTable.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Primitives/Host/MergeSort.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Primitives/MergeSort.h"
#include "halvix/Primitives/Selection.h"

namespace halvix::particles
{
namespace
{

template <class Real>
class ClusterTable
{
public:
  using Key = ClusterKey<Real>;

  ClusterTable(const Analysed<Real>& particles, const Components& components,
    const PerSubdomain<Local>& labels, Index minimumSize, ClusterResult& result)
    : particles_(particles)
    , subdomains_(particles.sorted.subdomains())
    , components_(components)
    , labels_(labels)
    , minimumSize_(minimumSize)
    , result_(result)
    , counts_(
        tabulated(subdomains_.size(), [&](int local) { return components.labelCount(local); }))
  {
    subdomains_.team().beginPhase("measure");
    findKeys();
    findCenters();
  }

  PerSubdomain<IdAndSize> number()
  {
    subdomains_.team().beginPhase("number");
    PerSubdomain<IdAndSize> byLabel = subdomains_.allocate<IdAndSize>(counts_);
    subdomains_.team().forEach(
      [&](Partition& partition)
      {
        const int local = partition.index();
        launch(
          partition, counts_[local], MeasureLabels<Real>{ at(keys_, local), at(byLabel, local) });
        keepRows(partition, keys_[local], minimumSize_);
        mergeSort(partition, keys_[local], ByFallingSize{});
      });
    const PerSubdomain<Index> ids = subdomains_.total() > 1 ? mergeRows() : PerSubdomain<Index>();
    if (subdomains_.total() == 1)
    {
      allocateTable(rowsOf(0), result_, true);
      downloadRows(0, result_);
    }
    subdomains_.team().deliver({ &result_.clusterSizes, &result_.masses, &result_.centers });
    moments_.clear();
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      launch(subdomains_[local], rowsOf(local),
        NameLabels<Real>{ at(keys_, local), at(ids, local), at(byLabel, local) });
    }
    components_.share(byLabel,
      [](IdAndSize& total, const IdAndSize& other) { total.id = std::max(total.id, other.id); });
    return byLabel;
  }

private:
  template <class T>
  [[nodiscard]] T* at(const PerSubdomain<T>& buffers, int local) const
  {
    return subdomains_.address(buffers, local);
  }

  [[nodiscard]] const spatial::SiteTree<Real>& tree(int local) const
  {
    return particles_.sorted.sites.tree(local);
  }

  /// Once number() has kept their keys.
  [[nodiscard]] Index rowsOf(int local) const { return keys_[local].size(); }

  static void keepRows(Partition& partition, Buffer<Key>& keys, Index minimumSize)
  {
    const Buffer<Slot> labels =
      Selection(partition, keys.size(), HasRow<Real>{ partition.address(keys), minimumSize })
        .list();
    Buffer<Key> kept = partition.allocate<Key>(labels.size());
    launch(partition, kept.size(),
      Gather<Key, Slot>{
        partition.address(keys), partition.address(labels), partition.address(kept) });
    keys = std::move(kept);
  }

  void findKeys()
  {
    keys_ = subdomains_.allocateZeros<Key>(counts_);
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      const auto* const sites = subdomains_[local].address(tree(local).sites);
      launch(subdomains_[local], labels_[local].size(),
        SumByLabel<CountMembers<Real>>{ { sites, at(labels_, local), at(keys_, local) } });
      launch(subdomains_[local], counts_[local], FinishKeys<Real>{ sites, at(keys_, local) });
    }
    components_.share(
      keys_,
      [](Key& total, const Key& other)
      {
        total = { total.size + other.size,
          isBefore(other.least, total.least) ? other.least : total.least, 0 };
      },
      [](const Key& total, const Key& own, bool isFirst) {
        return Key{ isFirst ? total.size : -total.size, total.least, own.label };
      });
  }

  [[nodiscard]] ClusterFrame frame() const
  {
    const PeriodicCell& cell = particles_.sorted.cell;
    ClusterFrame made{ cell.periods(), cell.shear(), {}, result_.linkingLength,
      longestSideOf(particles_.sorted.sites.bounds()), 2 * cell.periods().span() };
    for (int axis = 0; axis < 3; ++axis)
    {
      made.slicesPerLength[axis] = cell.period[axis] > 0 ? Spread::slices / cell.period[axis] : 0;
    }
    // Across a flat z, the sites lie at 0.
    made.shear.origin[2] -= particles_.sorted.thick[2] ? 0 : particles_.box.low[2];
    return made;
  }

  void findCuts(const PerSubdomain<Spread>& spreads)
  {
    const ClusterFrame cell = frame();
    Point reach = cell.shear.reachOf(cell.linkingLength);
    for (int axis = 0; axis < 3; ++axis)
    {
      reach[axis] *= cell.slicesPerLength[axis];
    }
    const PerSubdomain<Index> doubtful =
      subdomains_.allocateZeros<Index>(std::vector<Index>(subdomains_.size(), 1));
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      launch(subdomains_[local], counts_[local],
        FindCuts<Real>{ at(keys_, local), at(spreads, local), reach, at(doubtful, local),
          std::max<Index>(minimumSize_, 2) });
    }
    // Reading the count waits for the device, and the usual short link can leave no doubt.
    const auto axis = std::max_element(reach.begin(), reach.end()) - reach.begin();
    if (const Index all = reach[axis] > Spread::leastGap ? sumOf(doubtful) : 0; all > 0)
    {
      result_.warnings.push_back(text("The centre may be wrong for ", all,
        " of the clusters. They span most of the periodic domain, which is only a few links wide "
        "along ",
        "xyz"[axis],
        ". Their other results are right. To find these centres, repeat the "
        "particles along that edge, and enlarge Box to match."));
    }
  }

  /// The sum of one counter on each subdomain, over all ranks.
  [[nodiscard]] Index sumOf(const PerSubdomain<Index>& counters) const
  {
    Index own = 0;
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      own += subdomains_[local].readLast(counters[local]);
    }
    return subdomains_.ranks().sum(own);
  }

  void findCenters()
  {
    const bool hasMasses = !particles_.values.empty();
    const auto membersOn = [&](int local)
    {
      const Partition& partition = subdomains_[local];
      return Members<Real>{ partition.address(tree(local).sites), at(labels_, local),
        partition.address(tree(local).siteOfPoint), at(particles_.values, local), frame() };
    };
    const auto itemsOn = [&](int local)
    { return hasMasses ? particles_.values[local].size() : labels_[local].size(); };
    const auto merge = [](auto& total, const auto& other) { total.merge(other); };

    const PerSubdomain<Spread> spreads = subdomains_.allocateZeros<Spread>(counts_);
    const PerSubdomain<Index> unknown =
      subdomains_.allocateZeros<Index>(std::vector<Index>(subdomains_.size(), 1));
    for (int local = 0; local < subdomains_.size() && (hasMasses || frame().periods.any()); ++local)
    {
      launch(subdomains_[local], itemsOn(local),
        SumByLabel<CountSpreads<Real>>{
          { membersOn(local), at(spreads, local), at(unknown, local) } });
    }
    components_.share(spreads, merge);
    findCuts(spreads);
    moments_ = subdomains_.allocateZeros<Moments>(counts_);
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      launch(subdomains_[local], itemsOn(local),
        SumByLabel<CountMoments<Real>>{
          { membersOn(local), at(keys_, local), at(spreads, local), at(moments_, local) } });
    }
    components_.share(moments_, merge);
    const auto flat = [&](int axis)
    { return particles_.sorted.thick[axis] ? 0 : particles_.box.low[axis]; };
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      launch(subdomains_[local], counts_[local],
        FinishMoments<Real>{ frame(), hasMasses, { flat(0), flat(1), flat(2) }, at(keys_, local),
          at(spreads, local), at(moments_, local) });
    }
    if (const Index all = sumOf(unknown); all > 0)
    {
      result_.warnings.push_back(text("Mass is not finite for ", all,
        " of the particles, and counts as 0. Correct the array, or remove them with Threshold."));
    }
  }

  void allocateTable(Index rows, ClusterResult& table, bool isFinal) const
  {
    table.clusterSizes = { nullptr, ScalarType::Int64, rows };
    table.masses = { nullptr, ScalarType::Float64, rows };
    table.centers = { nullptr, ScalarType::Float64, 3 * rows };
    subdomains_.team().allocateOutput(
      { &table.clusterSizes, &table.masses, &table.centers }, isFinal);
  }

  void downloadRows(int local, const ClusterResult& table) const
  {
    constexpr Index round = 2 * MiB;
    constexpr Index rowBytes = bytesOf<Index> + bytesOf<MassAndCenter>;
    DownloadQueue downloads(subdomains_[local], 2 * round * rowBytes + KiB);
    for (Index first = 0; first < rowsOf(local); first += round)
    {
      const Index count = std::min(round, rowsOf(local) - first);
      downloads.open(count * rowBytes, 3);
      launch(subdomains_[local], count,
        WriteClusterRows<Real>{ at(keys_, local) + first,
          reinterpret_cast<const MassAndCenter*>(at(moments_, local)),
          static_cast<Index*>(downloads.stage(table.clusterSizes.slice(first, count))),
          static_cast<double*>(downloads.stage(table.masses.slice(first, count))),
          static_cast<Vector*>(downloads.stage(table.centers.slice(3 * first, 3 * count))) });
      downloads.send();
    }
    downloads.finish();
  }

  struct Row
  {
    Key key;
    MassAndCenter value;

    /// Among the rows of all ranks, before they are sorted.
    Index place;
  };

  [[nodiscard]] std::vector<Row> ownRows() const
  {
    std::vector<Row> rows;
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      ClusterResult own;
      allocateTable(rowsOf(local), own, false);
      downloadRows(local, own);
      const std::vector<Key> keys = subdomains_[local].read(keys_[local]);
      for (Index row = 0; row < rowsOf(local); ++row)
      {
        rows.push_back(
          { keys[row], { own.masses.as<double>()[row], own.centers.as<Vector>()[row] }, 0 });
      }
    }
    return rows;
  }

  /// The first rank, which gets the whole table, sorts it and sends back the rows' ids.
  PerSubdomain<Index> mergeRows()
  {
    const Collectives ranks = subdomains_.ranks();
    std::vector<std::vector<Row>> lists(ranks.size());
    lists[0] = ownRows();
    lists = ranks.allToAll(lists);
    const auto sizes = mapped(lists, &std::vector<Row>::size);
    std::vector<Row> rows = joined(std::move(lists));
    const auto count = static_cast<Index>(rows.size());
    forEachOnHost(count, [&](Index row) { rows[row].place = row; });
    sortOnHost(
      rows, [](const Row& one, const Row& other) { return ByFallingSize{}(one.key, other.key); },
      subdomains_.team().progress());
    allocateTable(count, result_, false);
    std::vector<Index> ids(count);
    forEachOnHost(count,
      [&](Index id)
      {
        ids[rows[id].place] = id;
        result_.clusterSizes.as<Index>()[id] = rows[id].key.size;
        result_.masses.as<double>()[id] = rows[id].value.mass;
        result_.centers.as<Vector>()[id] = rows[id].value.center;
      });
    auto next = ids.begin();
    const auto take = [&](Index size)
    {
      next += size;
      return std::vector(next - size, next);
    };
    ids = joined(ranks.allToAll(mapped(sizes, take)));
    next = ids.begin();
    return tabulated(subdomains_.size(),
      [&](int local) { return subdomains_[local].copyOf(take(rowsOf(local))); });
  }

  const Analysed<Real>& particles_;
  const Subdomains& subdomains_;
  const Components& components_;
  const PerSubdomain<Local>& labels_;
  Index minimumSize_;
  ClusterResult& result_;

  /// Each subdomain's labels.
  std::vector<Index> counts_;

  /// By label, until number() keeps the rows' keys and sorts them.
  PerSubdomain<Key> keys_;
  PerSubdomain<Moments> moments_;
};

} // namespace

template <class Real>
PerSubdomain<IdAndSize> tabulateClusters(const Analysed<Real>& particles,
  const Components& components, const PerSubdomain<Local>& labels, Index minimumSize,
  ClusterResult& result)
{
  return ClusterTable<Real>(particles, components, labels, minimumSize, result).number();
}

template PerSubdomain<IdAndSize> tabulateClusters(
  const Analysed<float>&, const Components&, const PerSubdomain<Local>&, Index, ClusterResult&);
template PerSubdomain<IdAndSize> tabulateClusters(
  const Analysed<double>&, const Components&, const PerSubdomain<Local>&, Index, ClusterResult&);

} // namespace halvix::particles
