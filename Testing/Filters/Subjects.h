// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Messages.h"
#include "Support/Backends.h"

#include "vtkHalvixFilter.h"

#include <vtkDataSet.h>

/// Every filter with small inputs, for the promises that they all make.
namespace halvix::test
{

enum class Job
{
  Contour,
  Labels,
  Holes,
  Conduction,
  Multigrid,
  Jacobi,
  Smoother,
  Outliers,
  Normals,
  Denoise,
  Ghosts,
  Exchange,
  Grid,
  Neighbors,
  Clusters,
  MeshContour,
  Gradient,
  Parts,
  Fairing,
  Decimation
};

inline constexpr std::array allJobs{ Job::Contour, Job::Labels, Job::Holes, Job::Conduction,
  Job::Multigrid, Job::Jacobi, Job::Smoother, Job::Outliers, Job::Normals, Job::Denoise,
  Job::Ghosts, Job::Exchange, Job::Grid, Job::Neighbors, Job::Clusters, Job::MeshContour,
  Job::Gradient, Job::Parts, Job::Fairing, Job::Decimation };

const char* nameOf(Job job);
bool takesImages(Job job);
bool takesScans(Job job);
bool takesMeshes(Job job);
bool takesSurfaces(Job job);

/// This rank's piece. Its size and values follow the seed. The point array "value" is the active
/// one, and "other" has three components.
vtkSmartPointer<vtkDataSet> inputFor(Job job, unsigned seed);

/// All numbers of a dataset but its field data, in a fixed order.
using Snapshot = std::vector<double>;
Snapshot snapshotOf(vtkDataObject& data);

/// `tolerance` is relative to each value, or to 1.
testing::AssertionResult agree(
  const Snapshot& found, const Snapshot& expected, double tolerance = 0);

/// A filter at work on a job, and what it has said.
class Subject
{
public:
  Subject(Job job, Backend backend);

  /// Sets the filter's own properties, by the seed.
  void vary(unsigned seed) const;

  /// Gives every property the value that it had at first.
  void reset() const;

  /// Runs again, on what the filter has kept.
  [[nodiscard]] Snapshot update() const;

  /// The same on a new input.
  Snapshot update(vtkDataObject* input) const;

  [[nodiscard]] vtkDataObject& output() const { return *filter->GetOutputDataObject(0); }
  [[nodiscard]] std::string report() const;

  vtkSmartPointer<vtkHalvixFilter> filter;
  Messages errors;
  Messages warnings;

private:
  Job job_;
  Backend backend_;
};

class EveryFilter : public testing::TestWithParam<std::tuple<Job, Backend>>
{
protected:
  void SetUp() override
  {
    if (backend == Backend::Cuda)
    {
      skipWithoutGpu();
    }
  }

  const Job job = std::get<Job>(GetParam());
  const Backend backend = std::get<Backend>(GetParam());
};

inline std::string jobAndBackend(const testing::TestParamInfo<std::tuple<Job, Backend>>& both)
{
  return text(nameOf(std::get<Job>(both.param)), "On",
    std::get<Backend>(both.param) == Backend::Cuda ? "CUDA" : "CPU");
}

#define HALVIX_FOR_EVERY_FILTER(Suite)                                                             \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                                \
    testing::Combine(testing::ValuesIn(allJobs), testing::Values(Backend::Cpu, Backend::Cuda)),    \
    jobAndBackend)

} // namespace halvix::test
