#pragma once

#include "halvix/Neighbors/GuestKernels.h"
#include "halvix/Neighbors/Guests.h"

namespace halvix::neighbors
{

/// The edges from each site of a cloud to some of its nearest, in the order of Nearest. It is the
/// same graph however the cloud is divided.
struct Graph
{
  /// For each piece. `inner` has a row for every site, which is empty if `border` has one. Only the
  /// latter name guests, so the former can be worked on while the halo travels.
  std::vector<Rows> inner;
  std::vector<Rows> border;

  /// For each piece: its sites and then its guests.
  std::vector<Index> sizes;

  /// None for a single piece.
  std::optional<HaloPlan> halo;
};

// A rule picks a site's edges while its candidates are still on chip. It has
// `operator()(Nearest<Real>&, const Keep& keep)`, which calls `keep(place)` for each in turn.

/// The plain k-nearest-neighbour graph.
struct KeepNearest
{
  template <class Real, class Keep>
  HALVIX_PORTABLE void operator()(Nearest<Real>& nearest, const Keep& keep) const
  {
    for (int place = 0; place < nearest.size(); ++place)
    {
      keep(place);
    }
  }
};

/// For each row of a round. Instantiate it as a lone kernel, with HostSearch.h or CudaSearch.cuh.
template <class Real, class Rule>
struct FindRows
{
  Forest<Real> forest;
  int neighbors;
  Rule rule;

  /// If not null, a site that reaches out of the territory notes here how far, and gets no edges.
  Grade* reaches = nullptr;
  Box territory{};

  /// Null: each row's site is its number.
  const Slot* sites = nullptr;

  Index firstRow = 0;
  Draft draft{};

  [[nodiscard]] HALVIX_PORTABLE Local siteOf(Index row) const
  {
    return static_cast<Local>(sites ? sites[firstRow + row] : firstRow + row);
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Vector position = vectorOf(forest.own.sites[siteOf(row)]);
    Nearest<Real> nearest(forest, position, neighbors);
    nearest.searchAround(siteOf(row));
    nearest.searchGuests();
    write(row, position, nearest);
  }

  HALVIX_PORTABLE void write(Index row, const Vector& position, Nearest<Real>& nearest) const
  {
    const bool isSettled = !reaches || nearest.reach() < territory.gradeOfWayOut(position);
    if (reaches)
    {
      reaches[siteOf(row)] = isSettled ? settled : nearest.reach();
    }
    Draft::Shape shape;
    if (isSettled)
    {
      const Local own = siteOf(row);
      rule(nearest, [&](int place) { draft.append(row, shape, nearest.site(place) - own); });
    }
    draft.shapes[row] = shape;
  }
};

template <class Real, class Rule>
Rows findRows(
  Partition& partition, Buffer<Slot> sites, FindRows<Real, Rule> kernel, double progress)
{
  kernel.sites = partition.address(sites);
  const Index count = sites ? sites.size() : kernel.forest.own.count;
  return collectRows(partition, count, std::move(sites), kernel.neighbors, progress,
    [&](Index first, Index rows, const Draft& draft)
    {
      kernel.firstRow = first;
      kernel.draft = draft;
      launch(partition, rows, kernel);
    });
}

/// All ranks call this. `progress` is the fraction of the run that it is worth.
template <class Real, class Rule>
Graph connect(const SiteCloud<Real>& cloud, int neighbors, const Rule& rule, double progress)
{
  const Pieces& pieces = cloud.pieces();
  Team& team = pieces.team();
  const bool isDivided = pieces.total() > 1;
  Graph graph{ std::vector<Rows>(pieces.size()), std::vector<Rows>(pieces.size()),
    std::vector<Index>(pieces.size()), std::nullopt };
  Spread<Grade> reaches(pieces.size());
  Spread<Slot> borders(pieces.size());

  std::optional<Phase> phase(std::in_place, team.progress(), "search");
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const TreeView<Real> tree = cloud.tree(local).viewOn(partition);
      graph.sizes[local] = tree.count;
      reaches[local] = partition.allocate<Grade>(isDivided ? tree.count : 0);
      Grade* const reach = partition.address(reaches[local]);
      graph.inner[local] = findRows(partition, {},
        FindRows<Real, Rule>{ { tree, {} }, neighbors, rule, reach, cloud.territory(local) },
        progress / pieces.size());
      if (reach)
      {
        borders[local] = Selection(partition, tree.count, IsUnsettled{ reach }).list();
      }
    });
  if (!isDivided)
  {
    return graph;
  }

  phase.emplace(team.progress(), "borders");
  const std::vector<Guests<Real>> guests = inviteGuests(cloud, borders, reaches, neighbors);
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Forest<Real> forest{ cloud.tree(local).viewOn(partition),
        guests[local].tree.viewOn(partition) };
      graph.sizes[local] += forest.guests.count;
      if (borders[local])
      {
        graph.border[local] = findRows(
          partition, std::move(borders[local]), FindRows<Real, Rule>{ forest, neighbors, rule }, 0);
      }
    });
  graph.halo.emplace(planHalo(cloud, guests, graph.border));
  return graph;
}

} // namespace halvix::neighbors
