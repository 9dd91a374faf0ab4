// SPDX-License-Identifier: BSD-3-Clause
#include "ImageProblem.h"

#include "../Common/Grids.h"
#include "../Common/Leaves.h"
#include "../Common/NoData.h"

#include "halvix/Primitives/Lists.h"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkRectilinearGrid.h>

#include <algorithm>
#include <cmath>

namespace halvix::filters
{
namespace
{

using Ghost = vtkDataSetAttributes;

Extent samplesOf(vtkDataObject& image, bool onCells)
{
  const Extent points = extentOf(image).value_or(Extent{});
  return onCells ? cellsOf(points) : points;
}

/// The smallest extent that holds all samples without the flag.
Extent hullOfUnflagged(const Extent& extent, const std::uint8_t* flags, std::uint8_t flag)
{
  const auto isClear = [flag](std::uint8_t flagged) { return (flagged & flag) == 0; };
  const Index length = extent.size[0];
  Extent around;
  for (Index start = 0; start < extent.samples(); start += length)
  {
    const std::uint8_t* const row = flags + start;
    const std::uint8_t* const first = std::find_if(row, row + length, isClear);
    const std::uint8_t* const end =
      std::find_if(std::reverse_iterator(row + length), std::reverse_iterator(first), isClear)
        .base();
    if (first != end)
    {
      around = hull(around, { { end - first, 1, 1 }, extent.placeOf(first - flags) });
    }
  }
  return around;
}

} // namespace

ImageProblem::ImageProblem(
  vtkDataObject& image, const RelaxationArrays& arrays, bool isSharedByRanks)
  : image_(&image)
  , field_(arrays.field.findIn(image))
  , fillsHidden_(arrays.fillsHiddenSamples)
{
  problem.extent = samplesOf(image, onCells());
  if (auto* const uniform = vtkImageData::SafeDownCast(&image))
  {
    std::copy_n(uniform->GetSpacing(), 3, problem.spacing.begin());
  }
  else if (image.IsA("vtkRectilinearGrid"))
  {
    const auto given = std::get<RectilinearGeometry>(geometryOf(image, held_)).coordinates;
    for (int axis = 0; axis < 3; ++axis)
    {
      fingerprint.push_back(
        coordinatesOf(static_cast<vtkRectilinearGrid&>(image))[axis]->GetMTime());
      problem.coordinates[axis] = given[axis].slice(0, samplesOf(image, false).size[axis]);
    }
  }
  fingerprint.push_back(onCells() ? 1 : 0);
  if (nameOf(*field_.array) == Ghost::GhostArrayName())
  {
    throw BadInput(text(
      arrays.property, " is the ", nameForUser(*field_.array), ". Choose one that holds data."));
  }
  problem.field = componentsOf(arrays.property, arrays.field);
  problem.source = componentsOf("Source", arrays.source);
  problem.conductivity = scalarsOf("Conductivity", arrays.conductivity);
  problem.coefficients = componentsOf("Coefficients", arrays.coefficients);
  problem.mask = scalarsOf("Mask", arrays.mask);
  problem.domain = scalarsOf("Domain", arrays.domain);

  const Flags hidden =
    onCells() ? hiddenCellsOf(image, held_) : hiddenPointsOf(image, nullptr, held_);
  givenField = problem.field;
  withoutData = onCells() ? hidden : hiddenPointsOf(image, field_.array, held_);
  fingerprint.push_back(fillsHidden_ ? 1 : 0);
  if (fillsHidden_)
  {
    makeMissing();
  }
  else
  {
    problem.hidden = hidden;
  }
  if (isSharedByRanks)
  {
    problem.owned = extentWithoutGhosts();
  }
}

std::vector<ArrayView> ImageProblem::componentsOf(
  const char* property, const std::optional<ArrayChoice>& choice)
{
  if (!choice)
  {
    fingerprint.push_back(0);
    return {};
  }
  const ArrayChoice beside = choice->on(onCells());
  vtkAbstractArray* array = beside.findIn(*image_).array;
  if (!array)
  {
    throw BadInput(text(property, " is set, and the input has no ", beside.description(),
      ". Choose an array of the ", elements(), ", like Field, or none."));
  }
  vtkDataArray& numbers = requireNumbers(property, *array);
  requireTuples(numbers, problem.extent.samples(), elements());
  fingerprint.push_back(numbers.GetMTime());
  return tabulated(numbers.GetNumberOfComponents(),
    [&](int component) { return hold(viewComponent(numbers, component), held_); });
}

ArrayView ImageProblem::scalarsOf(const char* property, const std::optional<ArrayChoice>& choice)
{
  const std::vector<ArrayView> components = componentsOf(property, choice);
  if (choice && components.size() > 1)
  {
    throw BadInput(text(property, " is the ", choice->on(onCells()).description(), ", which has ",
      components.size(), " components. Choose an array of one."));
  }
  return components.empty() ? ArrayView{} : components.front();
}

void ImageProblem::makeMissing()
{
  const Index count = problem.extent.samples();
  for (ArrayView& component : problem.field)
  {
    // Convert even if no sample is flagged, since the field must have the same type on all ranks.
    const auto valueAt = [&](Index sample)
    { return isSet(withoutData, sample) ? NAN : component.at(sample); };
    component = floatingTypeFor(component.type) == ScalarType::Float32
      ? ArrayView::of(computeValues<float>(count, held_, valueAt), count)
      : ArrayView::of(computeValues<double>(count, held_, valueAt), count);
  }
}

void ImageProblem::showFilled(vtkDataObject& copy, vtkDataArray& relaxed) const
{
  for (const bool cells : { false, true })
  {
    vtkFieldData& arrays = *attributesOf(copy, cells);
    vtkDataArray* const given = arrays.GetArray(Ghost::GhostArrayName());
    vtkDataArray* const ghosts =
      given ? arrays.GetArray(arrays.AddArray(plainCopy(*given))) : nullptr;
    const int hidden = cells ? int{ Ghost::HIDDENCELL } : int{ Ghost::HIDDENPOINT };
    // Hidden cells would still hide filled points, and hidden points would hide filled cells.
    const bool showsAll = cells != onCells();
    const Index count = showsAll && ghosts ? ghosts->GetNumberOfTuples() : problem.extent.samples();
    for (Index index = 0; ghosts && index < count; ++index)
    {
      if (showsAll || isSet(withoutData, index))
      {
        const bool staysHidden = !showsAll && std::isnan(relaxed.GetComponent(index, 0));
        const int others = static_cast<int>(ghosts->GetComponent(index, 0)) & ~hidden;
        ghosts->SetComponent(index, 0, others | (staysHidden ? hidden : 0));
      }
    }
  }
  unmask(copy, nameOf(relaxed));
}

std::optional<Extent> ImageProblem::extentWithoutGhosts()
{
  static_assert(int{ Ghost::DUPLICATEPOINT } == int{ Ghost::DUPLICATECELL });
  for (const bool cells : { onCells(), true })
  {
    const Extent extent = samplesOf(*image_, cells);
    if (const std::uint8_t* flags = ghostFlagsOf(*image_, cells, extent.samples(), held_))
    {
      Extent owned = hullOfUnflagged(extent, flags, Ghost::DUPLICATECELL);
      for (int axis = 0; axis < 3 && !owned.empty(); ++axis)
      {
        // If the flags are on cells and the field is on points, there is one more point than cells.
        owned.size[axis] += problem.extent.size[axis] - extent.size[axis];
      }
      return owned;
    }
  }
  return std::nullopt;
}

void ImageProblem::replaceField(vtkDataObject& copy, vtkDataArray& replacement) const
{
  vtkDataSetAttributes& arrays = *attributesOf(copy, onCells());
  replacement.CopyComponentNames(field_.array);
  if (field_.array->GetName())
  {
    arrays.AddArray(&replacement);
  }
  for (int role = 0; !field_.array->GetName() && role < vtkDataSetAttributes::NUM_ATTRIBUTES;
       ++role)
  {
    if (arrays.GetAbstractAttribute(role) == field_.array)
    {
      arrays.SetAttribute(&replacement, role);
    }
  }
}

void ImageProblem::putInto(vtkDataObject& copy, const RelaxedField& result) const
{
  vtkDataSetAttributes& arrays = *attributesOf(copy, onCells());
  vtkAbstractArray& original = *field_.array;
  const auto relaxed = adopt(result.values, original.GetNumberOfComponents(), original.GetName());
  replaceField(copy, *relaxed);
  if (fillsHidden_ && withoutData.bytes)
  {
    showFilled(copy, *relaxed);
  }
  if (result.filled.size > 0)
  {
    if (nameOf(original) == "Filled")
    {
      throw BadInput(
        "Field is called \"Filled\", and GenerateFilledMask would replace it. Rename it.");
    }
    arrays.AddArray(adopt(result.filled, 1, "Filled"));
  }
  labelWithConvergence(copy, result.convergence);
}

void listRepeatedPlanes(const std::array<int, 3>& periodic, const std::array<int, 3>& repeated,
  std::vector<vtkHalvixDependentValue>& values)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    values.push_back({ text("RepeatedLastPlane for ", "XYZ"[axis]), repeated[axis] != 0 ? "1" : "",
      periodic[axis] != 0, text("set Periodic to 1 for ", "XYZ"[axis]) });
  }
}

void labelWithConvergence(vtkDataObject& output, const Convergence& convergence)
{
  setFieldData<vtkIntArray, int>(
    output, "Iterations", { static_cast<int>(convergence.iterations) });
  setFieldData<vtkDoubleArray, double>(output, "Residual", { convergence.residual });
  setFieldData<vtkIntArray, int>(output, "Converged", { convergence.converged ? 1 : 0 });
  setFieldData<vtkDoubleArray, double>(output, "ResidualHistory", convergence.history);
}

} // namespace halvix::filters
