// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Bindings.h"

#include "halvix/Runtime/Algorithm.h"

namespace halvix::python
{

/// Binds a method `name(execution, progress, *arguments)` that releases the GIL. It takes the GIL
/// back fifty times a second, to look for Ctrl-C and to call `progress`. An exception there ends
/// the run.
template <class Kind, class Result, class... Arguments>
void bindRun(
  nb::class_<Kind>& kind, const char* name, Result (Kind::*run)(const Execution&, Arguments...))
{
  kind.def(name,
    [run](
      Kind& algorithm, Execution execution, const nb::callable& progress, Arguments... arguments)
    {
      std::exception_ptr raised;
      execution.progress = [&](double fraction)
      {
        const nb::gil_scoped_acquire gil;
        try
        {
          if (PyErr_CheckSignals() != 0)
          {
            throw nb::python_error();
          }
          progress(fraction);
        }
        catch (const nb::python_error&)
        {
          raised = std::current_exception();
        }
        return !raised;
      };
      try
      {
        const nb::gil_scoped_release released;
        return (algorithm.*run)(execution, arguments...);
      }
      catch (const Error&)
      {
        std::rethrow_exception(raised ? raised : std::current_exception());
      }
    });
}

/// Binds a class with the one method `run`.
template <class Kind, class Result, class... Arguments>
void bindAlgorithm(
  nb::module_& module, const char* name, Result (Kind::*run)(const Execution&, Arguments...))
{
  bindRun(nb::class_<Kind>(module, name).def(nb::init<>()), "run", run);
}

} // namespace halvix::python
