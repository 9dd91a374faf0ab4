// SPDX-License-Identifier: BSD-3-Clause
#include "Bindings.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/CopySegment.h"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

namespace halvix::python
{
namespace
{

using Shape = std::vector<Index>;
constexpr int axes = StridedView::axes;

Shape trailing(const StridedView::Indices& all, int rank)
{
  return { all.end() - rank, all.end() };
}

/// The distance between successive values in C order, if that is positive and always the same.
std::optional<Index> evenStride(const StridedView& layout)
{
  std::optional<Index> stride;
  Index span = 1;
  for (int axis = axes - 1; axis >= 0 && layout.size() > 0; span *= layout.shape[axis--])
  {
    if (layout.shape[axis] > 1)
    {
      stride = stride.value_or(layout.strides[axis]);
      if (*stride <= 0 || layout.strides[axis] != *stride * span)
      {
        return std::nullopt;
      }
    }
  }
  return layout.half == HalfFormat::None ? std::optional(stride.value_or(1)) : std::nullopt;
}

View withShape(View view, const Shape& shape, Index stride)
{
  view.rank = static_cast<int>(shape.size());
  view.layout.shape.fill(1);
  std::copy(shape.begin(), shape.end(), view.layout.shape.end() - view.rank);
  for (int axis = axes - 1; axis >= 0; stride *= view.layout.shape[axis--])
  {
    view.layout.strides[axis] = stride;
  }
  return view;
}

/// A packed copy whose last axis is padded with zeros to `width`.
View padded(const View& view, Index width)
{
  Shape shape = trailing(view.layout.shape, std::max(view.rank, 1));
  shape.back() = width;
  return withShape(View(packed(view.layout, width)), shape, 1);
}

/// As in NumPy, one size may be -1, and the values are copied only if they must be.
View reshaped(const View& view, Shape shape)
{
  const Index known = std::accumulate(shape.begin(), shape.end(), Index{ 1 }, std::multiplies());
  if (known < 0)
  {
    *std::find(shape.begin(), shape.end(), -1) = view.layout.size() / -known;
  }
  if (view.layout.size() !=
    std::accumulate(shape.begin(), shape.end(), Index{ 1 }, std::multiplies()))
  {
    throw InternalError(
      "An array has the wrong size. This is a fault in Halvix: please report it.");
  }
  const std::optional<Index> stride = evenStride(view.layout);
  return withShape(
    stride ? view : padded(view, view.layout.shape.back()), shape, stride.value_or(1));
}

View transposed(const View& view, const std::vector<int>& order)
{
  View turned = view;
  const int first = axes - view.rank;
  for (int axis = 0; axis < view.rank; ++axis)
  {
    turned.layout.shape[first + axis] = view.layout.shape.at(first + order.at(axis));
    turned.layout.strides[first + axis] = view.layout.strides.at(first + order.at(axis));
  }
  return turned;
}

/// Takes `first:end:step` along an axis, which the caller keeps within the shape.
View sliced(View view, int axis, Index first, Index end, Index step)
{
  StridedView& layout = view.layout;
  axis += axes - view.rank;
  layout.data = static_cast<const std::byte*>(layout.data) +
    first * layout.strides.at(axis) * layout.elementBytes();
  layout.shape[axis] = divideUp(end - first, step);
  layout.strides[axis] *= step;
  return view;
}

View dense(const View& view)
{
  return evenStride(view.layout) == 1 ? view : padded(view, view.layout.shape.back());
}

View onHost(const View& view)
{
  if (!view.layout.location.onGpu())
  {
    return view;
  }
  // Packing first spares the link the gaps between the values.
  const HostView values(dense(view));
  return withShape(View(Array{ values.copy, values.type, values.size }),
    trailing(view.layout.shape, view.rank), 1);
}

nb::dlpack::dtype dlpackTypeOf(ScalarType type)
{
  return withScalarType(type, [](auto zero) { return nb::dtype<decltype(zero)>(); });
}

void setType(StridedView& layout, nb::dlpack::dtype given)
{
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(given.code);
  if (given.bits == 16 && (code == Code::Float || code == Code::Bfloat))
  {
    layout.half = code == Code::Float ? HalfFormat::Float16 : HalfFormat::BFloat16;
    return;
  }
  given = code == Code::Bool ? nb::dtype<std::uint8_t>() : given;
  for (int type = 0; type <= static_cast<int>(ScalarType::Float64); ++type)
  {
    if (layout.type = static_cast<ScalarType>(type); dlpackTypeOf(layout.type) == given)
    {
      return;
    }
  }
  throw BadInput("holds neither integers nor floats of 16 to 64 bits. Convert it to real numbers.");
}

/// A message lacks its subject, which is the name that only the caller knows.
View viewOf(const nb::ndarray<nb::ro>& array, std::uintptr_t stream)
{
  View view;
  view.rank = static_cast<int>(array.ndim());
  if (view.rank > axes)
  {
    throw BadInput(text("has ", view.rank, " axes, which is too many."));
  }
  setType(view.layout, array.dtype());
  for (int axis = 0; axis < view.rank; ++axis)
  {
    view.layout.shape[axes - view.rank + axis] = static_cast<Index>(array.shape(axis));
    view.layout.strides[axes - view.rank + axis] = array.stride(axis);
  }
  const int device = array.device_type();
  if (device == nb::device::cuda::value || device == nb::device::cuda_managed::value)
  {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has streams as integers.
    view.layout.location = { array.device_id(), reinterpret_cast<void*>(stream) };
  }
  else if (device != nb::device::cpu::value && device != nb::device::cuda_host::value)
  {
    throw BadInput("lies on a device that is no NVIDIA GPU. Move it to the CPU.");
  }
  view.layout.data = array.data();
  view.owner = std::make_shared<nb::ndarray<nb::ro>>(array);
  return view;
}

/// Holds `stream` until after the memory was freed in it.
template <class Framework>
nb::object exported(const View& view, int gpu, nb::object stream)
{
  struct Owner
  {
    nb::object stream;
    std::shared_ptr<void> memory;
  };
  const nb::capsule owner(new Owner{ std::move(stream), view.owner },
    [](void* done) noexcept { delete static_cast<Owner*>(done); });
  const Shape shape = trailing(view.layout.shape, view.rank);
  const std::vector<std::size_t> sizes(shape.begin(), shape.end());
  // NumPy takes a null pointer for no array at all.
  alignas(64) static std::byte nothing;
  void* const data = view.layout.size() > 0 ? const_cast<void*>(view.layout.data)
    : gpu == noGpu                          ? &nothing
                                            : nullptr;
  return nb::cast(nb::ndarray<Framework>(data, sizes.size(), sizes.data(), owner,
    trailing(view.layout.strides, view.rank).data(),
    view.isBool ? nb::dtype<bool>() : dlpackTypeOf(view.layout.type),
    gpu == noGpu ? nb::device::cpu::value : nb::device::cuda::value, std::max(gpu, 0)));
}

/// The owners of memory that VTK arrays hold. It is never destroyed, since those may outlive it.
struct LentMemory
{
  std::mutex mutex;
  std::multimap<const void*, std::shared_ptr<void>> owners;
};

LentMemory& lentMemory()
{
  static auto* const lent = new LentMemory();
  return *lent;
}

void takeBack(void* data)
{
  LentMemory& lent = lentMemory();
  const std::lock_guard lock(lent.mutex);
  if (const auto owner = lent.owners.find(data); owner != lent.owners.end())
  {
    lent.owners.erase(owner);
  }
}

/// Makes a VTK array that points to the view's memory an owner of that memory. The arguments are
/// the addresses of the array and of its class's SetArrayFreeFunction, which VTK does not wrap.
void lendToVtk(const View& view, std::uintptr_t array, std::uintptr_t setFreeFunction)
{
  {
    LentMemory& lent = lentMemory();
    const std::lock_guard lock(lent.mutex);
    lent.owners.emplace(view.layout.data, view.owner);
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ctypes has found the function.
  reinterpret_cast<void (*)(std::uintptr_t, void (*)(void*))>(setFreeFunction)(array, takeBack);
}

} // namespace

View::View(const Array& array)
  : layout{ array.memory.get(), array.type, { 1, 1, 1, array.size }, { 0, 0, 0, 1 },
    array.location }
  , rank(1)
  , owner(array.memory)
{
}

View::operator ArrayView() const
{
  const std::optional<Index> stride = evenStride(layout);
  if (!stride)
  {
    throw InternalError("An array is not flat. This is a fault in Halvix: please report it.");
  }
  return { layout.data, layout.type, layout.size(), *stride, layout.location };
}

void bindViews(nb::module_& module)
{
  using namespace nb::literals;
  nb::enum_<ScalarType>(module, "ScalarType")
    .value("int8", ScalarType::Int8)
    .value("uint8", ScalarType::UInt8)
    .value("int16", ScalarType::Int16)
    .value("uint16", ScalarType::UInt16)
    .value("int32", ScalarType::Int32)
    .value("uint32", ScalarType::UInt32)
    .value("int64", ScalarType::Int64)
    .value("uint64", ScalarType::UInt64)
    .value("float32", ScalarType::Float32)
    .value("float64", ScalarType::Float64);
  nb::class_<View>(module, "View")
    .def(
      "__init__",
      [](View* view, const nb::ndarray<nb::ro>& array, std::uintptr_t stream)
      { new (view) View(viewOf(array, stream)); },
      "array"_a, "stream"_a = 0)
    .def_prop_ro("shape",
      [](const View& view) { return nb::tuple(nb::cast(trailing(view.layout.shape, view.rank))); })
    .def_prop_ro("size", [](const View& view) { return view.layout.size(); })
    .def_prop_ro("type", [](const View& view) { return view.layout.type; })
    .def_prop_ro(
      "floating_type", [](const View& view) { return floatingTypeFor(view.layout.type); })
    .def_prop_ro("on_gpu", [](const View& view) { return view.layout.location.onGpu(); })
    .def_prop_ro("identity",
      [](const View& view)
      {
        const StridedView& layout = view.layout;
        return nb::make_tuple(reinterpret_cast<std::uintptr_t>(layout.data), layout.type,
          static_cast<int>(layout.half), layout.shape, layout.strides);
      })
    .def("reshaped", reshaped, WithoutGil())
    .def("padded", padded, WithoutGil())
    .def("dense", dense, WithoutGil())
    .def("on_host", onHost, WithoutGil())
    .def("as_bool",
      [](View view)
      {
        view.isBool = true;
        return view;
      })
    .def("transposed", transposed)
    .def("sliced", sliced, "axis"_a, "first"_a, "end"_a, "step"_a = 1)
    .def("to_numpy", [](const View& view) { return exported<nb::numpy>(view, noGpu, nb::none()); })
    .def(
      "to_dlpack",
      [](const View& view, const View& beside, nb::object stream)
      { return exported<nb::array_api>(view, beside.layout.location.gpu, std::move(stream)); },
      "beside"_a, "stream"_a.none())
    .def("lend_to_vtk", lendToVtk);
  nb::class_<ArrayView>(module, "ArrayView")
    .def(nb::init<>())
    .def("__init__", [](ArrayView* values, const View& view) { new (values) ArrayView(view); });
  nb::implicitly_convertible<View, ArrayView>();
  nb::class_<Array>(module, "Array")
    .def(
      "shaped", [](const Array& array, const Shape& shape) { return reshaped(View(array), shape); })
    .def("sliced",
      [](const Array& array, Index first, Index end) { return array.slice(first, end - first); })
    .def_ro("size", &Array::size);
  nb::class_<Flags>(module, "Flags")
    .def(nb::init<>())
    .def(
      "__init__",
      [](Flags* flags, const View& bytes, std::uint8_t mask) {
        new (flags) Flags{ static_cast<const std::uint8_t*>(bytes.layout.data), mask };
      },
      nb::keep_alive<1, 2>());
}

} // namespace halvix::python
