// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Sparse/NodeKernels.h"

namespace halvix::relaxation
{

/// What decides whether a hole is filled.
struct HoleShape
{
  Index samples = 0;
  Index touchesBorder = 0;
  Index touchesKnown = 0;

  HALVIX_PORTABLE void addTo(HoleShape& total) const
  {
    atomic::add(&total.samples, samples);
    atomic::max(&total.touchesBorder, touchesBorder);
    atomic::max(&total.touchesKnown, touchesKnown);
  }
};

/// For each own node: the bits 1 if it lies on the border, and 2 if it has a known neighbour.
struct FindContacts
{
  NodesView nodes;
  std::uint8_t* contacts;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const std::array<bool, 3>& linked = nodes.lattice.linked;
    int lacking = 2 * (linked[0] + linked[1] + linked[2]);
    bool touchesKnown = false;
    nodes.lattice.forEachNeighbour(nodes.placeOf(node),
      [&](int /*direction*/, const Place& beside)
      {
        --lacking;
        touchesKnown |= nodes.nodeAt(beside) == noNode;
      });
    contacts[node] = (lacking > 0 ? 1 : 0) | (touchesKnown ? 2 : 0);
  }
};

struct CountHoleShapes
{
  using Totals = HoleShape;

  Index ownNodes;
  const std::uint8_t* contacts;

  HALVIX_PORTABLE void operator()(Index node, Local /*label*/, HoleShape& shape) const
  {
    if (node < ownNodes)
    {
      ++shape.samples;
      shape.touchesBorder |= contacts[node] & 1;
      shape.touchesKnown |= contacts[node] >> 1;
    }
  }
};

/// The known samples in the nodes' equations. Each is a term of one node's load.
struct TermsView
{
  /// For each own node, and one more.
  std::uint32_t* firsts;

  /// Numbers in the whole extent.
  Index* samples = nullptr;
  double* weights = nullptr;

  /// Counts a node's terms into `firsts` or, once there are `samples`, writes them.
  /// `forEach(visit)` calls `visit(sample, weight)` for each.
  template <class ForEach>
  HALVIX_PORTABLE void list(Index node, const ForEach& forEach) const
  {
    std::uint32_t next = samples ? firsts[node] : 0;
    if (samples && firsts[node + 1] == next)
    {
      return;
    }
    forEach(
      [&](Index sample, double weight)
      {
        if (samples)
        {
          samples[next] = sample;
          weights[next] = weight;
        }
        ++next;
      });
    if (!samples)
    {
      firsts[node] = next;
    }
  }
};

/// For each own node.
struct ListHarmonicTerms
{
  NodesView nodes;
  MetricView metric;
  TermsView terms;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    terms.list(node,
      [&](const auto& visit)
      {
        const Place place = nodes.placeOf(node);
        nodes.lattice.forEachNeighbour(place,
          [&](int direction, const Place& beside)
          {
            if (nodes.nodeAt(beside) == noNode)
            {
              visit(
                nodes.lattice.whole.numberOf(beside), metric.weightOf(place, direction, beside));
            }
          });
      });
  }
};

/// The least and the greatest value round a hole, as integers that start at 0 and only rise.
struct RimRange
{
  std::uint64_t ofNegatedLeast = 0;
  std::uint64_t ofGreatest = 0;

  [[nodiscard]] Range range() const
  {
    return ofGreatest == 0 ? Range{}
                           : Range{ -doubleOfKey(ofNegatedLeast), doubleOfKey(ofGreatest) };
  }

  HALVIX_PORTABLE void addTo(RimRange& total) const
  {
    atomic::max(&total.ofNegatedLeast, ofNegatedLeast);
    atomic::max(&total.ofGreatest, ofGreatest);
  }
};

struct FindRimRanges
{
  using Totals = RimRange;

  Index ownNodes;
  const std::uint32_t* firsts;
  const double* values;

  HALVIX_PORTABLE void operator()(Index node, Local /*label*/, RimRange& range) const
  {
    for (Index term = node < ownNodes ? firsts[node] : 0,
               end = node < ownNodes ? firsts[node + 1] : 0;
         term < end; ++term)
    {
      range.ofNegatedLeast = std::max(range.ofNegatedLeast, orderedKeyOf(-values[term]));
      range.ofGreatest = std::max(range.ofGreatest, orderedKeyOf(values[term]));
    }
  }
};

/// A hole is solved in units that put the values round it between -1 and 1.
struct HoleUnits
{
  double middle = 0;
  double halfWidth = 0;

  /// Of the result.
  Range bounds;

  [[nodiscard]] HALVIX_PORTABLE double scaled(double value) const
  {
    return halfWidth > 0 ? (value - middle) / halfWidth : 0;
  }
};

/// For each node and ghost: the first guess, and the own nodes' loads.
struct StartHoles
{
  Index ownNodes;
  const Local* labels;
  const HoleUnits* units;
  TermsView terms;
  const double* values;
  double* loads;
  double* solution;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const HoleUnits& own = units[labels[node]];
    solution[node] = 0;
    if (node < ownNodes)
    {
      double load = 0;
      for (std::uint32_t term = terms.firsts[node]; term < terms.firsts[node + 1]; ++term)
      {
        load += terms.weights[term] * own.scaled(values[term]);
      }
      loads[node] = load;
    }
  }
};

/// For each own node: its value in the field's units.
struct FinishHoles
{
  const Local* labels;
  const HoleUnits* units;
  const double* solution;
  void* values;
  bool inDouble;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const HoleUnits& own = units[labels[node]];
    const double value = own.middle + own.halfWidth * solution[node];
    storeReal(values, inDouble, node,
      value < own.bounds.low      ? own.bounds.low
        : value > own.bounds.high ? own.bounds.high
                                  : value);
  }
};

} // namespace halvix::relaxation
