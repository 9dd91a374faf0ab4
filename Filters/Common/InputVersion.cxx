// SPDX-License-Identifier: BSD-3-Clause
#include "InputVersion.h"

#include "Grids.h"
#include "Leaves.h"

#include <vtkAlgorithm.h>
#include <vtkCellArray.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>

namespace halvix::filters
{
namespace
{

/// The arrays of the positions and the cells.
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
  if (auto* const surface = vtkPolyData::SafeDownCast(&leaf))
  {
    for (vtkCellArray* const cells :
      { surface->GetVerts(), surface->GetLines(), surface->GetPolys(), surface->GetStrips() })
    {
      if (cells->GetNumberOfCells() > 0)
      {
        arrays.insert(arrays.end(), { cells->GetConnectivityArray(), cells->GetOffsetsArray() });
      }
    }
  }
  return arrays;
}

/// Calls `visit` with each array that a filter may read, and with its values or null.
template <class Visit>
void forEachArray(vtkDataObject* data, const Visit& visit)
{
  const auto add = [&](vtkDataArray* array)
  {
    if (array)
    {
      visit(*array,
        array->HasStandardMemoryLayout() ? static_cast<char*>(array->GetVoidPointer(0)) : nullptr);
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

/// Includes the address and size, since cached views point into the array, and ShallowCopy or
/// Resize can move its memory without changing its modification time.
void appendArrayFingerprints(vtkDataObject* data, Fingerprint& fingerprint)
{
  forEachArray(data,
    [&](vtkDataArray& array, const char* values)
    {
      fingerprint.insert(fingerprint.end(),
        { array.GetMTime(), reinterpret_cast<std::uintptr_t>(values),
          static_cast<std::uint64_t>(array.GetNumberOfValues()) });
    });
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
  // A script may write a time step into the same array and make a new filter, with no Modified().
  // A few of the values tell that filter not to take the last one's upload.
  forEachArray(data,
    [&](vtkDataArray& array, const char* values)
    {
      const Index size = array.GetDataTypeSize();
      const Index count = values && size > 0 ? array.GetNumberOfValues() : 0;
      const Index samples = std::clamp<Index>(count / 4096, 8, 256);
      for (Index sample = 0; sample < samples && count > 0; ++sample)
      {
        bytes.append(values + sample * 0x9E3779B1 % count * size, size);
      }
    });
  return std::hash<std::string>()(bytes);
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
