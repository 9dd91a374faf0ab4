// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

namespace halvix
{

/// The list of `valueOf(0)` to `valueOf(count - 1)`, which are called in that order.
template <class Count, class ValueOf>
auto tabulated(Count count, const ValueOf& valueOf)
{
  std::vector<std::decay_t<decltype(valueOf(count))>> values;
  values.reserve(count);
  for (Count index = 0; index < count; ++index)
  {
    values.push_back(valueOf(index));
  }
  return values;
}

/// The list of `valueOf(item)` for each item. `valueOf` may be a pointer to a member.
template <class Items, class ValueOf>
auto mapped(Items& items, const ValueOf& valueOf)
{
  return tabulated(
    items.size(), [&](std::size_t index) { return std::invoke(valueOf, items[index]); });
}

/// The range that holds a number, given the ascending first number of each range.
template <class Starts, class Number>
int rangeOf(const Starts& starts, Number number)
{
  return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), number) - starts.begin()) -
    1;
}

/// The upper of the two middle values, if their number is even. There must be some.
template <class T>
T medianOf(std::vector<T> values)
{
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The lists, end to end.
template <class T>
std::vector<T> joined(std::vector<std::vector<T>> lists)
{
  for (std::size_t index = 1; index < lists.size(); ++index)
  {
    lists[0].insert(lists[0].end(), lists[index].begin(), lists[index].end());
  }
  return lists.empty() ? std::vector<T>() : std::move(lists[0]);
}

} // namespace halvix
