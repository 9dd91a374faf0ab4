// SPDX-License-Identifier: BSD-3-Clause
#include "InputVersion.h"

#include "Grids.h"
#include "Leaves.h"

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointSet.h>
#include <vtkRectilinearGrid.h>

namespace halvix::filters
{
namespace
{

/// Includes the address and size, since cached views point into the array, and ShallowCopy or
/// Resize can move its memory without changing its modification time.
void appendArrayFingerprint(vtkDataArray* array, Fingerprint& fingerprint)
{
  if (array)
  {
    const void* values = array->HasStandardMemoryLayout() ? array->GetVoidPointer(0) : nullptr;
    fingerprint.insert(fingerprint.end(),
      { array->GetMTime(), reinterpret_cast<std::uintptr_t>(values),
        static_cast<std::uint64_t>(array->GetNumberOfValues()) });
  }
}

void appendArrayFingerprints(vtkDataObject& leaf, Fingerprint& fingerprint)
{
  for (const int where : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkFieldData* arrays = leaf.GetAttributesAsFieldData(where);
    for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index)
    {
      appendArrayFingerprint(arrays->GetArray(index), fingerprint);
    }
  }
  if (auto* set = vtkPointSet::SafeDownCast(&leaf); set && set->GetPoints())
  {
    appendArrayFingerprint(set->GetPoints()->GetData(), fingerprint);
  }
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&leaf))
  {
    for (vtkDataArray* const planes : coordinatesOf(*grid))
    {
      appendArrayFingerprint(planes, fingerprint);
    }
  }
}

} // namespace

Fingerprint fingerprintOf(vtkDataObject* data)
{
  Fingerprint fingerprint{ data ? data->GetMTime() : 0 };
  for (vtkDataObject* leaf : leavesOf(data))
  {
    fingerprint.push_back(leaf->GetMTime());
    appendArrayFingerprints(*leaf, fingerprint);
    if (auto* image = vtkImageData::SafeDownCast(leaf))
    {
      fingerprint.push_back(image->GetDirectionMatrix()->GetMTime());
    }
  }
  return fingerprint;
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
  for (vtkDataObject* leaf : leavesOf(postFilterOutput_))
  {
    appendArrayFingerprints(*leaf, all);
  }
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
