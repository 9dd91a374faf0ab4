// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Grids.h"
#include "../Common/NoData.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Primitives/Lists.h"

#include <vtkCharArray.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include <cctype>

namespace halvix::filters
{
namespace
{

/// Such as "id", "ParticleIds" and "atom_id", but not "humid" or "ACID".
bool isNameOfIds(std::string name)
{
  name.erase(name.find_last_not_of("sS") + 1);
  const std::string end = name.substr(name.size() - std::min<std::size_t>(2, name.size()));
  const bool startsAWord = name.size() <= 2 || std::isalpha(name[name.size() - 3] & 0xFF) == 0;
  const bool followsLowerCase = !startsAWord && std::islower(name[name.size() - 3] & 0xFF) != 0;
  return ((end == "Id" || end == "ID") && (startsAWord || followsLowerCase)) ||
    (end == "id" && startsAWord);
}

/// Whether to average an array by default. Integers count unless they look like ids, since a reader
/// stores a column as integers if its measurements happen to be whole numbers.
bool holdsMeasurements(const ArraySpec& spec)
{
  return isFloatingVtkType(spec.vtkType) ||
    (spec.holdsNumbers() && spec.conflict.empty() && spec.vtkType != VTK_ID_TYPE &&
      !spec.identifies() && !isNameOfIds(spec.name));
}

std::vector<bool> chooseAveraged(
  const Schema& schema, const ArrayNames& names, std::vector<std::string>& warnings)
{
  std::vector<bool> chosen = schema.named("Arrays", names.value_or(std::vector<std::string>()));
  for (std::size_t index = 0; index < chosen.size(); ++index)
  {
    const ArraySpec& spec = schema.arrays[index];
    if (chosen[index] && !spec.holdsNumbers())
    {
      throw BadInput(
        text("Arrays names the ", spec.description(), ", which holds text. Choose numbers."));
    }
    if (chosen[index] && spec.name == validMaskName)
    {
      warnings.push_back(text("Arrays names \"", validMaskName,
        "\", which is left out, since the "
        "grid has a mask of its own. To average it, copy it to another name with Calculator."));
    }
    chosen[index] = spec.name != validMaskName && (names ? chosen[index] : holdsMeasurements(spec));
  }
  return chosen;
}

/// Makes a grid of zeros over the domain's box, or over the unit cube if there is no box.
void fillWithoutParticles(const Schema& schema, const GridParameters& parameters,
  const PieceRequest& request, int densityType, GridResult& result)
{
  result.radius = parameters.radius;
  const Box box =
    parameters.domain.box.value_or(parameters.covered.value_or(Box{ { 0, 0, 0 }, { 1, 1, 1 } }));
  placeGrid(parameters, box, result);
  result.whole = extentFrom(request.announced.data()).value_or(Extent{});
  result.extent = request.of(result.whole, true);
  result.density.type = realType(densityType == VTK_DOUBLE);
  result.density.size = result.reached.size = result.extent.samples();
  std::vector<HostArray*> arrays{ &result.density, &result.reached };
  for (std::size_t index = 0; index < result.averages.size(); ++index)
  {
    result.averages[index].size =
      result.extent.samples() * schema.arrays[parameters.averaged[index]].components;
    arrays.push_back(&result.averages[index]);
  }
  allocateArrays(arrays);
  for (HostArray* const array : arrays)
  {
    std::fill_n(array->as<std::byte>(), array->bytes(), std::byte{});
  }
}

void addArrays(const Schema& schema, const GridParameters& parameters, const GridResult& result,
  vtkImageData& image)
{
  vtkPointData& data = *image.GetPointData();
  std::vector<std::string> averages;
  data.SetScalars(adopt(result.density, 1, densityName));
  for (std::size_t index = 0; index < result.averages.size(); ++index)
  {
    ArraySpec spec = schema.arrays[parameters.averaged[index]];
    spec.vtkType = result.averages[index].type == ScalarType::Float32 ? VTK_FLOAT : VTK_DOUBLE;
    // An average of ids identifies nothing.
    spec.roles = spec.identifies() ? 0 : spec.roles;
    const auto isTaken = [&](const ArraySpec& other) { return other.name == spec.name; };
    for (bool clashes = spec.name == densityName; clashes;)
    {
      spec.name = "Particle" + spec.name;
      clashes = std::any_of(schema.arrays.begin(), schema.arrays.end(), isTaken);
    }
    addWithRoles(data, spec.adopt(result.averages[index]), spec.roles);
    averages.push_back(spec.name);
  }
  const vtkNew<vtkCharArray> mask;
  mask->SetName(validMaskName);
  adoptInto(*mask, result.reached);
  data.AddArray(mask);
  setMaskedArrays(image, averages);
}

/// The averaged properties that the input's valid-point mask covers in all datasets that have them.
std::vector<int> findMasked(
  const Collectives& ranks, const ParticleInput& input, const std::vector<int>& averaged)
{
  std::vector<Index> isUnmasked(averaged.size());
  for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
  {
    vtkDataSet& dataset = input.dataset(leaf);
    for (std::size_t index = 0; index < averaged.size(); ++index)
    {
      vtkAbstractArray* const array = input.schema.arrays[averaged[index]].findIn(dataset);
      isUnmasked[index] |=
        array && dataset.GetNumberOfPoints() > 0 && !validMaskFor(dataset, *array);
    }
  }
  isUnmasked = ranks.maximum(isUnmasked);
  std::vector<int> masked;
  for (std::size_t index = 0; index < averaged.size(); ++index)
  {
    if (isUnmasked[index] == 0)
    {
      masked.push_back(averaged[index]);
    }
  }
  return masked;
}

std::vector<std::string> warningsOfMarkers(const ParticleInput& input)
{
  std::vector<std::string> warnings;
  for (const ArraySpec& spec : input.schema.arrays)
  {
    std::optional<double> marker;
    for (std::size_t leaf = 0; leaf < input.size() && !marker; ++leaf)
    {
      // Hidden particles are dropped, whatever they hold.
      vtkDataSet& dataset = input.dataset(leaf);
      marker = dataset.HasAnyBlankPoints() ? std::nullopt : likelyMarkerIn(spec.findIn(dataset));
    }
    if (marker)
    {
      warnings.push_back(text("The value ", *marker, " of the ", spec.description(),
        " lies far from all others, and is averaged with them. If it stands for no data, remove "
        "those particles with Threshold, or make it NaN."));
    }
  }
  return warnings;
}

/// Warns if the grid differs from what announceGrid() told writers and imaging filters downstream.
void warnOfAnnouncement(vtkInformation& outputInformation, bool followsBounds,
  const GridResult& result, std::vector<std::string>& warnings)
{
  const bool hasGrown = toVtkExtent(result.whole) != PieceRequest(outputInformation).announced;
  if (hasGrown && followsBounds)
  {
    warnings.emplace_back("The grid has grown with the particles. Views show all of it, but Save "
                          "Data and imaging filters "
                          "may get only a part. For those, turn UseBox on, and set Box.");
  }
  if (hasGrown && !followsBounds)
  {
    warnings.emplace_back(
      "The particles have left the plane that they lay in, so writers and imaging "
      "filters downstream get only the grid's first layer. Turn UseBox on, and set Box.");
  }
  if (result.density.type == ScalarType::Float64 &&
    vtkImageData::GetScalarType(&outputInformation) != VTK_DOUBLE)
  {
    warnings.emplace_back("Density is double, and imaging filters downstream were told of floats "
                          "before these particles were read. Update the input at this time step, "
                          "and apply this filter again.");
  }
}

/// Reduces the input's schema to the arrays that the grid needs, and stores their property indices
/// in `parameters`.
void chooseProperties(vtkHalvixUpdate& update, ParticleInput& input,
  const std::optional<ArrayChoice>& mass, const std::optional<ArrayChoice>& radii,
  const ArrayNames& arrays, GridParameters& parameters, std::vector<std::string>& warnings)
{
  const Index massArray = mass ? findScalars(update, input, *mass, "Mass") : -1;
  const Index radiusArray = radii ? findScalars(update, input, *radii, "RadiusArray") : -1;
  std::vector<bool> used = chooseAveraged(input.schema, arrays, warnings);
  Fingerprint& fingerprint = update.inputFingerprint;
  int property = 0;
  for (std::size_t index = 0; index < used.size(); ++index)
  {
    ArraySpec& spec = input.schema.arrays[index];
    if (used[index])
    {
      parameters.averaged.push_back(property);
    }
    if (const auto own = static_cast<Index>(index); own == massArray || own == radiusArray)
    {
      parameters.mass = own == massArray ? property : parameters.mass;
      parameters.radii = own == radiusArray ? property : parameters.radii;
      used[index] = true;
    }
    else if (spec.name == validMaskName && spec.holdsNumbers() && spec.components == 1)
    {
      parameters.valid = property;
      used[index] = true;
    }
    else if (!arrays && used[index] && !isFloatingVtkType(spec.vtkType))
    {
      // Convert integers to the positions' type, since wide ones would force all sums into double.
      spec.vtkType = input.schema.doublePositions ? VTK_DOUBLE : VTK_FLOAT;
    }
    property += used[index] ? 1 : 0;
    fingerprint.push_back(used[index] ? spec.vtkType : 0);
  }
  input.schema.keep(used, warnings);
}

} // namespace

void Gridder::run(vtkHalvixUpdate& update, GridParameters parameters,
  const std::optional<ArrayChoice>& mass, const std::optional<ArrayChoice>& radii,
  const ArrayNames& arrays)
{
  std::vector<std::string> warnings;
  ParticleInput input(update, false);
  chooseProperties(update, input, mass, radii, arrays, parameters, warnings);

  const PieceRequest request(*update.outputInformation);
  parameters.piece = [&](const Extent& whole) { return request.of(whole, true); };
  for (int axis = 0; update.mustMatchAnnouncement && axis < 3; ++axis)
  {
    // Filters downstream would read past the end of a smaller image.
    parameters.mayBeFlat[axis] = request.announced[2 * axis + 1] == 0;
  }
  if (parameters.spacing > 0 && !parameters.domain.box && update.mustMatchAnnouncement)
  {
    // A quarter of a step less, so that rounding adds no sample.
    const double* const origin = update.outputInformation->Get(vtkDataObject::ORIGIN());
    Box& covered = parameters.covered.emplace();
    for (int axis = 0; axis < 3; ++axis)
    {
      covered.low[axis] = origin[axis] + parameters.spacing / 4;
      covered.high[axis] =
        origin[axis] + (request.announced[2 * axis + 1] - 0.25) * parameters.spacing;
    }
  }
  parameters.doubleDensity = vtkImageData::GetScalarType(update.outputInformation) == VTK_DOUBLE &&
    update.mustMatchAnnouncement;
  if (parameters.valid && !parameters.averaged.empty())
  {
    parameters.masked = findMasked(update.ranks, input, parameters.averaged);
  }
  if (update.identifyInput())
  {
    warningsOfMarkers_ = warningsOfMarkers(input);
  }
  update.warnings.insert(
    update.warnings.end(), warningsOfMarkers_.begin(), warningsOfMarkers_.end());
  update.execution.communicator = &update.communicator;
  GridResult result = kernels_.run(update.execution, input.layout(), input.sources(), parameters);
  update.report = result.report;
  if (result.whole.empty())
  {
    if (input.schema.arrays.empty())
    {
      input.schema.arrays = lastAverages_;
      for (const ArraySpec& spec : lastAverages_)
      {
        parameters.averaged.push_back(static_cast<int>(result.averages.size()));
        result.averages.push_back({ nullptr, floatingTypeFor(spec.property().type), 0 });
      }
    }
    fillWithoutParticles(input.schema, parameters, request,
      vtkImageData::GetScalarType(update.outputInformation), result);
  }
  else if (update.mustMatchAnnouncement)
  {
    warnOfAnnouncement(*update.outputInformation, parameters.covered.has_value(), result, warnings);
  }
  lastAverages_ =
    mapped(parameters.averaged, [&](int array) { return input.schema.arrays[array]; });
  warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
  warnOfNotFinite(result.notFinite, warnings);
  update.warnOnFirstRank(warnings);

  vtkImageData& image = *vtkImageData::SafeDownCast(update.output);
  image.SetExtent(toVtkExtent(result.extent).data());
  image.SetOrigin(result.origin.data());
  image.SetSpacing(result.spacing.data());
  image.SetDirectionMatrix(directionMatrixOf(result).data());
  addArrays(input.schema, parameters, result, image);
  request.finish(image, result.whole);
  setFieldData<vtkDoubleArray>(image, "Radius", { result.radius });
  passOtherFieldData(update.input, image);
}

} // namespace halvix::filters
