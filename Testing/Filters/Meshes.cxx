// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"

#include "Support/Seeds.h"

#include <vtkAppendFilter.h>
#include <vtkCellData.h>
#include <vtkExtractCells.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVersionMacros.h>

#include <numeric>

namespace halvix::test
{
namespace
{

using Ids = std::vector<vtkIdType>;

class BoxFiller
{
public:
  explicit BoxFiller(const Filling& filling)
    : filling_(filling)
    , dice_(filling.seed)
    , corners_{ { filling.shape[0] + 1, filling.shape[1] + 1, filling.shape[2] + 1 } }
  {
    for (Index point = 0; point < corners_.samples(); ++point)
    {
      Vector& position = positions_.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
      {
        const Index at = corners_.placeOf(point)[axis];
        const bool moves = filling.isDistorted && at > 0 && at < filling.shape[axis];
        position[axis] = static_cast<double>(at) + (moves ? dice_.between(-0.12, 0.12) : 0);
      }
    }
    for (Index column = 0; column < filling.shape[0] * filling.shape[1]; ++column)
    {
      const bool isSplit = dice_.oneIn(2);
      for (Index k = 0; k < filling.shape[2]; ++k)
      {
        fillCube({ column % filling.shape[0], column / filling.shape[0], k }, isSplit);
      }
    }
  }

  Mesh mesh()
  {
    Ids numbers(positions_.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    if (filling_.isShuffled)
    {
      std::shuffle(numbers.begin(), numbers.end(), std::mt19937(filling_.seed));
      std::shuffle(cells_.begin(), cells_.end(), std::mt19937(filling_.seed));
    }
    const vtkNew<vtkPoints> points;
    points->SetDataTypeToDouble();
    for (std::size_t point = 0; point < numbers.size(); ++point)
    {
      points->InsertPoint(numbers[point], positions_[point].GetData());
    }
    auto made = Mesh::New();
    made->SetPoints(points);
    for (const auto& [type, faces] : cells_)
    {
      const vtkNew<vtkIdList> stream;
      type == VTK_POLYHEDRON ? void(stream->InsertNextId(static_cast<vtkIdType>(faces.size())))
                             : void();
      for (const Ids& face : faces)
      {
        type == VTK_POLYHEDRON ? void(stream->InsertNextId(static_cast<vtkIdType>(face.size())))
                               : void();
        std::for_each(
          face.begin(), face.end(), [&](vtkIdType point) { stream->InsertNextId(numbers[point]); });
      }
      made->InsertNextCell(type, stream);
    }
    made->GetCellData()->AddArray(
      arrayOf("cell", VTK_INT, made->GetNumberOfCells(), 1, [](Index cell, int) { return cell; }));
    return made;
  }

private:
  /// In a split column, the cubes meet in two triangles.
  void fillCube(const Place& place, bool isSplit)
  {
    Ids c;
    for (const int corner : { 0, 1, 3, 2, 4, 5, 7, 6 })
    {
      c.push_back(corners_.numberOf(
        { place[0] + corner % 2, place[1] + corner / 2 % 2, place[2] + corner / 4 }));
    }
    std::vector<Ids> faces{ { c[0], c[1], c[5], c[4] }, { c[1], c[2], c[6], c[5] },
      { c[2], c[3], c[7], c[6] }, { c[3], c[0], c[4], c[7] } };
    const std::vector<Ids> ends = isSplit
      ? std::vector<Ids>{ { c[0], c[2], c[1] }, { c[0], c[3], c[2] }, { c[4], c[5], c[6] },
          { c[4], c[6], c[7] } }
      : std::vector<Ids>{ { c[0], c[3], c[2], c[1] }, { c[4], c[5], c[6], c[7] } };
    faces.insert(faces.end(), ends.begin(), ends.end());
    const int kind = dice_.below(filling_.hasPolyhedra ? 4 : 3);
    if (kind == 3)
    {
      addPolyhedron(faces);
    }
    else if (kind == 2)
    {
      addCones(c, faces);
    }
    else if (isSplit)
    {
      // VTK's wedges have changed hands.
      constexpr bool isLeftHanded = VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 6, 20260101);
      addSolid(VTK_WEDGE, { c[0], c[1], c[2], c[4], c[5], c[6] }, isLeftHanded);
      addSolid(VTK_WEDGE, { c[0], c[2], c[3], c[4], c[6], c[7] }, isLeftHanded);
    }
    else if (kind == 1 && !filling_.isDistorted)
    {
      cells_.push_back({ VTK_VOXEL, { { c[0], c[1], c[3], c[2], c[4], c[5], c[7], c[6] } } });
    }
    else
    {
      addSolid(VTK_HEXAHEDRON, c);
    }
  }

  void addPolyhedron(std::vector<Ids> faces)
  {
    const int care = filling_.isCareless ? dice_.below(3) : 0;
    for (Ids& face : faces)
    {
      care == 1 || (care == 2 && dice_.oneIn(2)) ? std::reverse(face.begin(), face.end()) : void();
    }
    cells_.emplace_back(VTK_POLYHEDRON, faces);
  }

  void addCones(const Ids& cube, std::vector<Ids> faces)
  {
    Vector middle(0.0);
    std::for_each(cube.begin(), cube.end(),
      [&](vtkIdType point) { middle = middle + positions_[point] * 0.125; });
    positions_.push_back(middle);
    for (Ids& face : faces)
    {
      std::reverse(face.begin(), face.end());
      face.push_back(static_cast<vtkIdType>(positions_.size()) - 1);
      addSolid(face.size() == 4 ? VTK_TETRA : VTK_PYRAMID, face);
    }
  }

  void addSolid(int type, Ids points, bool isMirrored = false)
  {
    const int base = type == VTK_TETRA || type == VTK_WEDGE ? 3 : 4;
    isMirrored = isMirrored != (filling_.isCareless && dice_.oneIn(2));
    for (auto ring = points.begin(); isMirrored && points.end() - ring >= base; ring += base)
    {
      std::reverse(ring + 1, ring + base);
    }
    cells_.push_back({ type, { points } });
  }

  Filling filling_;
  Dice dice_;
  Extent corners_;
  std::vector<Vector> positions_;

  /// Each one's type, and its faces or its one list of points.
  std::vector<std::pair<int, std::vector<Ids>>> cells_;
};

} // namespace

Mesh filledBox(const Filling& filling)
{
  return BoxFiller(filling).mesh();
}

Mesh unstructuredFrom(vtkDataSet* dataset)
{
  vtkNew<vtkAppendFilter> append;
  append->AddInputData(dataset);
  append->Update();
  return append->GetOutput();
}

Mesh withConvexPointSets(const Mesh& mesh, int step)
{
  auto changed = Mesh::New();
  changed->SetPoints(mesh->GetPoints());
  changed->GetPointData()->ShallowCopy(mesh->GetPointData());
  changed->GetCellData()->ShallowCopy(mesh->GetCellData());
  changed->AllocateEstimate(mesh->GetNumberOfCells(), 8);
  const vtkNew<vtkIdList> ids;
  for (Index cell = 0; cell < mesh->GetNumberOfCells(); ++cell)
  {
    cell % step == 0 ? mesh->GetCellPoints(cell, ids) : mesh->GetFaceStream(cell, ids);
    changed->InsertNextCell(cell % step == 0 ? VTK_CONVEX_POINT_SET : mesh->GetCellType(cell), ids);
  }
  return changed;
}

Mesh withLagrangeCell(const Mesh& mesh)
{
  const Index last = mesh->GetNumberOfCells() - 1;
  const vtkNew<vtkUnsignedCharArray> types;
  for (Index cell = 0; cell <= last; ++cell)
  {
    types->InsertNextValue(cell < last ? mesh->GetCellType(cell) : VTK_LAGRANGE_HEXAHEDRON);
  }
  auto changed = Mesh::New();
  changed->DeepCopy(mesh);
  const vtkNew<vtkIdList> corners;
  changed->GetCellPoints(last, corners);
  std::swap(corners->begin()[2], corners->begin()[3]);
  std::swap(corners->begin()[6], corners->begin()[7]);
  changed->GetCells()->ReplaceCellAtId(last, corners);
  changed->SetCells(types, vtkSmartPointer<vtkCellArray>(changed->GetCells()));
  return changed;
}

void addNoise(vtkDataSet& dataset, unsigned seed)
{
  Dice dice(seed);
  dataset.GetPointData()->SetScalars(arrayOf("value", VTK_FLOAT, dataset.GetNumberOfPoints(), 1,
    [&](Index, int) { return dice.below(101); }));
}

Mesh pieceOf(
  vtkUnstructuredGrid& whole, const std::function<int(Index)>& ownerOf, int piece, bool hasGhosts)
{
  std::vector<bool> isUsed(whole.GetNumberOfPoints());
  const vtkNew<vtkIdList> corners;
  for (Index cell = 0; cell < whole.GetNumberOfCells(); ++cell)
  {
    whole.GetCellPoints(cell, corners);
    std::for_each(corners->begin(), corners->end(),
      [&](vtkIdType point) { isUsed[point] = isUsed[point] || ownerOf(cell) == piece; });
  }
  const vtkNew<vtkIdList> cells;
  for (Index cell = 0; cell < whole.GetNumberOfCells(); ++cell)
  {
    whole.GetCellPoints(cell, corners);
    if (ownerOf(cell) == piece ||
      (hasGhosts &&
        std::any_of(
          corners->begin(), corners->end(), [&](vtkIdType point) { return isUsed[point]; })))
    {
      cells->InsertNextId(cell);
    }
  }
  const vtkNew<vtkExtractCells> extract;
  extract->SetInputData(&whole);
  extract->SetCellList(cells);
  extract->Update();
  Mesh part = extract->GetOutput();
  part->GetCellData()->RemoveArray("vtkOriginalCellIds");
  if (hasGhosts)
  {
    part->GetCellData()->AddArray(arrayOf(vtkDataSetAttributes::GhostArrayName(), VTK_UNSIGNED_CHAR,
      cells->GetNumberOfIds(), 1,
      [&](Index cell, int)
      { return ownerOf(cells->GetId(cell)) == piece ? 0 : vtkDataSetAttributes::DUPLICATECELL; }));
  }
  return part;
}

} // namespace halvix::test
