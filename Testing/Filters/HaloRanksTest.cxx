// SPDX-License-Identifier: BSD-3-Clause
#include "Subjects.h"
#include "World.h"

#include "vtkHalvixPointSmoother.h"

#include <vtk_mpi.h>

namespace
{
int reductions = 0;
}

// MPI's profiling interface lets a program put its own function before the library's.
extern "C" __attribute__((visibility("default"))) int MPI_Allreduce(
  const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
  ++reductions;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

#if MPI_VERSION >= 4
// VTK calls this one where the library has it.
extern "C" __attribute__((visibility("default"))) int MPI_Allreduce_c(const void* sendbuf,
  void* recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
  ++reductions;
  return PMPI_Allreduce_c(sendbuf, recvbuf, count, datatype, op, comm);
}
#endif

namespace halvix::test
{
namespace
{

TEST(HalosOnRanks, FurtherExchangesCostNoGlobalReduction)
{
  const auto reductionsFor = [](int iterations)
  {
    const Subject subject(Job::Smoother, Backend::Cpu);
    vtkHalvixPointSmoother::SafeDownCast(subject.filter)->SetIterations(iterations);
    const vtkSmartPointer<vtkDataSet> input = inputFor(Job::Smoother, 1);
    const int before = reductions;
    subject.update(input);
    return reductions - before;
  };
  const int few = reductionsFor(2);
  EXPECT_EQ(few > 0, World().ranks > 1);
  EXPECT_EQ(reductionsFor(6), few);
}

} // namespace
} // namespace halvix::test
