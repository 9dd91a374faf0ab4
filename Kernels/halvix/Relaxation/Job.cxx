// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Job.h"
#include "halvix/Core/Choices.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace halvix::relaxation
{
namespace
{

using Parameters = RelaxationParameters;

// Beyond this ratio, the weight of the axis with the largest spacing is lost in a float.
constexpr double largestSpacingRatio = 1e12;

void requireSamples(const char* property, const std::vector<ArrayView>& arrays, Index samples)
{
  for (const ArrayView& array : arrays)
  {
    if (!array || array.size < samples)
    {
      throw BadInput(text(property, " has ", array ? array.size : 0, " values for ", samples,
        " samples. Give it one for each."));
    }
  }
}

Schema schemaOf(const RelaxationProblem& problem, const Parameters& parameters)
{
  const bool stencil = parameters.equation == Parameters::Equation::Stencil;
  return { static_cast<int>(problem.field.size()), static_cast<int>(problem.source.size()),
    problem.field.empty() ? ScalarType::Float32 : problem.field[0].type,
    stencil ? static_cast<int>(problem.coefficients.size()) : 0, !stencil && problem.conductivity,
    static_cast<bool>(problem.mask), static_cast<bool>(problem.domain), problem.spacing };
}

auto fieldsOf(const Schema& schema)
{
  return std::tie(schema.components, schema.sourceComponents, schema.fieldType, schema.coefficients,
    schema.conductivity, schema.mask, schema.domain, schema.spacing);
}

std::size_t hashOf(const Parameters& parameters)
{
  const auto number = [](auto choice) { return static_cast<int>(choice); };
  return std::hash<std::string>()(text(std::hexfloat, number(parameters.equation),
    number(parameters.fixed), parameters.missingValue.value_or(NAN), parameters.keepOpenGaps,
    parameters.filledMask, parameters.periodic[0], parameters.periodic[1], parameters.periodic[2],
    number(parameters.method), parameters.weight, ' ', parameters.maximumIterations,
    parameters.tolerance, ' ', number(parameters.decomposition), parameters.repeatedLastPlane[0],
    parameters.repeatedLastPlane[1], parameters.repeatedLastPlane[2]));
}

/// What each rank tells the others about its piece of the image.
struct PieceInfo
{
  Extent held;
  Extent claimed;
  Schema schema;
  std::size_t parametersHash;
};

} // namespace

bool usesMultigrid(const Parameters& parameters)
{
  return parameters.equation == Parameters::Equation::Diffusion &&
    parameters.method != Parameters::Method::Jacobi;
}

void validate(const Parameters& parameters)
{
  requireChoice("Equation", parameters.equation, { "Diffusion", "Stencil" });
  requireChoice("Fixed", parameters.fixed, { "Automatic", "Known", "Border", "Mask", "None" });
  requireChoice("Method", parameters.method, { "Automatic", "Jacobi", "Multigrid" });
  requireChoice("Decomposition", parameters.decomposition, { "Automatic", "Slabs", "Blocks" });
  if (parameters.method == Parameters::Method::Multigrid && !usesMultigrid(parameters))
  {
    throw BadInput("Method is Multigrid, which the equation Stencil does not have. Set Method to "
                   "Automatic or Jacobi.");
  }
  require(usesMultigrid(parameters) || (parameters.weight >= 1e-6 && parameters.weight <= 1e6),
    "Weight", parameters.weight, "a value of at least 1e-6, and as a rule at most 1");
  require(parameters.maximumIterations >= 0, "MaximumIterations", parameters.maximumIterations,
    "0 or more");
  require(parameters.tolerance >= 0 && std::isfinite(parameters.tolerance), "Tolerance",
    parameters.tolerance, "a small positive value, or 0 to run exactly MaximumIterations");
}

void validate(const RelaxationProblem& problem, const Parameters& parameters)
{
  Index samples = 1;
  for (const Index size : problem.extent.size)
  {
    if (size < 0 || size > INT32_MAX || __builtin_mul_overflow(samples, size, &samples))
    {
      throw BadInput(
        text("The extent has a size of ", size, ". Give the samples along each axis."));
    }
  }
  if (samples == 0)
  {
    return;
  }
  const Schema schema = schemaOf(problem, parameters);
  requireSamples(
    "Field", problem.field.empty() ? std::vector<ArrayView>(1) : problem.field, samples);
  if (std::any_of(problem.field.begin(), problem.field.end(),
        [&](const ArrayView& component) { return component.type != schema.fieldType; }))
  {
    throw BadInput("The components of Field differ in type. Give them one type.");
  }
  requireSamples("Source", problem.source, samples);
  if (schema.sourceComponents > 1 && schema.sourceComponents != schema.components)
  {
    throw BadInput(text("Source has ", schema.sourceComponents, " components, and Field has ",
      schema.components, ". Give Source as many, or one."));
  }
  for (const auto& [property, array] :
    { std::pair("Conductivity", schema.conductivity ? problem.conductivity : ArrayView{}),
      std::pair("Mask", problem.mask), std::pair("Domain", problem.domain) })
  {
    requireSamples(property, std::vector<ArrayView>(array ? 1 : 0, array), samples);
  }
  if (parameters.equation == Parameters::Equation::Stencil)
  {
    if (schema.coefficients != 5 && schema.coefficients != 7)
    {
      throw BadInput(text("Equation is Stencil, and Coefficients ",
        schema.coefficients == 0 ? "is not set" : text("has ", schema.coefficients, " components"),
        ". Choose an array of 5 components for a 2D image, or 7 for a 3D one."));
    }
    requireSamples("Coefficients", problem.coefficients, samples);
    if (std::any_of(problem.coefficients.begin(), problem.coefficients.end(),
          [&](const ArrayView& component)
          { return component.type != problem.coefficients[0].type; }))
    {
      throw BadInput(
        "The components of Coefficients differ in their type. Give them all the same.");
    }
  }
  if (parameters.fixed == Parameters::Fixed::Mask && !problem.mask)
  {
    throw BadInput("Fixed is Mask, and Mask is not set. Choose an array, or change Fixed.");
  }
}

Job::Job(
  const RelaxationProblem& ownProblem, const Parameters& ownParameters, const Collectives& ranks)
  : problem(ownProblem)
  , parameters(ownParameters)
  , rank(ranks.rank())
{
  const std::vector<PieceInfo> all = ranks.allGather(
    PieceInfo{ problem.extent, overlap(problem.extent, problem.owned.value_or(problem.extent)),
      schemaOf(problem, parameters), hashOf(parameters) });
  for (const PieceInfo& other : all)
  {
    if (other.parametersHash != all[0].parametersHash)
    {
      throw BadInput("The properties differ between the ranks. Give all the same.");
    }
    if (other.held.empty())
    {
      continue;
    }
    if (imageWhole_.empty())
    {
      schema = other.schema;
    }
    else if (fieldsOf(schema) != fieldsOf(other.schema))
    {
      throw BadInput(
        "The ranks' pieces differ in their arrays, the arrays' types or components, or "
        "their spacing. Give all the same.");
    }
    imageWhole_ = hull(imageWhole_, other.held);
  }
  chooseAxes();
  dropRepeatedPlanes();
  whole = inSolverAxes(imageWhole_);
  for (const PieceInfo& other : all)
  {
    held.push_back(inSolverAxes(other.held));
    claimed.push_back(inSolverAxes(overlap(other.claimed, imageWhole_)));
  }
  if (dimensions == 3 && schema.coefficients == 5)
  {
    throw BadInput("Coefficients has 5 components, and the image is 3D. Choose an array of 7: "
                   "below, south, west, centre, east, north, above.");
  }
  if (!isStencil())
  {
    readCoordinates(ranks);
    weighAxes();
  }
}

void Job::chooseAxes()
{
  std::stable_partition(
    imageAxes_.begin(), imageAxes_.end(), [&](int axis) { return imageWhole_.size[axis] > 1; });
  const auto longAxes = 3 - std::count(imageWhole_.size.begin(), imageWhole_.size.end(), 1);
  dimensions =
    std::max(imageWhole_.empty() ? 0 : static_cast<int>(longAxes), usesMultigrid() ? 1 : 2);
  for (int axis = 0; axis < 3; ++axis)
  {
    periodic[axis] =
      parameters.periodic[imageAxes_[axis]] && imageWhole_.size[imageAxes_[axis]] > 1;
  }
}

void Job::dropRepeatedPlanes()
{
  for (int axis = 0; axis < 3; ++axis)
  {
    Index& planes = imageWhole_.size[imageAxes_[axis]];
    repeats[axis] = periodic[axis] && parameters.repeatedLastPlane[imageAxes_[axis]];
    if (repeats[axis] && planes < 3)
    {
      throw BadInput(text("RepeatedLastPlane is set for ", nameOfAxis(axis), ", which has ", planes,
        " planes. It needs at least 3."));
    }
    planes -= repeats[axis] ? 1 : 0;
  }
}

void Job::weighAxes()
{
  std::vector<double> steps;
  for (int axis = 0; axis < 3 && whole.size[axis] > 1; ++axis)
  {
    steps.push_back(std::abs(schema.spacing[imageAxes_[axis]]));
  }
  const double least = steps.empty() ? 1 : *std::min_element(steps.begin(), steps.end());
  stepSquared = least * least;
  for (std::size_t axis = 0; axis < steps.size(); ++axis)
  {
    if (!std::isnormal(stepSquared) || !(steps[axis] / least <= largestSpacingRatio))
    {
      throw BadInput(text("The image's spacing is ", schema.spacing[0], ", ", schema.spacing[1],
        ", ", schema.spacing[2], ". Give finite, non-zero steps within a factor of ",
        largestSpacingRatio, " of each other."));
    }
    axisWeights[axis] = (least / steps[axis]) * (least / steps[axis]);
  }
}

Extent Job::inSolverAxes(const Extent& extent) const
{
  Extent moved;
  for (int axis = 0; axis < 3 && !extent.empty(); ++axis)
  {
    moved.size[axis] = extent.size[imageAxes_[axis]];
    moved.first[axis] = extent.first[imageAxes_[axis]] - imageWhole_.first[imageAxes_[axis]];
  }
  return moved;
}

std::string Job::nameOf(Index sample) const
{
  const Place place = imageWhole_.placeOf(sample);
  return text("sample (", place[0], ", ", place[1], ", ", place[2], ")");
}

std::string Job::ofComponent(int component) const
{
  return schema.components > 1 ? text(" of component ", component) : "";
}

} // namespace halvix::relaxation
