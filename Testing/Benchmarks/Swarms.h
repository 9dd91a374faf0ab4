// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Scene.h"
#include "Support/SwarmDatasets.h"
#include "Support/Systems.h"

namespace halvix::benchmarks
{

using Swarm = test::Swarm<float>;

/// The peers make the same positions and velocities, so that the results can be compared.
inline Input repeatableSwarmOf(Index count)
{
  const auto swarm = std::make_shared<Swarm>(test::uniformSwarm<float>(count, 1));
  parallelFor(3 * count, lightGrain,
    [&](Index begin, Index end)
    {
      for (Index at = begin; at < end; ++at)
      {
        swarm->positions[at] = static_cast<float>(test::noiseOf(at));
        swarm->velocities[at] = static_cast<float>(2 * test::noiseOf(3 * count + at) - 1);
      }
    });
  return { test::polyDataOf(*swarm), swarm };
}

template <class Filter>
vtkSmartPointer<Filter> inPeriodicCube()
{
  auto filter = vtkSmartPointer<Filter>::New();
  filter->UseBoxOn();
  filter->SetPeriodic(1, 1, 1);
  return filter;
}

} // namespace halvix::benchmarks
