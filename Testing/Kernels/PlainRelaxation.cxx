// SPDX-License-Identifier: BSD-3-Clause
#include "PlainRelaxation.h"

#include <algorithm>
#include <map>

namespace halvix::test
{

using Fixed = RelaxationParameters::Fixed;

PlainRelaxation::PlainRelaxation(
  const System<double>& system, const RelaxationParameters& parameters)
  : filled(system.samples())
  , system_(system)
  , parameters_(parameters)
  , guess_(system.field)
{
  double sum = 0;
  double known = 0;
  for (Index sample = 0; sample < system.samples(); ++sample)
  {
    const double value = system.field[sample];
    inside_.push_back((system.domain.empty() || system.domain[sample]) &&
      (system.conductivity.empty() || system.conductivity[sample] != 0));
    missing_.push_back(std::isnan(value) || value == parameters.missingValue);
    sum += inside_.back() && !missing_.back() ? value : 0;
    known += inside_.back() && !missing_.back() ? 1 : 0;
  }
  chooseFixed();
  dropOpenGaps();
  judgeFreeRegions();
  for (Index sample = 0; sample < system.samples(); ++sample)
  {
    if (inside_[sample] && !fixed_[sample])
    {
      equations_.push_back(equationOf(sample));
      filled[sample] = missing_[sample];
      guess_[sample] = missing_[sample] ? sum / known : guess_[sample];
    }
  }
}

void PlainRelaxation::chooseFixed()
{
  Fixed fixed = parameters_.fixed;
  if (fixed == Fixed::Automatic)
  {
    fixed = Fixed::Border;
    for (Index sample = 0; sample < system_.samples(); ++sample)
    {
      fixed = missing_[sample] ? Fixed::Known : fixed;
    }
    fixed = system_.coefficients.empty() ? fixed : Fixed::None;
    fixed = system_.mask.empty() ? fixed : Fixed::Mask;
  }
  for (Index sample = 0; sample < system_.samples(); ++sample)
  {
    fixed_.push_back(inside_[sample] && !missing_[sample] &&
      (fixed == Fixed::Known || (fixed == Fixed::Border && onBorder(sample)) ||
        (fixed == Fixed::Mask && system_.mask[sample])));
  }
}

void PlainRelaxation::dropOpenGaps()
{
  for (const std::vector<Index>& gap : regionsOf(missing_))
  {
    const bool isOpen = std::any_of(gap.begin(), gap.end(), [&](Index at) { return onBorder(at); });
    for (const Index sample : gap)
    {
      inside_[sample] = inside_[sample] && !(isOpen && parameters_.keepOpenGaps);
    }
  }
}

void PlainRelaxation::judgeFreeRegions()
{
  std::vector<bool> isFree;
  for (Index sample = 0; sample < system_.samples(); ++sample)
  {
    isFree.push_back(inside_[sample] && !fixed_[sample]);
  }
  for (const std::vector<Index>& region : regionsOf(isFree))
  {
    bool isAnchored = false;
    bool anyKnown = false;
    for (const Index sample : region)
    {
      anyKnown = anyKnown || !missing_[sample];
      for (const Index neighbour : neighboursOf(sample))
      {
        isAnchored = isAnchored || fixed_[neighbour];
      }
    }
    if (!isAnchored && anyKnown)
    {
      floating.push_back(region);
    }
    for (const Index sample : isAnchored || anyKnown ? std::vector<Index>() : region)
    {
      inside_[sample] = false;
      ++stranded;
    }
  }
}

Index PlainRelaxation::neighbourOf(Index sample, int axis, int side) const
{
  const auto& size = system_.extent.size;
  const std::array<Index, 3> strides{ 1, size[0], size[0] * size[1] };
  const Index index = sample / strides[axis] % size[axis];
  const Index wrapped = (index + side + size[axis]) % size[axis];
  const bool exists = size[axis] > 1 && (wrapped == index + side || parameters_.periodic[axis]);
  return exists ? sample + (wrapped - index) * strides[axis] : -1;
}

std::vector<Index> PlainRelaxation::neighboursOf(Index sample) const
{
  std::vector<Index> neighbours;
  for (int direction = 0; direction < 6; ++direction)
  {
    if (const Index other = neighbourOf(sample, direction / 2, direction % 2 * 2 - 1); other >= 0)
    {
      neighbours.push_back(other);
    }
  }
  return neighbours;
}

bool PlainRelaxation::onBorder(Index sample) const
{
  const auto& size = system_.extent.size;
  const auto axes = 3 - std::count(size.begin(), size.end(), 1);
  return static_cast<Index>(neighboursOf(sample).size()) < 2 * axes;
}

std::vector<std::vector<Index>> PlainRelaxation::regionsOf(std::vector<bool> members) const
{
  std::vector<std::vector<Index>> regions;
  for (Index seed = 0; seed < system_.samples(); ++seed)
  {
    if (!members[seed])
    {
      continue;
    }
    std::vector<Index>& region = regions.emplace_back(1, seed);
    members[seed] = false;
    for (std::size_t next = 0; next < region.size(); ++next)
    {
      for (const Index neighbour : neighboursOf(region[next]))
      {
        if (members[neighbour])
        {
          members[neighbour] = false;
          region.push_back(neighbour);
        }
      }
    }
  }
  return regions;
}

PlainRelaxation::Equation PlainRelaxation::equationOf(Index sample) const
{
  const Index count = static_cast<Index>(system_.coefficients.size()) / system_.samples();
  const Index centre = sample * count + count / 2;
  const auto conductivity = [&](Index at)
  { return system_.conductivity.empty() ? 1 : system_.conductivity[at]; };
  Equation equation{ sample, count > 0 ? system_.coefficients[centre] : 0,
    system_.source.empty() ? 0 : system_.source[sample] };
  int longAxes = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    longAxes += system_.extent.size[axis] > 1 ? 1 : 0;
    for (const int side : { -1, 1 })
    {
      const Index other = neighbourOf(sample, axis, side);
      if (other < 0 || !inside_[other])
      {
        continue;
      }
      const double flow = 2 * conductivity(sample) * conductivity(other) /
        (conductivity(sample) + conductivity(other)) / std::pow(system_.spacing[axis], 2);
      equation.diagonal += count > 0 ? 0 : flow;
      equation.neighbours.emplace_back(
        other, count > 0 ? system_.coefficients[centre + side * longAxes] : -flow);
    }
  }
  return equation;
}

double PlainRelaxation::changeIn(const Equation& equation, const std::vector<double>& values)
{
  double sum = equation.source;
  for (const auto& [other, coefficient] : equation.neighbours)
  {
    sum -= coefficient * values[other];
  }
  return equation.diagonal == 0 ? 0 : sum / equation.diagonal - values[equation.sample];
}

std::vector<double> PlainRelaxation::swept(Index sweeps) const
{
  std::vector<double> values = guess_;
  for (Index sweep = 0; sweep < sweeps; ++sweep)
  {
    const std::vector<double> old = values;
    for (const Equation& equation : equations_)
    {
      values[equation.sample] += parameters_.weight * changeIn(equation, old);
    }
  }
  return values;
}

double PlainRelaxation::residualOf(const std::vector<double>& values) const
{
  double now = 0;
  double first = 0;
  for (const Equation& equation : equations_)
  {
    now += std::pow(changeIn(equation, values), 2);
    first += std::pow(changeIn(equation, guess_), 2);
  }
  return first > 0 ? std::sqrt(now / first) : 0;
}

std::vector<double> PlainRelaxation::solved() const
{
  // One row for each sample. That of a held sample says that it keeps its value.
  const Index count = system_.samples();
  std::vector<std::map<Index, long double>> rows(count);
  std::vector<long double> right(guess_.begin(), guess_.end());
  for (const Equation& equation : equations_)
  {
    right[equation.sample] = equation.source;
    for (const auto& [other, coefficient] : equation.neighbours)
    {
      rows[equation.sample][other] += coefficient;
      rows[equation.sample][equation.sample] -= coefficient;
    }
  }
  for (const std::vector<Index>& region : floating)
  {
    rows[region[0]].clear();
  }
  for (Index sample = 0; sample < count; ++sample)
  {
    std::map<Index, long double>& row = rows[sample];
    row.try_emplace(sample, 1);
    while (row.begin()->first < sample)
    {
      const auto [earlier, value] = *row.begin();
      const long double factor = value / rows[earlier].begin()->second;
      for (const auto& [column, entry] : rows[earlier])
      {
        row[column] -= factor * entry;
      }
      right[sample] -= factor * right[earlier];
      row.erase(earlier);
    }
  }
  for (Index sample = count - 1; sample >= 0; --sample)
  {
    for (auto entry = std::next(rows[sample].begin()); entry != rows[sample].end(); ++entry)
    {
      right[sample] -= entry->second * right[entry->first];
    }
    right[sample] /= rows[sample].begin()->second;
  }
  std::vector<double> values(right.begin(), right.end());
  for (const std::vector<Index>& region : floating)
  {
    double shift = 0;
    for (const Index sample : region)
    {
      shift += (guess_[sample] - values[sample]) / static_cast<double>(region.size());
    }
    for (const Index sample : region)
    {
      values[sample] += shift;
    }
  }
  return values;
}

} // namespace halvix::test
