// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Strided.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

/// The private module halvix._core: Kernels' classes and structs, under Python's spelling.
namespace halvix::python
{

namespace nb = nanobind;

/// A strided array, and the owner of its memory: a caller's array or an algorithm's output.
struct View
{
  StridedView layout;
  int rank = 0;
  std::shared_ptr<void> owner;

  /// Whether its bytes are exported as booleans.
  bool isBool = false;

  View() = default;
  explicit View(const Array& array);

  /// Throws InternalError unless the values are evenly spaced.
  operator ArrayView() const;
};

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// Binds a struct of inputs. It takes attributes from Python, to hold the arrays that it points to.
template <class T>
nb::class_<T> bindInputs(nb::module_& module, const char* name)
{
  return nb::class_<T>(module, name, nb::dynamic_attr()).def(nb::init<>());
}

void bindViews(nb::module_& module);
void bindHostSteps(nb::module_& module);
void bindSurfaceFamily(nb::module_& module);
void bindScanFamily(nb::module_& module);
void bindFieldFamily(nb::module_& module);
void bindParticleFamily(nb::module_& module);

} // namespace halvix::python
