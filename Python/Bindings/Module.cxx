// SPDX-License-Identifier: BSD-3-Clause
#include "Bindings.h"

#include "halvix/Core/Errors.h"
#include "halvix/Core/Execution.h"
#include "halvix/Core/Extent.h"
#include "halvix/Spatial/Box.h"

namespace halvix::python
{
namespace
{

/// The name of the error's class in halvix.errors.
const char* classOf(const Error* error)
{
  return dynamic_cast<const BadInput*>(error)       ? "BadInputError"
    : dynamic_cast<const OutOfHostMemory*>(error)   ? "OutOfHostMemoryError"
    : dynamic_cast<const OutOfDeviceMemory*>(error) ? "OutOfDeviceMemoryError"
    : dynamic_cast<const NoDevice*>(error)          ? "NoDeviceError"
    : dynamic_cast<const DeviceError*>(error)       ? "DeviceError"
                                                    : "HalvixError";
}

void translate(const std::exception_ptr& thrown, void* /*payload*/)
{
  try
  {
    std::rethrow_exception(thrown);
  }
  catch (const Error& error)
  {
    PyErr_SetString(
      nb::module_::import_("halvix.errors").attr(classOf(&error)).ptr(), error.what());
  }
}

void bindExecution(nb::module_& module)
{
  nb::enum_<Backend>(module, "Backend")
    .value("auto", Backend::Auto)
    .value("cuda", Backend::Cuda)
    .value("cpu", Backend::Cpu);
  bindInputs<Execution>(module, "Execution")
    .def_rw("backend", &Execution::backend)
    .def_rw("devices", &Execution::devices)
    .def_rw("partitions", &Execution::partitions)
    .def_rw("memory_limit", &Execution::memoryLimit)
    .def_rw("input_version", &Execution::inputVersion)
    .def("output_beside",
      [](Execution& execution, const View& view) { execution.output = view.layout.location; });
  nb::class_<PhaseTime>(module, "PhaseTime")
    .def_ro("name", &PhaseTime::name)
    .def_ro("seconds", &PhaseTime::seconds);
  nb::class_<Report>(module, "Report")
    .def_ro("backend", &Report::backend)
    .def_ro("summary", &Report::summary)
    .def_ro("reason", &Report::reason)
    .def_ro("warnings", &Report::warnings)
    .def_ro("phases", &Report::phases)
    .def_ro("reused_input", &Report::reusedInput)
    .def_ro("peak_device_bytes", &Report::peakDeviceBytes);
}

} // namespace
} // namespace halvix::python

NB_MODULE(_core, module)
{
  using namespace halvix;
  using namespace halvix::python;
  // Idle algorithms live until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  bindViews(module);
  bindExecution(module);
  bindHostSteps(module);
  bindInputs<Extent>(module, "Extent")
    .def_rw("size", &Extent::size)
    .def_rw("first", &Extent::first);
  bindInputs<Box>(module, "Box").def_rw("low", &Box::low).def_rw("high", &Box::high);
  bindSurfaceFamily(module);
  bindScanFamily(module);
  bindFieldFamily(module);
  bindParticleFamily(module);
}
