// SPDX-License-Identifier: BSD-3-Clause
#include "Surfaces.h"

#include <vtkCellData.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkStaticPointLocator.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <map>
#include <set>

namespace halvix::test
{
namespace
{

Vector pointAt(vtkPolyData& surface, vtkIdType point)
{
  return Vector(surface.GetPoint(point));
}

Vector centreOf(vtkPolyData& surface, vtkIdType cell)
{
  const std::vector<vtkIdType> corners = cornersOf(surface, cell);
  Vector sum(0.0);
  for (const vtkIdType corner : corners)
  {
    sum = sum + pointAt(surface, corner);
  }
  return sum * (1 / static_cast<double>(corners.size()));
}

class Matcher
{
public:
  Matcher(vtkPolyData& actual, vtkPolyData& expected, const Comparison& comparison)
    : actual_(actual)
    , expected_(expected)
    , comparison_(comparison)
  {
  }

  [[nodiscard]] bool sameCell(vtkIdType ours, vtkIdType theirs) const
  {
    const std::vector<vtkIdType> corners = cornersOf(actual_, ours);
    std::vector<vtkIdType> others = cornersOf(expected_, theirs);
    if (!sameTuples(vtkDataObject::CELL, comparison_.cellArrays, ours, theirs))
    {
      return false;
    }
    for (int side = 0; side < (comparison_.sameWinding ? 1 : 2); ++side)
    {
      for (std::size_t turn = 0; turn < (others.size() == 3 ? 3 : 1); ++turn)
      {
        if (std::equal(corners.begin(), corners.end(), others.begin(), others.end(),
              [&](vtkIdType a, vtkIdType b) { return samePoint(a, b); }))
        {
          return true;
        }
        std::rotate(others.begin(), others.begin() + (others.size() == 3 ? 1 : 0), others.end());
      }
      std::reverse(others.begin(), others.end());
    }
    return false;
  }

private:
  [[nodiscard]] bool samePoint(vtkIdType ours, vtkIdType theirs) const
  {
    return (pointAt(actual_, ours) - pointAt(expected_, theirs)).Norm() <= comparison_.tolerance &&
      sameTuples(vtkDataObject::POINT, comparison_.pointArrays, ours, theirs);
  }

  [[nodiscard]] bool sameTuples(
    int where, const std::vector<const char*>& names, vtkIdType ours, vtkIdType theirs) const
  {
    for (const char* name : names)
    {
      vtkDataArray* a = actual_.GetAttributes(where)->GetArray(name);
      vtkDataArray* b = expected_.GetAttributes(where)->GetArray(name);
      if (!a || !b || a->GetNumberOfComponents() != b->GetNumberOfComponents())
      {
        return false;
      }
      for (int component = 0; component < a->GetNumberOfComponents(); ++component)
      {
        const double difference =
          a->GetComponent(ours, component) - b->GetComponent(theirs, component);
        if (!(std::abs(difference) <= comparison_.tolerance))
        {
          return false;
        }
      }
    }
    return true;
  }

  vtkPolyData& actual_;
  vtkPolyData& expected_;
  const Comparison& comparison_;
};

} // namespace

testing::AssertionResult sameCells(
  vtkPolyData& actual, vtkPolyData& expected, const Comparison& comparison)
{
  const vtkIdType cells = expected.GetNumberOfCells();
  if (actual.GetNumberOfCells() != cells || cells == 0)
  {
    return testing::AssertionFailure() << actual.GetNumberOfCells() << " cells against " << cells;
  }
  vtkNew<vtkPoints> centres;
  centres->SetDataTypeToDouble();
  for (vtkIdType cell = 0; cell < cells; ++cell)
  {
    centres->InsertNextPoint(centreOf(expected, cell).GetData());
  }
  vtkNew<vtkPolyData> cloud;
  cloud->SetPoints(centres);
  vtkNew<vtkStaticPointLocator> locator;
  locator->SetDataSet(cloud);
  locator->BuildLocator();

  const Matcher matcher(actual, expected, comparison);
  std::vector<bool> taken(cells);
  vtkNew<vtkIdList> nearby;
  for (vtkIdType cell = 0; cell < cells; ++cell)
  {
    const Vector centre = centreOf(actual, cell);
    locator->FindPointsWithinRadius(comparison.tolerance, centre.GetData(), nearby);
    const vtkIdType* match = std::find_if(nearby->begin(), nearby->end(),
      [&](vtkIdType other) { return !taken[other] && matcher.sameCell(cell, other); });
    if (match == nearby->end())
    {
      return testing::AssertionFailure()
        << "cell " << cell << " at " << centre << " equals none of " << nearby->GetNumberOfIds()
        << " there";
    }
    taken[*match] = true;
  }
  return testing::AssertionSuccess();
}

std::vector<vtkIdType> cornersOf(vtkPolyData& surface, vtkIdType cell)
{
  vtkIdType count = 0;
  const vtkIdType* ids = nullptr;
  surface.GetCellPoints(cell, count, ids);
  return { ids, ids + count };
}

Vector windingOf(vtkPolyData& surface, vtkIdType triangle)
{
  const std::vector<vtkIdType> corners = cornersOf(surface, triangle);
  const Vector first = pointAt(surface, corners.at(0));
  return (pointAt(surface, corners.at(1)) - first).Cross(pointAt(surface, corners.at(2)) - first);
}

double areaOf(vtkPolyData& surface)
{
  double area = 0;
  for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
  {
    area += windingOf(surface, cell).Norm() / 2;
  }
  return area;
}

double contentOf(vtkPolyData& surface)
{
  double content = 0;
  for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
  {
    const std::vector<vtkIdType> corners = cornersOf(surface, cell);
    const Vector first = pointAt(surface, corners[0]);
    content += corners.size() == 3 ? first.Dot(windingOf(surface, cell)) / 6
                                   : first.Cross(pointAt(surface, corners[1]))[2] / 2;
  }
  return content;
}

bool isClosed(vtkPolyData& surface)
{
  std::map<std::pair<vtkIdType, vtkIdType>, int> balance;
  for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
  {
    const std::vector<vtkIdType> corners = cornersOf(surface, cell);
    for (std::size_t at = 0; at < corners.size(); ++at)
    {
      const vtkIdType from = corners[at];
      const vtkIdType to = corners.size() == 3 ? corners[(at + 1) % 3] : from;
      balance[std::minmax(from, to)] += (corners.size() == 3 ? from < to : at == 0) ? 1 : -1;
    }
  }
  return !balance.empty() &&
    std::all_of(balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

bool usesEveryPoint(vtkPolyData& surface)
{
  std::set<vtkIdType> used;
  for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
  {
    const std::vector<vtkIdType> corners = cornersOf(surface, cell);
    used.insert(corners.begin(), corners.end());
  }
  return static_cast<vtkIdType>(used.size()) == surface.GetNumberOfPoints();
}

Vector vectorAt(vtkPolyData& surface, const char* pointArray, vtkIdType point)
{
  return Vector(surface.GetPointData()->GetArray(pointArray)->GetTuple3(point));
}

std::string reportOf(vtkDataObject& output)
{
  auto* label =
    vtkStringArray::SafeDownCast(output.GetFieldData()->GetAbstractArray("HalvixBackend"));
  return label ? label->GetValue(0) : "no report";
}

} // namespace halvix::test
