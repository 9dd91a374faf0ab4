// SPDX-License-Identifier: BSD-3-Clause
#include "Scene.h"
#include "Support/Systems.h"

#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/HostLists.h"

#include "vtkHalvixEffectiveConductivity.h"
#include "vtkHalvixFillHoles.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkTable.h>

namespace halvix::benchmarks
{
namespace
{

template <class T>
Input scalarsOn(const Place& size, const std::shared_ptr<T>& values)
{
  const vtkNew<vtkImageData> image;
  image->SetDimensions(
    static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]));
  const vtkNew<vtkAOSDataArrayTemplate<T>> array;
  array->SetName("field");
  array->SetArray(values.get(), Extent{ size }.samples(), 1);
  image->GetPointData()->SetScalars(array);
  return { image.Get(), values };
}

/// Fifty discs of one size, which do not overlap and cover a hundredth of a wave.
Input sparseHoles(Index size)
{
  const auto side = static_cast<double>(size);
  const Array values = tabulateOnHost<float>(size * size,
    [&](Index sample)
    {
      const double x = static_cast<double>(sample % size) / side;
      const double y = std::floor(static_cast<double>(sample) / side) / side;
      const double distance = std::hypot(std::fmod(x, 0.1) - 0.05, std::fmod(y, 0.2) - 0.1);
      return M_PI * distance * distance < 0.01 / 50 ? NAN : std::sin(97 * x) * std::cos(61 * y);
    });
  return scalarsOn({ size, size, 1 }, std::static_pointer_cast<float>(values.memory));
}

Input denseHoles(Index size)
{
  const auto system = std::make_shared<test::System<float>>(test::holes<float>(size, 2));
  return scalarsOn({ size, size, 1 }, std::shared_ptr<float>(system, system->field.data()));
}

Scene fillingScene(const std::string& name, const std::function<Input()>& input, int method)
{
  const auto filter = [=]
  {
    auto made = vtkSmartPointer<vtkHalvixFillHoles>::New();
    made->SetMethod(method);
    return made;
  };
  const auto turn = [](vtkHalvixFilter& turned, int step)
  { vtkHalvixFillHoles::SafeDownCast(&turned)->SetTolerance(1e-6 * (1 + 1e-3 * step)); };
  const auto inspect =
    [](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& counters)
  {
    vtkImageData& image = *vtkImageData::SafeDownCast(&output);
    const auto* const values = static_cast<const float*>(image.GetScalarPointer());
    counters["up"] = counters["down"] = 4 * static_cast<double>(image.GetNumberOfPoints());
    counters["result"] = output.GetFieldData()->GetArray("FilledSamples")->GetTuple1(0);
    return std::all_of(
      values, values + image.GetNumberOfPoints(), [](float value) { return std::abs(value) < 3; });
  };
  return { name, input, filter, turn, inspect };
}

/// White noise under a Gaussian of three samples, on a periodic lattice. The lowest 35% is 1.
Input pores(Index size)
{
  const Extent extent{ { size, size, size } };
  constexpr Index reach = 12;
  const auto weights = tabulated(2 * reach + 1,
    [](Index at) { return std::exp(static_cast<float>(-(at - reach) * (at - reach)) / 18); });
  Array field = tabulateOnHost<float>(
    extent.samples(), [](Index sample) { return test::noiseOf(sample) - 0.5; });
  for (const Index stride : { Index{ 1 }, size, size * size })
  {
    const Array from =
      std::exchange(field, tabulateOnHost<float>(extent.samples(), [](Index) { return 0; }));
    // Each period along the axis is one block of memory, which a step rotates.
    const Index period = size * stride;
    parallelFor(size * size, 16,
      [&](Index firstRow, Index endRow)
      {
        for (Index row = firstRow * size; row < endRow * size; row += size)
        {
          for (Index tap = 0; tap <= 2 * reach; ++tap)
          {
            const Index start = (row + (tap - reach + size) * stride) % period;
            const float* const block = from.as<float>() + row / period * period;
            const Index unwrapped = std::min(size, period - start);
            float* const to = field.as<float>() + row;
            const auto add = [weight = weights[tap]](float sum, float value)
            { return sum + weight * value; };
            std::transform(to, to + unwrapped, block + start, to, add);
            std::transform(to + unwrapped, to + size, block, to + unwrapped, add);
          }
        }
      });
  }
  auto some = tabulated(MiB, [&](Index at) { return field.as<float>()[mixBits(at) % field.size]; });
  const auto limit = some.begin() + 35 * MiB / 100;
  std::nth_element(some.begin(), limit, some.end());
  const Array labels = tabulateOnHost<std::uint8_t>(
    field.size, [&](Index at) { return field.as<float>()[at] < *limit; });
  return scalarsOn(extent.size, std::static_pointer_cast<std::uint8_t>(labels.memory));
}

Scene poreScene(Index size)
{
  using Filter = vtkHalvixEffectiveConductivity;
  // The table is on another port than the output that is inspected.
  const auto last = std::make_shared<vtkSmartPointer<vtkTable>>();
  const auto turn = [=](vtkHalvixFilter& turned, int step)
  {
    Filter::SafeDownCast(&turned)->SetTolerance(1e-5 * (1 + 1e-3 * step));
    *last = Filter::SafeDownCast(&turned)->GetTable();
  };
  const auto inspect =
    [=](vtkDataObject& input, vtkDataObject& /*output*/, benchmark::UserCounters& counters)
  {
    counters["up"] = static_cast<double>(input.GetNumberOfElements(vtkDataObject::POINT));
    counters["down"] = 16 * counters["up"];
    counters["tortuosity"] = (*last)->GetValueByName(0, "Tortuosity").ToDouble();
    counters["imbalance"] = (*last)->GetValueByName(0, "FluxImbalance").ToDouble();
    return counters["imbalance"] < 1e-4 && counters["tortuosity"] > 1 && counters["tortuosity"] < 5;
  };
  return { text("pores ", size), [=] { return pores(size); }, vtkSmartPointer<Filter>::New, turn,
    inspect };
}

} // namespace

std::vector<Scene> fieldScenes()
{
  std::vector<Scene> scenes{ poreScene(128), poreScene(384), poreScene(1024),
    fillingScene(
      "discs 16384^2, Harmonic", [] { return sparseHoles(16384); }, vtkHalvixFillHoles::HARMONIC) };
  for (const Index size : { 512, 1024, 2048, 4096 })
  {
    for (const auto& [name, method] : { std::pair("Harmonic", vtkHalvixFillHoles::HARMONIC),
           { "Biharmonic", vtkHalvixFillHoles::BIHARMONIC } })
    {
      scenes.push_back(fillingScene(
        text("holes ", size, "^2, ", name), [=] { return denseHoles(size); }, method));
    }
  }
  return scenes;
}

} // namespace halvix::benchmarks
