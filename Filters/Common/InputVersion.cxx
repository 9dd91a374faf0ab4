// SPDX-License-Identifier: BSD-3-Clause
#include "InputVersion.h"

#include "CellArrays.h"
#include "Grids.h"
#include "Leaves.h"

#include <vtkAlgorithm.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnstructuredGrid.h>

namespace halvix::filters
{
namespace
{

std::vector<vtkCellArray*> cellArraysIn(vtkDataObject& leaf)
{
  std::vector<vtkCellArray*> lists;
  if (auto* const surface = vtkPolyData::SafeDownCast(&leaf))
  {
    const auto kinds = cellArraysOf(*surface);
    lists.assign(kinds.begin(), kinds.end());
  }
  else if (auto* const grid = vtkUnstructuredGrid::SafeDownCast(&leaf))
  {
    const UnstructuredCells arrays(*grid);
    lists = { arrays.cells, arrays.faces, arrays.facesOfCells };
  }
  lists.erase(std::remove_if(lists.begin(), lists.end(),
                [](vtkCellArray* cells) { return !cells || cells->GetNumberOfCells() <= 0; }),
    lists.end());
  return lists;
}

/// The arrays of the positions and the cells. Any may be null.
std::vector<vtkDataArray*> structureOf(vtkDataObject& leaf)
{
  if (auto* const grid = vtkRectilinearGrid::SafeDownCast(&leaf))
  {
    const auto planes = coordinatesOf(*grid);
    return { planes.begin(), planes.end() };
  }
  std::vector<vtkDataArray*> arrays;
  if (auto* const set = vtkPointSet::SafeDownCast(&leaf); set && set->GetPoints())
  {
    arrays.push_back(set->GetPoints()->GetData());
  }
  for (vtkCellArray* const cells : cellArraysIn(leaf))
  {
    arrays.insert(arrays.end(), { cells->GetConnectivityArray(), cells->GetOffsetsArray() });
  }
  if (auto* const grid = vtkUnstructuredGrid::SafeDownCast(&leaf))
  {
    const UnstructuredCells cells(*grid);
    arrays.insert(arrays.end(), { cells.types, cells.faceLocations, cells.faceStream });
  }
  return arrays;
}

const char* valuesIn(vtkDataArray& array)
{
  return array.HasStandardMemoryLayout() ? static_cast<char*>(array.GetVoidPointer(0)) : nullptr;
}

/// Includes the address and size, since cached views point into the array, and ShallowCopy or
/// Resize can move its memory without changing its modification time.
void appendFingerprint(vtkDataArray& array, Fingerprint& fingerprint)
{
  fingerprint.insert(fingerprint.end(),
    { array.GetMTime(), reinterpret_cast<std::uintptr_t>(valuesIn(array)),
      static_cast<std::uint64_t>(array.GetNumberOfValues()) });
}

/// A script may write a time step into the same array, with no Modified(). A few of the values tell
/// a filter not to take the last upload.
void appendSomeValues(vtkDataArray& array, std::string& bytes)
{
  const char* const values = valuesIn(array);
  const Index size = array.GetDataTypeSize();
  const Index count = values && size > 0 ? array.GetNumberOfValues() : 0;
  const Index samples = std::clamp<Index>(count / 4096, 8, 256);
  for (Index sample = 0; sample < samples && count > 0; ++sample)
  {
    bytes.append(values + sample * 0x9E3779B1 % count * size, size);
  }
}

/// Any of the arrays may be null.
void appendWithSomeValues(const std::vector<vtkDataArray*>& arrays, Fingerprint& fingerprint)
{
  std::string bytes;
  for (vtkDataArray* const array : arrays)
  {
    if (array)
    {
      appendFingerprint(*array, fingerprint);
      appendSomeValues(*array, bytes);
    }
  }
  fingerprint.push_back(std::hash<std::string>()(bytes));
}

/// Calls `visit` with each array that a filter may read.
template <class Visit>
void forEachArray(vtkDataObject* data, const Visit& visit)
{
  const auto add = [&](vtkDataArray* array)
  {
    if (array)
    {
      visit(*array);
    }
  };
  for (vtkDataObject* leaf : leavesOf(data))
  {
    for (const int where : { vtkDataObject::POINT, vtkDataObject::CELL })
    {
      vtkFieldData* arrays = leaf->GetAttributesAsFieldData(where);
      for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index)
      {
        add(arrays->GetArray(index));
      }
    }
    const std::vector<vtkDataArray*> structure = structureOf(*leaf);
    std::for_each(structure.begin(), structure.end(), add);
  }
}

void appendArrayFingerprints(vtkDataObject* data, Fingerprint& fingerprint)
{
  forEachArray(data, [&](vtkDataArray& array) { appendFingerprint(array, fingerprint); });
}

Fingerprint fingerprintOf(vtkDataObject* data)
{
  Fingerprint fingerprint{ data ? data->GetMTime() : 0 };
  for (vtkDataObject* leaf : leavesOf(data))
  {
    auto* const image = vtkImageData::SafeDownCast(leaf);
    fingerprint.insert(
      fingerprint.end(), { leaf->GetMTime(), image ? image->GetDirectionMatrix()->GetMTime() : 0 });
  }
  appendArrayFingerprints(data, fingerprint);
  return fingerprint;
}

} // namespace

std::uint64_t versionOf(vtkDataObject* data)
{
  const Fingerprint fingerprint = fingerprintOf(data);
  std::string bytes(
    reinterpret_cast<const char*>(fingerprint.data()), fingerprint.size() * sizeof(std::uint64_t));
  forEachArray(data, [&](vtkDataArray& array) { appendSomeValues(array, bytes); });
  return std::hash<std::string>()(bytes);
}

Fingerprint fingerprintOfArrays(vtkDataObject* data)
{
  Fingerprint fingerprint;
  appendArrayFingerprints(data, fingerprint);
  return fingerprint;
}

void appendFingerprintOfMesh(vtkDataObject& leaf, Fingerprint& fingerprint)
{
  std::vector<vtkDataArray*> arrays = structureOf(leaf);
  if (auto* const set = vtkDataSet::SafeDownCast(&leaf))
  {
    arrays.insert(arrays.end(),
      { set->GetCellData()->GetArray(vtkDataSetAttributes::GhostArrayName()),
        set->GetPointData()->GetGlobalIds() });
  }
  appendWithSomeValues(arrays, fingerprint);
  for (vtkCellArray* const cells : cellArraysIn(leaf))
  {
    fingerprint.push_back(cells->GetMTime());
  }
}

void appendFingerprintOfPoints(vtkDataObject& leaf, Fingerprint& fingerprint)
{
  auto* const set = vtkPointSet::SafeDownCast(&leaf);
  if (set && set->GetPoints())
  {
    fingerprint.push_back(set->GetPoints()->GetMTime());
    appendWithSomeValues({ set->GetPoints()->GetData(),
                           set->GetPointData()->GetArray(vtkDataSetAttributes::GhostArrayName()) },
      fingerprint);
  }
}

Upstream::Upstream(vtkAlgorithm& filter, bool hasPostFilter)
{
  if (filter.GetTotalNumberOfInputConnections() == 0)
  {
    return;
  }
  vtkAlgorithm* consumer = &filter;
  if (vtkAlgorithm* const before = filter.GetInputAlgorithm(0, 0);
      hasPostFilter && before->GetTotalNumberOfInputConnections() == 1)
  {
    consumer = before;
    postFilterOutput_ = filter.GetInputDataObject(0, 0);
    postFilterTime_ = before->GetMTime();
  }
  producer = consumer->GetInputAlgorithm(0, 0);
  data = consumer->GetInputDataObject(0, 0);
}

Fingerprint Upstream::fingerprint() const
{
  Fingerprint all = fingerprintOf(data);
  all.push_back(postFilterTime_);
  // The post filter adds arrays that any of its consumers asks for, such as one component.
  appendArrayFingerprints(postFilterOutput_, all);
  return all;
}

bool InputVersion::update(Fingerprint fingerprint)
{
  if (fingerprint == fingerprint_)
  {
    return false;
  }
  fingerprint_ = std::move(fingerprint);
  ++number_;
  return true;
}

} // namespace halvix::filters
