#include "Gridder.h"

#include "../Common/Grids.h"
#include "ParticleInput.h"

#include <vtkBoundingBox.h>
#include <vtkCharArray.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace halvix::filters
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

constexpr const char* densityName = "Density";
constexpr const char* maskName = "vtkValidPointMask";

/// What an input that is there already suggests of the grid.
struct Forecast
{
  std::array<bool, 3> flat{};
  int densityType = VTK_FLOAT;
};

Forecast forecastFrom(vtkDataObject* input, bool needsBounds)
{
  Forecast forecast;
  vtkBoundingBox bounds;
  for (vtkDataObject* const leaf : leavesOf(input))
  {
    auto* const dataset = vtkDataSet::SafeDownCast(leaf);
    if (dataset && flawOfGrid(*leaf).empty() && dataset->GetNumberOfPoints() > 0)
    {
      forecast.densityType = hasDoublePositions(*dataset) ? VTK_DOUBLE : forecast.densityType;
      if (needsBounds)
      {
        bounds.AddBounds(dataset->GetBounds());
      }
    }
  }
  if (bounds.IsValid())
  {
    const std::array flat{ bounds.GetLength(0) == 0, bounds.GetLength(1) == 0,
      bounds.GetLength(2) == 0 };
    forecast.flat = std::count(flat.begin(), flat.end(), true) == 1 ? flat : forecast.flat;
  }
  return forecast;
}

/// The place in the schema of the chosen array, which a rank without data must learn from another.
/// -1 if there are no particles.
Index findMass(vtkHalvixUpdate& update, const ParticleInput& input, const ArrayChoice& choice)
{
  const std::vector<ArraySpec>& arrays = input.schema.arrays;
  Index found = -1;
  for (std::size_t leaf = 0; leaf < input.size() && found < 0; ++leaf)
  {
    vtkDataSet& dataset = input.dataset(leaf);
    const vtkAbstractArray* const array = choice.on(false).findIn(dataset).array;
    const auto spec = std::find_if(arrays.begin(), arrays.end(),
      [&](const ArraySpec& candidate) { return candidate.findIn(dataset) == array; });
    found = array && spec != arrays.end() ? spec - arrays.begin() : -1;
  }
  found = update.ranks.maximum({ found })[0];
  if (input.schema.datasets == 0)
  {
    return -1;
  }
  if (found < 0)
  {
    throw BadInput(text("The input has no ", choice.on(false).description(),
      ". Set Mass to an array that it has, or to None."));
  }
  if (!arrays[found].holdsNumbers() || arrays[found].components != 1)
  {
    throw BadInput(text("Mass is the ", arrays[found].description(),
      ". Choose one with a single number for each particle."));
  }
  return found;
}

std::vector<bool> chooseAveraged(const Schema& schema, const ArrayNames& names)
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
    chosen[index] = spec.name != maskName &&
      (names ? chosen[index] : spec.vtkType == VTK_FLOAT || spec.vtkType == VTK_DOUBLE);
  }
  return chosen;
}

void addArrays(const Schema& schema, const GridParameters& parameters, const GridResult& result,
  vtkPointData& data)
{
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
    spec.addTo(data, *spec.adopt(result.averages[index]));
  }
  const vtkNew<vtkCharArray> mask;
  mask->SetName(maskName);
  adoptInto(*mask, result.reached);
  data.AddArray(mask);
}

} // namespace

void Gridder::announce(const GridParameters& parameters, vtkDataObject* input, bool isAlone,
  vtkInformation& outputInformation)
{
  const std::optional<Box>& box = parameters.domain.box;
  // Ranks must announce the same extent, and cannot ask each other here.
  const Forecast forecast = forecastFrom(input, isAlone && !box);
  Extent whole;
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  for (int axis = 0; axis < 3; ++axis)
  {
    const bool flat = box ? box->low[axis] == box->high[axis] : forecast.flat[axis];
    whole.size[axis] = flat ? 1 : std::max<Index>(1, parameters.dimensions[axis]);
    if (box)
    {
      std::tie(origin[axis], spacing[axis]) =
        originAndSpacing(box->low[axis], box->high[axis], whole.size[axis]);
    }
  }
  outputInformation.Set(Pipeline::WHOLE_EXTENT(), boundsOf(whole).data(), 6);
  outputInformation.Set(vtkDataObject::ORIGIN(), origin.data(), 3);
  outputInformation.Set(vtkDataObject::SPACING(), spacing.data(), 3);
  outputInformation.Remove(vtkDataObject::DIRECTION());
  outputInformation.Remove(vtkDataObject::POINT_DATA_VECTOR());
  outputInformation.Remove(vtkDataObject::CELL_DATA_VECTOR());
  vtkDataObject::SetPointDataActiveScalarInfo(&outputInformation, forecast.densityType, 1);
}

void Gridder::run(vtkHalvixUpdate& update, GridParameters parameters,
  const std::optional<ArrayChoice>& mass, const ArrayNames& arrays)
{
  std::vector<std::string> warnings;
  ParticleInput input(update, false);
  const Index massArray = mass ? findMass(update, input, *mass) : -1;
  std::vector<bool> used = chooseAveraged(input.schema, arrays);
  Marks& marks = update.inputMarks;
  int property = 0;
  for (std::size_t index = 0; index < used.size(); ++index)
  {
    if (used[index])
    {
      parameters.averaged.push_back(property);
    }
    if (static_cast<Index>(index) == massArray)
    {
      parameters.mass = property;
      used[index] = true;
    }
    property += used[index] ? 1 : 0;
    marks.push_back(used[index] ? 1 : 0);
  }
  input.schema.keep(used, warnings);

  const PieceRequest request(*update.outputInformation);
  parameters.piece = [&](const Extent& whole) { return request.of(whole, true); };
  update.identifyInput();
  update.execution.communicator = &update.ranks;
  const GridResult result =
    kernels_.run(update.execution, input.layout(), input.sources(), parameters);
  update.report = result.report;
  if (boundsOf(result.whole) != request.announced && update.downstream.mayTrustExtent())
  {
    throw BadInput(result.whole.empty() ? "There are no particles, and the writer or imaging "
                                          "filter downstream cannot take an empty image."
                                        : "The writer or imaging filter downstream had to know "
                                          "whether the particles are flat before they "
                                          "were read. Turn UseBox on, and set Box.");
  }
  warnOfNotFinite(result.notFinite, warnings);
  update.warnOnFirstRank(warnings);

  vtkImageData& image = *vtkImageData::SafeDownCast(update.output);
  image.SetExtent(boundsOf(result.extent).data());
  image.SetOrigin(result.origin.data());
  image.SetSpacing(result.spacing.data());
  addArrays(input.schema, parameters, result, *image.GetPointData());
  request.finish(image, result.whole);
  setFieldData<vtkDoubleArray>(image, "Radius", { result.radius });
  passOtherFieldData(update.input, image);
}

} // namespace halvix::filters
