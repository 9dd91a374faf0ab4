// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Errors.h"
#include "vtkHalvixFilter.h"

#include <benchmark/benchmark.h>
#include <vtkDataObject.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace halvix::benchmarks
{

/// A filter's input, and what its arrays lie in.
struct Input
{
  vtkSmartPointer<vtkDataObject> data;
  std::shared_ptr<void> memory{};
};

/// An input and a filter. Trials.cxx times each in the same ways, and report.py says which.
struct Scene
{
  std::string name;
  std::function<Input()> input;
  std::function<vtkSmartPointer<vtkHalvixFilter>()> filter;

  /// Turns the filter's usual knob a little for each step. Step 0 is the scene as it is defined.
  std::function<void(vtkHalvixFilter&, int step)> turn;

  /// Returns whether the output is right. It counts the bytes that must go "up" and "down" the
  /// link, and may give a "result" that all trials and peers must agree on.
  std::function<bool(vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters&)>
    inspect;

  /// A filter that this one's output is fed to, for the trials of a chain.
  std::function<vtkSmartPointer<vtkHalvixFilter>()> next{};

  /// New input is another array, and not the same one read again.
  bool alternates = false;
};

constexpr Index million = 1'000'000;

/// Auto is tried on this many elements cubed.
inline const std::vector<int> sidesForAuto{ 32, 64, 128, 256 };

std::vector<Scene> contourScenes();
std::vector<Scene> fieldScenes();
std::vector<Scene> analysisScenes();
std::vector<Scene> labelScenes();
std::vector<Scene> meshScenes();
std::vector<Scene> particleScenes();
std::vector<Scene> relaxationScenes();
std::vector<Scene> smootherScenes();
std::vector<Scene> surfaceScenes();

/// The hexahedra of a lattice, with a flow as their scalars.
vtkSmartPointer<vtkDataObject> flowMeshOf(Index size);

vtkSmartPointer<vtkHalvixFilter> contourAt(double isovalue);

void addTrials(const Scene& scene);
void addJobTrials();
void addParticleSetTrials();
void addDeviceTrials();

} // namespace halvix::benchmarks
