// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixPointNormals.h"

#include "Scans/Steps.h"

#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>

using namespace halvix;
using namespace halvix::filters;

vtkStandardNewMacro(vtkHalvixPointNormals);

void vtkHalvixPointNormals::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Neighbors: " << this->Neighbors << "\n";
  os << indent << "Orientation: " << this->Orientation << "\n";
  PrintList(os, indent, "Viewpoint", this->Viewpoint);
  PrintList(os, indent, "Direction", this->Direction);
}

void vtkHalvixPointNormals::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  const auto shown = [](const std::array<double, 3>& value, const std::array<double, 3>& usual)
  { return value == usual ? "" : text(value[0], ", ", value[1], ", ", value[2]); };
  const NormalParameters defaults;
  values.push_back({ "Viewpoint", shown(this->Viewpoint, defaults.viewpoint),
    this->Orientation == VIEWPOINT, "set Orientation to Viewpoint" });
  values.push_back({ "Direction", shown(this->Direction, defaults.direction),
    this->Orientation == DIRECTION, "set Orientation to Direction" });
}

void vtkHalvixPointNormals::Execute(vtkHalvixUpdate& update)
{
  static_assert(static_cast<int>(NormalOrientation::Direction) == DIRECTION);
  const std::shared_ptr<ScanCleaner> cleaner = this->AcquireCleaner(update);
  Held held;
  const NormalResult found =
    cleaner->estimateNormals(update.execution, scanSourcesOf(update, std::nullopt, held),
      { this->Neighbors, static_cast<NormalOrientation>(this->Orientation), this->Viewpoint,
        this->Direction });
  update.report = found.report;
  update.warnOfReplacing({ "Normals", "Curvature" });
  fillFromPointSets(update,
    [&](vtkPointSet& points, Index first)
    {
      const Index count = points.GetNumberOfPoints();
      vtkPointData& arrays = *points.GetPointData();
      arrays.AddArray(adopt(found.normals.slice(3 * first, 3 * count), 3, "Normals"));
      arrays.AddArray(adopt(found.curvatures.slice(first, count), 1, "Curvature"));
      arrays.SetActiveNormals("Normals");
      return &points;
    });
}
