// SPDX-License-Identifier: BSD-3-Clause
#include "MeshFields.h"

#include "CellArrays.h"
#include "Grids.h"
#include "NoData.h"

#include <vtkCellData.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>

namespace halvix::filters
{
namespace
{

ArrayView viewOrNone(vtkDataArray* array, Held& held)
{
  return array ? hold(viewValues(*array), held) : ArrayView{};
}

UnstructuredMesh cellsOfGrid(vtkUnstructuredGrid& grid, Held& held)
{
  const UnstructuredCells arrays(grid);
  UnstructuredMesh mesh;
  mesh.cells = cellListOf(arrays.cells, held);
  // Newer VTKs store the type once if all cells have the same.
  if (arrays.types && !arrays.types->HasStandardMemoryLayout() && grid.IsHomogeneous())
  {
    mesh.type = static_cast<CellType>(grid.GetCellType(0));
  }
  else if (mesh.types = viewOrNone(arrays.types, held); mesh.types.size == 0)
  {
    throw BadInput("The unstructured grid has cells without types. Correct the mesh.");
  }
  mesh.faces = cellListOf(arrays.faces, held);
  mesh.facesOfCells = cellListOf(arrays.facesOfCells, held);
  mesh.faceLocations = viewOrNone(arrays.faceLocations, held);
  mesh.faceStream = viewOrNone(arrays.faceStream, held);
  return mesh;
}

UnstructuredMesh cellsOfSurface(vtkPolyData& data, Held& held)
{
  PolyMesh surface;
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    surface.cells[kind] = cellListOf(cellArraysOf(data)[kind], held);
  }
  UnstructuredMesh mesh = unstructuredMeshOf(surface);
  held.push_back(std::const_pointer_cast<void>(mesh.memory));
  return mesh;
}

std::optional<UnstructuredMesh> meshOf(vtkDataObject& leaf, Index block)
{
  using Ghost = vtkDataSetAttributes;
  auto* const grid = vtkUnstructuredGrid::SafeDownCast(&leaf);
  auto* const surface = vtkPolyData::SafeDownCast(&leaf);
  if (!grid && !surface)
  {
    return std::nullopt;
  }
  const auto held = std::make_shared<Held>();
  UnstructuredMesh mesh = grid ? cellsOfGrid(*grid, *held) : cellsOfSurface(*surface, *held);
  if (!suitsKernels(mesh))
  {
    return std::nullopt;
  }
  auto& set = static_cast<vtkPointSet&>(leaf);
  mesh.points = viewOrNone(set.GetPoints() ? set.GetPoints()->GetData() : nullptr, *held);
  const Index cells = mesh.cells.count();
  const std::uint8_t* const flags = ghostFlagsOf(leaf, true, cells, *held);
  mesh.hiddenCells = emptyIfNoneSet({ flags, Ghost::HIDDENCELL | Ghost::REFINEDCELL }, cells);
  mesh.ghostCells = emptyIfNoneSet({ flags, Ghost::DUPLICATECELL }, cells);
  mesh.block = block;
  mesh.globalIds = viewOrNone(set.GetPointData()->GetGlobalIds(), *held);
  mesh.memory = held;
  return mesh;
}

MeshField fieldOf(
  const Block& block, const UnstructuredMesh& mesh, std::optional<int> component, Held& held)
{
  MeshField field{ mesh };
  field.components = component ? 1 : block.array->GetNumberOfComponents();
  const Index tuples = requireTuples(*block.array, *block.dataset, block.onCells);
  field.values =
    hold(component ? viewComponent(*block.array, *component) : viewValues(*block.array), held)
      .slice(0, tuples * field.components);
  field.onCells = block.onCells;
  field.missingValue = block.marker;
  field.hiddenPoints = hiddenPointsOf(*block.dataset, block.onCells ? nullptr : block.array, held);
  return field;
}

} // namespace

bool MeshFields::mayHaveChangedInPlace(const vtkHalvixUpdate& update, const Fingerprint& choice)
{
  // Modified() on the dataset or the filter says so, unless a new array or choice explains it.
  const bool hasNewInput = ofInput_.update({ versionOf(update.originalInput) });
  const bool hasNewArrays = ofArrays_.update(fingerprintOfArrays(update.originalInput));
  const bool isAskedFor = ofRequest_.update({ update.timeOfModified });
  const bool hasNewChoice = ofChoice_.update(choice);
  return (hasNewInput && !hasNewArrays) || (isAskedFor && !hasNewChoice);
}

void MeshFields::read(
  const vtkHalvixUpdate& update, std::vector<Block>& others, std::optional<int> component)
{
  const std::vector<Index> numbers = blockNumbersOf(update.input);
  Fingerprint choice;
  Fingerprint structure;
  Fingerprint values = update.inputFingerprint;
  for (const Block& block : others)
  {
    choice.insert(choice.end(),
      { std::hash<std::string>()(nameOf(*block.array)),
        static_cast<std::uint64_t>(block.onCells) });
    appendFingerprintOfMesh(*block.dataset, structure);
    structure.push_back(numbers[block.leaf]);
    values.insert(values.end(),
      { block.array->GetMTime(), static_cast<std::uint64_t>(block.onCells),
        static_cast<std::uint64_t>(component.value_or(-1)),
        std::hash<std::optional<double>>()(block.marker) });
  }
  rereads_ += static_cast<std::uint64_t>(mayHaveChangedInPlace(update, choice));
  structure.push_back(rereads_);
  if (ofMeshes_.update(structure) || meshes_.size() != others.size())
  {
    clear();
    meshes_ = mapped(
      others, [&](const Block& block) { return meshOf(*block.dataset, numbers[block.leaf]); });
  }

  blocks.clear();
  std::vector<Block> rest;
  std::vector<const UnstructuredMesh*> meshes;
  for (std::size_t index = 0; index < others.size(); ++index)
  {
    (meshes_[index] ? blocks : rest).push_back(others[index]);
    meshes.insert(
      meshes.end(), meshes_[index] ? 1 : 0, meshes_[index] ? &*meshes_[index] : nullptr);
  }
  others = rest;
  if (ofFields_.update(values) || fields.size() != blocks.size())
  {
    fields.clear();
    heldForFields_.clear();
    // A new number, also where only the views are new.
    ofFields_.update({});
    ofFields_.update(values);
    fields = tabulated(blocks.size(),
      [&](std::size_t index)
      { return fieldOf(blocks[index], *meshes[index], component, heldForFields_); });
    std::for_each(
      fields.begin(), fields.end(), [&](MeshField& field) { field.version = ofFields_.number(); });
  }
}

Execution MeshFields::executionFor(vtkHalvixUpdate& update) const
{
  Execution execution = update.execution;
  execution.inputVersion = ofMeshes_.number();
  execution.communicator = &update.communicator;
  return execution;
}

void MeshFields::clear()
{
  blocks.clear();
  fields.clear();
  meshes_.clear();
  heldForFields_.clear();
}

} // namespace halvix::filters
