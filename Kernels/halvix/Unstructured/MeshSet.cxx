// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/MeshSet.h"

#include "halvix/Core/Errors.h"

namespace halvix::unstructured
{

void validate(const std::vector<MeshField>& fields)
{
  for (const MeshField& field : fields)
  {
    const Index tuples = field.onCells ? field.mesh.cells.count() : field.mesh.pointCount();
    if (field.components < 1 || field.values.size != tuples * field.components ||
      (tuples > 0 && (!field.values || field.values.stride < 1)))
    {
      throw BadInput(text("The mesh has ", tuples, field.onCells ? " cells" : " points",
        ", and its field has ", field.values.size, " values in ", field.components,
        " components. Give a tuple for each."));
    }
    if (const ArrayView& ids = field.mesh.globalIds;
        ids.size > 0 && (!ids || ids.size < field.mesh.pointCount()))
    {
      throw BadInput(text("The mesh has ", field.mesh.pointCount(), " points and ", ids.size,
        " global ids. Give one for each, or none."));
    }
  }
}

Workload workloadOfMeshes(const std::vector<MeshField>& fields)
{
  Workload workload{ { 100e-6, 200e-6, 0 }, 1 };
  for (const MeshField& field : fields)
  {
    const UnstructuredMesh& mesh = field.mesh;
    const Index indices =
      mesh.cells.connectivity.size + mesh.faceStream.size + mesh.faces.connectivity.size;
    const auto bytes =
      static_cast<double>(4 * indices + mesh.points.packedBytes() + field.values.packedBytes());
    workload.cost.upload += bytes / 25e9;
    workload.deviceBytes += 2 * bytes;
    workload.mostPartitions += mesh.pointCount() / 2;
    workload.noteInputs({ field.values, mesh.points });
  }
  // The host cuts a mesh, which takes longer than one GPU needs for all of it.
  workload.exchangeSeconds = fields.size() > 1 ? 0 : 4 * workload.cost.upload;
  return workload;
}

MeshSet::MeshSet(Team& team, const std::vector<MeshField>& fields, const Footprint& footprint)
  : footprint_(footprint)
{
  for (const MeshField& field : fields)
  {
    team.progress().advance();
    meshes_.push_back(std::make_shared<HostMesh>(field.mesh));
  }
  plan(team);
  std::map<const Device*, Index> needed;
  for (const Chunk& chunk : chunks_)
  {
    needed[&chunk.partition->device()] += bytesOf(*chunk.submesh.mesh);
  }
  for (const auto& [device, bytes] : needed)
  {
    if (!device->affords(bytes))
    {
      mostChunkBytes_ = std::min(mostChunkBytes_.value_or(bytes), device->budget() / 2);
    }
  }
  if (isStreamed())
  {
    if (team.shape().memoryLimit == 0 && *mostChunkBytes_ < 8 * MiB)
    {
      throw OutOfDeviceMemory(
        "The GPU has too little free memory to stream the mesh. Free some, or set Backend to CPU.");
    }
    plan(team);
  }
}

bool MeshSet::isOf(const std::vector<MeshField>& fields) const
{
  return std::equal(meshes_.begin(), meshes_.end(), fields.begin(), fields.end(),
    [](const auto& mesh, const MeshField& field) { return viewTheSame(mesh->given, field.mesh); });
}

Index MeshSet::bytesOf(const HostMesh& mesh) const
{
  const MeshView& view = mesh.view;
  return mesh.deviceBytes() + view.pointCount * footprint_.bytesPerPoint +
    view.cells.count * footprint_.bytesPerCell +
    (footprint_.hasLinks ? 4 * view.connectivitySize + 8 * view.pointCount : 0);
}

void MeshSet::cut(
  const Submesh& part, Index pieces, Progress& progress, std::vector<Submesh>& parts) const
{
  // Halving costs a pass over the mesh for each level, and not for each piece.
  std::vector<std::pair<Submesh, Index>> pending{ { part, pieces } };
  while (!pending.empty())
  {
    progress.advance();
    const auto [next, wanted] = std::move(pending.back());
    pending.pop_back();
    const MeshView& view = next.mesh->view;
    const bool isTooLarge =
      std::max(view.connectivitySize, view.streamSize) >= std::numeric_limits<Local>::max() ||
      (isStreamed() && bytesOf(*next.mesh) > std::max(*mostChunkBytes_, 16 * KiB));
    if (next.own.count < 2 || (wanted < 2 && !isTooLarge))
    {
      parts.push_back(next);
      continue;
    }
    if (next.isWhole())
    {
      next.mesh->checkCells();
    }
    const Index all = std::max<Index>(wanted, 2);
    const auto lower = static_cast<Local>(std::max<Index>(1, next.own.count * (all / 2) / all));
    pending.emplace_back(
      next.around({ next.own.first + lower, next.own.count - lower }), all - all / 2);
    pending.emplace_back(next.around({ next.own.first, lower }), all / 2);
  }
}

void MeshSet::plan(Team& team)
{
  chunks_.clear();
  double total = 1;
  for (const auto& mesh : meshes_)
  {
    total += static_cast<double>(bytesOf(*mesh));
  }
  std::vector<Index> loads(team.size());
  for (std::size_t index = 0; index < meshes_.size(); ++index)
  {
    const auto& mesh = meshes_[index];
    std::vector<Submesh> parts;
    cut({ mesh, { 0, static_cast<Local>(mesh->view.pointCount) } },
      std::lround(static_cast<double>(bytesOf(*mesh)) / total * team.size()), team.progress(),
      parts);
    for (Submesh& part : parts)
    {
      const auto least = std::min_element(loads.begin(), loads.end());
      *least += bytesOf(*part.mesh);
      chunks_.emplace_back(
        team[static_cast<int>(least - loads.begin())], static_cast<int>(index), std::move(part));
    }
  }
}

void MeshSet::cutSmaller(Team& team)
{
  Index largest = 0;
  for (const Chunk& chunk : chunks_)
  {
    largest = std::max(largest, bytesOf(*chunk.submesh.mesh));
  }
  mostChunkBytes_ = largest / 2;
  try
  {
    plan(team);
  }
  catch (...)
  {
    // An abort keeps this object, which would have only some of its chunks.
    meshes_.clear();
    throw;
  }
}

void MeshSet::forEach(Team& team, double progress, const std::function<void()>& reset,
  const std::function<void(std::size_t)>& work)
{
  // A surface through every cell takes up to sixteen times the mesh, which no plan can foresee.
  constexpr int mostRetries = 4;
  int retries = 0;
  std::atomic<bool> lacksMemory{ false };
  const auto workOnChunk = [&](std::size_t index)
  {
    Chunk& chunk = chunks_[index];
    const std::shared_ptr<void> atEnd(
      nullptr, [&](void* /*unused*/) { isStreamed() ? chunk.unload() : void(); });
    chunk.load();
    work(index);
    team.progress().advance(retries == 0 ? progress / static_cast<double>(chunks_.size()) : 0);
  };
  const auto workOn = [&](Partition& partition)
  {
    try
    {
      for (std::size_t index = 0; index < chunks_.size() && !lacksMemory; ++index)
      {
        if (chunks_[index].partition == &partition)
        {
          workOnChunk(index);
        }
      }
    }
    catch (const OutOfDeviceMemory&)
    {
      if (retries == mostRetries)
      {
        throw;
      }
      lacksMemory = true;
    }
  };
  for (reset();; ++retries)
  {
    if (isStreamed())
    {
      team.noteInputRead();
    }
    isStreamed() ? team.forEachInTurn(workOn) : team.forEach(workOn);
    if (!lacksMemory.exchange(false))
    {
      return;
    }
    team.drain();
    reset();
    cutSmaller(team);
    reset();
  }
}

} // namespace halvix::unstructured
