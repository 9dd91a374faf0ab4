// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixParticlesToGrid.h"

#include "Common/Grids.h"
#include "Common/Pipeline.h"
#include "Common/Update.h"
#include "Particles/Steps.h"

#include "halvix/Spatial/Geometry.h"

#include <vtkAlgorithmOutput.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cfloat>
#include <cmath>

using namespace halvix;
using namespace halvix::filters;

namespace halvix::filters
{

/// The facts about a set of particles that decide the grid's extent and scalar type.
struct ParticleOutline
{
  Box bounds = emptyBounds();
  Index count = 0;
  double largestMass = 0;
  double largestRadius = 0;
  bool doublePositions = false;
  bool doubleMass = false;

  void merge(const ParticleOutline& other)
  {
    halvix::merge(bounds, other.bounds);
    count += other.count;
    largestMass = std::max(largestMass, other.largestMass);
    largestRadius = std::max(largestRadius, other.largestRadius);
    doublePositions = doublePositions || other.doublePositions;
    doubleMass = doubleMass || other.doubleMass;
  }

  /// The normal axis, if the particles lie in an axis-aligned plane.
  [[nodiscard]] std::optional<int> flatAxis() const
  {
    const Box box = flattened(bounds, doublePositions ? DBL_EPSILON : FLT_EPSILON);
    const std::array flat{ box.low[0] == box.high[0], box.low[1] == box.high[1],
      box.low[2] == box.high[2] };
    const auto axis = static_cast<int>(std::find(flat.begin(), flat.end(), true) - flat.begin());
    return std::count(flat.begin(), flat.end(), true) == 1 ? std::optional(axis) : std::nullopt;
  }
};

} // namespace halvix::filters

namespace
{

/// Finding the bounds takes a pass over the points, so it is done only if `withBounds` is set.
ParticleOutline outlineOf(vtkDataObject* input, const std::optional<ArrayChoice>& mass,
  const std::optional<ArrayChoice>& radii, bool withBounds)
{
  ParticleOutline all;
  for (vtkDataSet* const dataset : leavesOf<vtkDataSet>(input))
  {
    if (!gridErrorOf(*dataset).empty() || dataset->GetNumberOfPoints() == 0)
    {
      continue;
    }
    ParticleOutline own;
    own.count = dataset->GetNumberOfPoints();
    own.doublePositions = hasDoublePositions(*dataset);
    auto* const masses =
      vtkDataArray::SafeDownCast(mass ? mass->on(false).findIn(*dataset).array : nullptr);
    // ParaView has yet to compute an array such as "V_Magnitude", perhaps in double.
    own.doubleMass = mass && (!masses || floatingVtkTypeFor(masses->GetDataType()) == VTK_DOUBLE);
    own.largestMass = masses ? 0 : 1;
    for (Index point = 0; masses && point < masses->GetNumberOfTuples();
         point += own.count / KiB + 1)
    {
      const double size = std::abs(masses->GetComponent(point, 0));
      own.largestMass = std::isfinite(size) ? std::max(own.largestMass, size) : own.largestMass;
    }
    if (auto* const lengths = vtkDataArray::SafeDownCast(
          radii && withBounds ? radii->on(false).findIn(*dataset).array : nullptr))
    {
      own.largestRadius = std::max(0.0, lengths->GetFiniteRange(0)[1]);
    }
    for (int axis = 0; withBounds && axis < 3; ++axis)
    {
      own.bounds.low[axis] = dataset->GetBounds()[std::ptrdiff_t{ 2 } * axis];
      own.bounds.high[axis] = dataset->GetBounds()[2 * axis + 1];
    }
    all.merge(own);
  }
  return all;
}

/// Whether the units may put the density beyond the range of float. It errs towards yes.
bool mayExceedFloat(const GridParameters& parameters, const ParticleOutline& particles)
{
  const Box box = parameters.domain.box.value_or(particles.bounds);
  double longest = 0;
  int dimensions = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    longest = std::max(longest, box.high[axis] - box.low[axis]);
    dimensions += box.high[axis] > box.low[axis] ? 1 : 0;
  }
  dimensions = parameters.domain.box || particles.flatAxis() ? dimensions : 3;
  const auto samples = static_cast<double>(
    *std::max_element(parameters.dimensions.begin(), parameters.dimensions.end()));
  const auto peakFor = [&](double automatic)
  {
    return particles.largestMass /
      std::pow(parameters.radius > 0 ? parameters.radius : automatic, dimensions);
  };
  return longest > 0 && particles.largestMass > 0 &&
    (peakFor(2 * longest / samples) > 1e31 || peakFor(2 * longest) < 1e-32);
}

/// The grid's box, if the user gives none. Only with a spacing does the extent depend on its size.
Box foreseenBox(const GridParameters& parameters, const ParticleOutline& particles)
{
  const Box bounds =
    flattened(particles.bounds, particles.doublePositions ? DBL_EPSILON : FLT_EPSILON);
  const bool isKnown =
    parameters.spacing > 0 && !isEmpty(bounds) && std::isfinite(longestSideOf(bounds));
  Box box = isKnown
    ? grown(bounds,
        particles.largestRadius > 0 ? particles.largestRadius
                                    : gridRadiusOf(parameters, bounds, particles.count))
    : Box{};
  for (int axis = 0; axis < 3; ++axis)
  {
    box.high[axis] = isKnown ? box.high[axis]
      : parameters.spacing > 0
      ? parameters.spacing
      : std::max(1.0, static_cast<double>(parameters.dimensions[axis] - 1));
    if (particles.flatAxis() == axis)
    {
      box.low[axis] = box.high[axis] = isKnown ? bounds.low[axis] : 0;
    }
  }
  return box;
}

/// Puts the grid's geometry and scalar type into the pipeline information. VTK's imaging filters
/// and writers rely on that information, even if the data then differs.
void announceGrid(const GridParameters& parameters, const ParticleOutline& particles,
  vtkInformation& outputInformation)
{
  GridResult grid;
  placeGrid(parameters,
    parameters.domain.box ? *parameters.domain.box : foreseenBox(parameters, particles), grid);
  for (Index& samples : grid.whole.size)
  {
    // The run refuses a grid beyond VTK's extents, which no memory holds.
    samples = std::min<Index>(samples, std::numeric_limits<int>::max());
  }
  const bool isDouble =
    particles.doublePositions || particles.doubleMass || mayExceedFloat(parameters, particles);
  outputInformation.Set(
    vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), toVtkExtent(grid.whole).data(), 6);
  outputInformation.Set(vtkDataObject::ORIGIN(), grid.origin.data(), 3);
  outputInformation.Set(vtkDataObject::SPACING(), grid.spacing.data(), 3);
  outputInformation.Set(vtkDataObject::DIRECTION(), directionMatrixOf(grid).data(), 9);
  outputInformation.Remove(vtkDataObject::POINT_DATA_VECTOR());
  outputInformation.Remove(vtkDataObject::CELL_DATA_VECTOR());
  announceScalars(outputInformation, densityName, isDouble ? VTK_DOUBLE : VTK_FLOAT);
}

} // namespace

struct vtkHalvixParticlesToGrid::vtkInternals
{
  Gridder Runner;

  /// Of the last time step, for the input as it was at that modification time.
  ParticleOutline LastStep;
  vtkMTimeType LastStepTime = 0;
};

vtkStandardNewMacro(vtkHalvixParticlesToGrid);

vtkHalvixParticlesToGrid::vtkHalvixParticlesToGrid()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixParticlesToGrid::~vtkHalvixParticlesToGrid() = default;

void vtkHalvixParticlesToGrid::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  PrintList(os, indent, "Dimensions", this->Dimensions);
  os << indent << "Radius: " << this->Radius << "\n";
  os << indent << "Spacing: " << this->Spacing << "\n";
  os << indent << "Weighting: " << this->Weighting << "\n";
  os << indent << "ConserveMass: " << this->ConserveMass << "\n";
  os << indent << "RepeatPeriodicFace: " << this->RepeatPeriodicFace << "\n";
  os << indent << "AllArrays: " << this->AllArrays << "\n";
  PrintList(os, indent, "Arrays", this->Arrays);
}

vtkImageData* vtkHalvixParticlesToGrid::GetOutput()
{
  return vtkImageData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixParticlesToGrid::FillOutputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

int vtkHalvixParticlesToGrid::RequestInformation(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  this->Superclass::RequestInformation(request, inputVector, outputVector);
  // The grid's shape and type follow the particles, so those are read now. That takes all ranks,
  // which only ParaView is known to bring here together.
  ControllerCommunicator communicator(this->GetController());
  const Collectives ranks(&communicator);
  vtkInformation* const input = inputVector[0]->GetInformationObject(0);
  vtkInformation& output = *outputVector->GetInformationObject(0);
  const GridParameters parameters = this->GetParameters();
  const auto mass =
    this->Weighting == VOLUME ? std::nullopt : ArrayChoice::ifSet(*this, MASS_ARRAY);
  const auto radii = ArrayChoice::ifSet(*this, RADIUS_ARRAY);
  if (!input || (ranks.size() > 1 && !this->IsInParaView()))
  {
    announceGrid(parameters, outlineOf(this->GetPresentInput(), mass, radii, false), output);
    return 1;
  }
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  const auto read = [&]
  {
    this->RequestOwnPieceOfWhole(input);
    if (!this->GetInputExecutive(0, 0)->Update(this->GetInputConnection(0, 0)->GetIndex()))
    {
      throw Error("A filter upstream has failed.");
    }
    return ranks.allReduce(outlineOf(this->GetPresentInput(), mass, radii, !parameters.domain.box));
  };
  const auto forecast = [&]
  {
    ParticleOutline particles = read();
    // A series may start without particles, or with one layer of them, and may outgrow a spacing's
    // grid.
    const int steps = input->Length(Pipeline::TIME_STEPS());
    if (ranks.maximum({ -steps })[0] < -1 &&
      (particles.count == 0 || particles.flatAxis() ||
        (parameters.spacing > 0 && !parameters.domain.box)))
    {
      const vtkMTimeType now =
        Pipeline::SafeDownCast(this->GetInputExecutive(0, 0))->GetPipelineMTime();
      const vtkMTimeType changed = parameters.spacing > 0 ? std::max(now, this->GetMTime()) : now;
      const bool isStale = std::exchange(this->Internals->LastStepTime, changed) != changed;
      if (ranks.any(isStale))
      {
        const std::vector times(
          input->Get(Pipeline::TIME_STEPS()), input->Get(Pipeline::TIME_STEPS()) + steps);
        const double asked = input->Has(Pipeline::UPDATE_TIME_STEP())
          ? input->Get(Pipeline::UPDATE_TIME_STEP())
          : times[0];
        input->Set(Pipeline::UPDATE_TIME_STEP(), times.back());
        this->Internals->LastStep = read();
        input->Set(Pipeline::UPDATE_TIME_STEP(), asked);
        read();
      }
      // The automatic radius is largest for the fewest particles.
      const Index fewest = std::min(particles.count, this->Internals->LastStep.count);
      particles.merge(this->Internals->LastStep);
      particles.count = fewest > 0 ? fewest : particles.count;
    }
    announceGrid(parameters, particles, output);
  };
  return !communicator.together(forecast);
}

GridParameters vtkHalvixParticlesToGrid::GetParameters() const
{
  GridParameters parameters;
  parameters.dimensions = { this->Dimensions[0], this->Dimensions[1], this->Dimensions[2] };
  parameters.domain = this->GetDomain();
  if (std::optional<halvix::Box>& box = parameters.domain.box)
  {
    // ParaView fills Box with the particles' bounds, rounding and all.
    box = flattened(*box, 0);
  }
  parameters.radius = this->Radius;
  parameters.spacing = this->Spacing;
  static_assert(static_cast<int>(GridParameters::Weighting::Volume) == VOLUME);
  parameters.weighting = static_cast<GridParameters::Weighting>(this->Weighting);
  parameters.conserveMass = this->ConserveMass;
  parameters.repeatPeriodicFace = this->RepeatPeriodicFace;
  return parameters;
}

void vtkHalvixParticlesToGrid::Execute(vtkHalvixUpdate& update)
{
  this->Internals->Runner.run(update, this->GetParameters(),
    this->Weighting == VOLUME ? std::nullopt : ArrayChoice::ifSet(*this, MASS_ARRAY),
    ArrayChoice::ifSet(*this, RADIUS_ARRAY),
    this->AllArrays ? std::nullopt : std::optional(this->Arrays));
}

void vtkHalvixParticlesToGrid::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  this->Superclass::ListDependentValues(values);
  const auto [x, y, z] = this->Dimensions;
  values.push_back(
    { "Dimensions", x == 100 && y == 100 && z == 100 ? "" : text(x, ", ", y, ", ", z),
      this->Spacing == 0, "set Spacing to 0" });
  values.push_back({ "RepeatPeriodicFace", this->RepeatPeriodicFace ? "" : "off",
    this->GetDomain().periodic != std::array<bool, 3>{}, "set Periodic" });
  const auto mass = ArrayChoice::ifSet(*this, MASS_ARRAY);
  values.push_back({ "Mass", mass ? "the " + mass->description() : "", this->Weighting == MASS,
    "set Weighting to Mass" });
  values.push_back(listOfArrays("Arrays", this->Arrays, this->AllArrays));
}
