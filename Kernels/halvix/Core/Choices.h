// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Errors.h"

#include <initializer_list>

namespace halvix
{

/// Throws BadInput unless `holds`. `allowed` completes the sentence "Give ...".
template <class Value>
void require(bool holds, const char* property, const Value& value, const std::string& allowed)
{
  if (!holds)
  {
    throw BadInput(text(property, " is ", value, ". Give ", allowed, "."));
  }
}

/// Throws BadInput unless the property's value `choice` is a valid index into `names`.
template <class Choice>
void requireChoice(const char* property, Choice choice, std::initializer_list<const char*> names)
{
  const auto count = static_cast<int>(names.size());
  if (static_cast<int>(choice) >= 0 && static_cast<int>(choice) < count)
  {
    return;
  }
  std::string list;
  for (int number = 0; number < count; ++number)
  {
    const char* const joint = number + 1 < count ? ", " : " or ";
    list += text(number > 0 ? joint : "", names.begin()[number], " (", number, ")");
  }
  throw BadInput(text(property, " is ", static_cast<int>(choice), ". Set it to ", list, "."));
}

} // namespace halvix
