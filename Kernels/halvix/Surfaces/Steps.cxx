// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Steps.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Normals.h"
#include "halvix/Surfaces/PartKernels.h"

namespace halvix::surfaces
{

void runOnMesh(Executor& executor, const Execution& execution, const std::vector<PolyMesh>& pieces,
  const Rates& rates, Index mostPartitions, MeshResult& result,
  const std::function<std::vector<std::string>(Team&)>& driver)
{
  mesh::validate(pieces);
  Workload workload;
  double corners = 0;
  for (const PolyMesh& piece : pieces)
  {
    workload.cost.upload += static_cast<double>(piece.points.packedBytes()) / 40e9;
    workload.noteInputs({ piece.points });
    for (const CellList& cells : piece.cells)
    {
      corners += static_cast<double>(cells.connectivity.size);
      workload.cost.upload += static_cast<double>(cells.connectivity.packedBytes()) / 60e9;
      workload.noteInputs({ cells.connectivity });
    }
  }
  workload.cost.onCpu = corners * rates.onCore / hostThreads();
  workload.cost.onGpu = rates.latency + corners * rates.onGpu;
  workload.mostPartitions =
    std::clamp<Index>(mesh::firstPointsOf(pieces).back(), 1, mostPartitions);
  workload.deviceBytes = corners * rates.bytes;
  // The host splits the mesh, which takes longer than one GPU's whole run. So only a lack of memory
  // calls for more GPUs.
  workload.exchangeSeconds = workload.cost.onGpu + workload.cost.upload;

  result.report = executor.run(execution, workload,
    [&](Team& team)
    {
      result.pieces.assign(pieces.size(), {});
      team.warnOnFirstRank(driver(team));
      for (MeshOutput& output : result.pieces)
      {
        team.deliver(output.arrays());
      }
    });
}

Components componentsOf(mesh::SplitMesh& mesh)
{
  return { mesh.halo(), tabulated(mesh.size(), [&](int local) { return mesh[local].pointCount; }),
    [&](int local, const UnionFind& sets)
    {
      const mesh::Submesh& sub = mesh[local];
      launch(*sub.partition, sub.pointCount, StartParts{ sub.edgeView(), sub.own, sets });
      launch(*sub.partition, sub.faceCount, UniteCorners{ sub.faceView(), sets });
    } };
}

PerSubdomain<Local> labelFaces(const mesh::SplitMesh& mesh, const Components& components)
{
  return tabulated(mesh.size(),
    [&](int local)
    {
      const mesh::Submesh& sub = mesh[local];
      Buffer<Local> labels = sub.partition->allocate<Local>(sub.faceCount);
      launch(*sub.partition, sub.faceCount,
        LabelFaces{
          sub.faceView(), sub.own, components.labelsOn(local), sub.partition->address(labels) });
      return labels;
    });
}

void passOnUnchanged(
  const mesh::SplitMesh& mesh, const std::vector<PolyMesh>& pieces, const MeshResult& result)
{
  if (mesh.isVerbatim() && result.pieces[0].keepsCells)
  {
    Partition& partition = *mesh[0].partition;
    partition.passOn(pieces[0].cells[PolygonCells].connectivity,
      partition.share(mesh[0].facePoints), ScalarType::Int32);
    if (result.pieces[0].points.size == 0)
    {
      partition.passOn(pieces[0].points, partition.share(mesh[0].positions), mesh[0].real);
    }
  }
}

void renewCellNormals(const PolyMesh& piece, MeshOutput& output)
{
  if (piece.cellNormals.size == 0)
  {
    return;
  }
  PolyMesh changed = piece;
  changed.points = output.points;
  for (int kind = 0; kind < cellKinds && !output.keepsCells; ++kind)
  {
    changed.cells[kind] = { output.connectivity[kind], output.offsets[kind] };
  }
  output.cellNormals = mesh::cellNormalsOf(changed, mesh::sideOfNormals(piece));
}

} // namespace halvix::surfaces
