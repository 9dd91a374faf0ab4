// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Arrays.h"
#include "../Common/Leaves.h"
#include "../Common/NoData.h"
#include "../Common/StockFilters.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellDataToPointData.h>
#include <vtkContourFilter.h>
#include <vtkDoubleArray.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridContour.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkThreshold.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <array>
#include <map>
#include <type_traits>

namespace halvix::filters
{
namespace
{

/// The name of the contoured array inside VTK's filters, since the original may have no name.
constexpr const char* valuesName = "HalvixContourValues";
constexpr const char* validFractionsName = "HalvixValidShares";

/// Calls `set` if that compiles for this VTK's filter, and returns whether it did. Version numbers
/// would not do, since ParaView takes its VTK from between two releases.
template <class Filter, class Setter>
bool setIfPresent(Filter& filter, Setter set)
{
  if constexpr (std::is_invocable_v<Setter, Filter&>)
  {
    set(filter);
  }
  return std::is_invocable_v<Setter, Filter&>;
}

/// Returns the chosen component as an array of its own. Integers are converted to floating point,
/// so that means and isovalues are not rounded.
vtkSmartPointer<vtkDataArray> valuesOf(const Block& block, int component)
{
  vtkDataArray& array = *block.array;
  const int type = floatingVtkTypeFor(array.GetDataType());
  auto values = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  if (array.GetNumberOfComponents() == 1 && array.GetDataType() == type)
  {
    values->ShallowCopy(&array);
  }
  else
  {
    values->SetNumberOfTuples(array.GetNumberOfTuples());
    values->CopyComponent(0, &array, component);
  }
  values->SetName(valuesName);
  return values;
}

/// A shallow copy of the block with the array `valuesName` added, and otherwise only the arrays
/// that should reach the output.
vtkSmartPointer<vtkDataObject> workingCopy(const Block& block, const ContourSettings& settings)
{
  requireCellsWithinPoints(*block.dataset);
  auto copy = shallowCopyOf(*block.dataset);
  // From ParaView 5.13 on, VTK reads out of bounds in these.
  replaceByHulls(*copy, { VTK_CONVEX_POINT_SET });
  const bool isTree = vtkHyperTreeGrid::SafeDownCast(copy) != nullptr;
  for (const bool onCells : { false, true })
  {
    vtkDataSetAttributes* arrays = attributesOf(*copy, onCells);
    for (int index = arrays ? arrays->GetNumberOfArrays() - 1 : -1; index >= 0; --index)
    {
      vtkAbstractArray* array = arrays->GetAbstractArray(index);
      const bool chosen = array == block.array;
      if (chosen || settings.interpolateAttributes || array == arrays->GetGhostArray())
      {
        requireTuples(*array, *copy, onCells);
      }
      if ((chosen && (isTree || !block.onCells)) ||
        (!settings.interpolateAttributes && array != arrays->GetGhostArray()))
      {
        arrays->RemoveArray(index);
      }
    }
  }
  attributesOf(*copy, block.onCells)->AddArray(valuesOf(block, settings.component));
  return copy;
}

/// Replaces markers, and hidden or masked samples of the contoured array, with NaN. VTK's filters
/// would interpolate those as if they were data, but they propagate NaN.
void replaceNoDataWithNan(vtkDataSet& input, const Block& block, const ContourSettings& settings)
{
  vtkPointData& arrays = *input.GetPointData();
  Held held;
  for (vtkDataArray* const array : arraysOf<vtkDataArray>(&arrays))
  {
    if (array->GetName() && array != arrays.GetGhostArray())
    {
      const Flags hidden = array == arrays.GetArray(valuesName)
        ? hiddenPointsOf(*block.dataset, block.array, held)
        : Flags{};
      arrays.AddArray(
        withNanForNoData(*array, settings.missingValue, hidden, input.GetNumberOfPoints()));
    }
  }
  if (vtkDataArray* const values = input.GetCellData()->GetArray(valuesName))
  {
    input.GetCellData()->AddArray(
      withNanForNoData(*values, settings.missingValue, {}, input.GetNumberOfCells()));
  }
}

/// What each masked array holds at a masked point, by the array's name.
using FillValues = std::map<std::string, std::vector<double>>;

/// Prepares for edges with one end masked by vtkValidPointMask. It sets the masked values to 0, so
/// that dividing an interpolated value by the interpolated mask gives the valid end's value.
FillValues zeroMaskedValues(vtkDataSet& input)
{
  vtkPointData& arrays = *input.GetPointData();
  vtkDataArray* const mask = arrays.GetArray(validMaskName);
  FillValues fillValues;
  for (vtkDataArray* const array : arraysOf<vtkDataArray>(&arrays))
  {
    if (!array->GetName() || array == arrays.GetArray(valuesName) ||
      !isFloatingVtkType(array->GetDataType()) || !validMaskFor(input, *array))
    {
      continue;
    }
    const std::vector<double> zeros(array->GetNumberOfComponents());
    std::vector<double>& fill = fillValues[array->GetName()] = zeros;
    const vtkSmartPointer<vtkDataArray> copy = plainCopy(*array);
    for (Index point = 0; point < std::min(copy->GetNumberOfTuples(), mask->GetNumberOfTuples());
         ++point)
    {
      if (mask->GetComponent(point, 0) == 0)
      {
        copy->GetTuple(point, fill.data());
        copy->SetTuple(point, zeros.data());
      }
    }
    arrays.AddArray(copy);
  }
  if (!fillValues.empty())
  {
    const vtkNew<vtkDoubleArray> validFractions;
    validFractions->DeepCopy(mask);
    validFractions->SetName(validFractionsName);
    std::replace_if(
      validFractions->Begin(), validFractions->End(), [](double flag) { return flag != 0; }, 1);
    arrays.AddArray(validFractions);
  }
  return fillValues;
}

/// Does that division. An edge with both ends masked gets the fill value back.
void divideByValidFractions(vtkPointData& arrays, const FillValues& fillValues)
{
  vtkDataArray* const validFractions = arrays.GetArray(validFractionsName);
  for (const auto& [name, fill] : fillValues)
  {
    vtkDataArray* const array = validFractions ? arrays.GetArray(name.c_str()) : nullptr;
    for (Index point = 0; array && point < array->GetNumberOfTuples(); ++point)
    {
      const double fraction = validFractions->GetComponent(point, 0);
      for (int component = 0; component < array->GetNumberOfComponents(); ++component)
      {
        array->SetComponent(point, component,
          fraction > 0 ? array->GetComponent(point, component) / fraction : fill[component]);
      }
    }
  }
  arrays.RemoveArray(validFractionsName);
}

void moveValuesToPoints(vtkDataSet& dataset, const ProgressCallback& progress)
{
  vtkNew<vtkCellDataToPointData> average;
  average->SetInputData(&dataset);
  average->ProcessAllArraysOff();
  average->AddCellDataArray(valuesName);
  updateStock(*average, progress);
  dataset.GetPointData()->AddArray(average->GetOutput()->GetPointData()->GetArray(valuesName));
  dataset.GetCellData()->RemoveArray(valuesName);
}

/// Returns the summary for the run's report, which names the filter.
template <class Filter>
std::string run(Filter& filter, vtkDataObject& input, int association,
  const ContourSettings& settings, const ProgressCallback& progress, vtkPolyData& surface)
{
  const std::vector<double>& isovalues = settings.parameters.isovalues;
  filter.SetInputDataObject(&input);
  filter.SetInputArrayToProcess(0, 0, 0, association, valuesName);
  filter.SetLocator(settings.locator);
  filter.SetNumberOfContours(static_cast<int>(isovalues.size()));
  for (int index = 0; index < static_cast<int>(isovalues.size()); ++index)
  {
    filter.SetValue(index, isovalues[index]);
  }
  updateStock(filter, progress);
  surface.ShallowCopy(filter.GetOutputDataObject(0));
  return text("VTK (", filter.GetClassName(), ")");
}

/// Returns the input without the cells that have a corner whose value is not finite.
vtkSmartPointer<vtkDataSet> withoutGaps(vtkDataSet& input, const ProgressCallback& progress)
{
  const HeldView values = viewValues(*input.GetPointData()->GetArray(valuesName));
  Index point = 0;
  while (point < values.view.size && std::isfinite(values.view.at(point)))
  {
    ++point;
  }
  if (point == values.view.size)
  {
    return &input;
  }
  vtkNew<vtkThreshold> finite;
  finite->SetInputData(&input);
  finite->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, valuesName);
  finite->SetLowerThreshold(std::numeric_limits<double>::lowest());
  finite->SetUpperThreshold(std::numeric_limits<double>::max());
  updateStock(*finite, progress);
  return finite->GetOutput();
}

std::string runOnDataSet(vtkDataSet& input, const Block& block, const ContourSettings& settings,
  const ProgressCallback& progress, vtkPolyData& surface)
{
  replaceNoDataWithNan(input, block, settings);
  const FillValues fillValues = zeroMaskedValues(input);
  if (block.onCells)
  {
    moveValuesToPoints(input, progress);
  }
  const ContourParameters& parameters = settings.parameters;
  vtkNew<vtkContourFilter> filter;
  filter->SetComputeNormals(parameters.normals);
  filter->SetComputeScalars(parameters.scalars);
  filter->SetGenerateTriangles(settings.generateTriangles);
  setIfPresent(*filter,
    [&](auto& stock) -> decltype(stock.SetFastMode(true))
    { stock.SetFastMode(settings.fastMode); });
  static_assert(static_cast<int>(Precision::Double) == vtkAlgorithm::DOUBLE_PRECISION);
  static_assert(static_cast<int>(Precision::Automatic) == vtkAlgorithm::DEFAULT_PRECISION);
  filter->SetOutputPointsPrecision(static_cast<int>(parameters.precision));
  std::string summary = run(*filter, *withoutGaps(input, progress),
    vtkDataObject::FIELD_ASSOCIATION_POINTS, settings, progress, surface);
  divideByValidFractions(*surface.GetPointData(), fillValues);
  return summary;
}

std::string runOnTree(vtkDataObject& input, const ContourSettings& settings,
  const ProgressCallback& progress, vtkPolyData& surface, std::set<std::string>& warnings)
{
  vtkNew<vtkHyperTreeGridContour> filter;
  setIfPresent(*filter,
    [&](auto& stock) -> decltype(stock.SetUseImplicitArrays(true))
    { stock.SetUseImplicitArrays(settings.implicitTreeValues); });
  const auto decompose = [](auto& stock) -> decltype(stock.SetStrategy3D(0))
  { stock.SetStrategy3D(std::decay_t<decltype(stock)>::USE_DECOMPOSED_POLYHEDRA); };
  if (settings.decomposeTreeCells && !setIfPresent(*filter, decompose))
  {
    warnings.insert("This VTK cannot decompose the cells of a hypertree grid, so it uses voxels. "
                    "Set Contourstrategy3D to Use Voxels, or take a newer ParaView or VTK.");
  }
  return run(*filter, input, vtkDataObject::FIELD_ASSOCIATION_CELLS, settings, progress, surface);
}

/// Reverses the cells, and the normals that VTK's filter has made.
void turnInsideOut(vtkPolyData& surface, bool hasOwnNormals)
{
  for (vtkCellArray* const cells : { surface.GetLines(), surface.GetPolys() })
  {
    for (Index cell = 0; cell < cells->GetNumberOfCells(); ++cell)
    {
      cells->ReverseCellAtId(cell);
    }
  }
  vtkDataArray* const normals = surface.GetPointData()->GetNormals();
  if (normals && hasOwnNormals && surface.GetNumberOfPolys() > 0)
  {
    for (Index point = 0; point < normals->GetNumberOfTuples(); ++point)
    {
      const double* const normal = normals->GetTuple3(point);
      normals->SetTuple3(point, -normal[0], -normal[1], -normal[2]);
    }
  }
}

/// Removes ghost cells that are not wanted, and gives the contoured array its name or removes it.
void cleanUp(vtkPolyData& surface, const Block& block, const ContourSettings& settings)
{
  if (surface.GetCellGhostArray() && settings.ghostLayers == 0)
  {
    surface.RemoveGhostCells();
  }
  vtkPointData& arrays = *surface.GetPointData();
  if (const vtkSmartPointer<vtkDataArray> values = arrays.GetArray(valuesName))
  {
    arrays.RemoveArray(valuesName);
    if (settings.parameters.scalars)
    {
      values->SetName(block.array->GetName());
      arrays.SetActiveAttribute(arrays.AddArray(values), vtkDataSetAttributes::SCALARS);
    }
  }
}

void warnOfLostOptions(
  const Block& block, const ContourSettings& settings, std::set<std::string>& warnings)
{
  const ContourParameters& parameters = settings.parameters;
  const bool isTree = vtkHyperTreeGrid::SafeDownCast(block.dataset) != nullptr;
  std::string lost;
  for (const auto& [asked, name] :
    { std::pair(parameters.gradients, "ComputeGradients"),
      std::pair(isTree && settings.missingValue, "UseMissingValue"),
      std::pair(parameters.closeBorders, "CloseBorders"),
      std::pair(parameters.avoidSamples, "AvoidSamples"),
      std::pair(parameters.joinBlocks, "JoinBlocks"),
      std::pair(parameters.globalIds, "GenerateGlobalIds"),
      std::pair(isTree && parameters.precision != Precision::Automatic, "OutputPointsPrecision") })
  {
    lost += asked ? text(lost.empty() ? "" : ", ", name) : "";
  }
  if (!lost.empty())
  {
    const bool isMesh =
      block.dataset->IsA("vtkUnstructuredGrid") || block.dataset->IsA("vtkPolyData");
    const char* const remedy = !isMesh ? "Resample it to an image to use that."
      : settings.generateTriangles
      ? "Put Tessellate or Tetrahedralize before this filter, to get linear cells."
      : "To use that, turn GenerateTriangles on.";
    warnings.insert(text("A ", block.dataset->GetClassName(),
      " goes to VTK's own filter, which ignores ", lost, ". ", remedy));
  }
}

} // namespace

std::string contourWithVtk(vtkHalvixUpdate& update, const std::vector<Block>& blocks,
  const ContourSettings& settings, Surfaces& surfaces, std::set<std::string>& warnings)
{
  std::string summary;
  for (std::size_t index = 0; index < blocks.size(); ++index)
  {
    const Block& block = blocks[index];
    if (!vtkDataSet::SafeDownCast(block.dataset) && !vtkHyperTreeGrid::SafeDownCast(block.dataset))
    {
      throw BadInput(text(
        "A ", block.dataset->GetClassName(), " cannot be contoured. Extract the other blocks."));
    }
    const auto progress = [&](double fraction)
    {
      return update.execution.progress(
        (static_cast<double>(index) + fraction) / static_cast<double>(blocks.size()));
    };
    const vtkSmartPointer<vtkDataObject> input = workingCopy(block, settings);
    vtkPolyData& surface = *(surfaces[block.leaf] = vtkSmartPointer<vtkPolyData>::New());
    auto* const dataset = vtkDataSet::SafeDownCast(input);
    summary = dataset ? runOnDataSet(*dataset, block, settings, progress, surface)
                      : runOnTree(*input, settings, progress, surface, warnings);
    cleanUp(surface, block, settings);
    if (settings.parameters.insideOut)
    {
      turnInsideOut(surface, dataset && settings.parameters.normals);
    }
    finishLeaf(*block.dataset, surface, summary);
    warnOfLostOptions(block, settings, warnings);
  }
  return summary;
}

} // namespace halvix::filters
