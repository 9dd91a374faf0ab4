// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixParticlesToGrid.h"

#include "Particles/GridForecast.h"
#include "Particles/Gridder.h"

#include <vtkAlgorithmOutput.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

struct vtkHalvixParticlesToGrid::vtkInternals
{
  halvix::filters::Gridder Gridder;

  /// Of the last time step, for the input as it was at that modification time.
  halvix::filters::ParticleOutline LastStep;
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
  halvix::filters::ControllerCommunicator communicator(this->GetController());
  const halvix::Collectives ranks(&communicator);
  vtkInformation* const input = inputVector[0]->GetInformationObject(0);
  vtkInformation& output = *outputVector->GetInformationObject(0);
  const halvix::GridParameters parameters = this->GetParameters();
  const auto mass = halvix::filters::ArrayChoice::ifSet(*this, MASS_ARRAY);
  if (!input || (ranks.size() > 1 && !this->IsInParaView()))
  {
    halvix::filters::announceGrid(parameters, { this->GetPresentInput(), mass, false }, output);
    return 1;
  }
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  const auto read = [&]
  {
    this->RequestOwnPieceOfWhole(input);
    if (!this->GetInputExecutive(0, 0)->Update(this->GetInputConnection(0, 0)->GetIndex()))
    {
      throw halvix::Error("A filter upstream has failed.");
    }
    halvix::filters::ParticleOutline all;
    for (const auto& outline : ranks.allGather(
           halvix::filters::ParticleOutline(this->GetPresentInput(), mass, !parameters.domain.box)))
    {
      all.merge(outline);
    }
    return all;
  };
  const auto forecast = [&]
  {
    halvix::filters::ParticleOutline particles = read();
    // A series may start without particles, or with one layer of them.
    const int steps = input->Length(Pipeline::TIME_STEPS());
    if (ranks.maximum({ -steps })[0] < -1 && (particles.count == 0 || particles.flatAxis()))
    {
      const vtkMTimeType now =
        Pipeline::SafeDownCast(this->GetInputExecutive(0, 0))->GetPipelineMTime();
      const bool isStale = std::exchange(this->Internals->LastStepTime, now) != now;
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
      particles.merge(this->Internals->LastStep);
    }
    halvix::filters::announceGrid(parameters, particles, output);
  };
  return !communicator.together(forecast);
}

halvix::GridParameters vtkHalvixParticlesToGrid::GetParameters() const
{
  halvix::GridParameters parameters;
  parameters.dimensions = { this->Dimensions[0], this->Dimensions[1], this->Dimensions[2] };
  parameters.domain = this->GetDomain();
  if (std::optional<halvix::Box>& box = parameters.domain.box)
  {
    // ParaView fills Box with the particles' bounds, rounding and all.
    box = halvix::flattened(*box, 0);
  }
  parameters.radius = this->Radius;
  return parameters;
}

void vtkHalvixParticlesToGrid::Execute(vtkHalvixUpdate& update)
{
  this->Internals->Gridder.run(update, this->GetParameters(),
    halvix::filters::ArrayChoice::ifSet(*this, MASS_ARRAY),
    this->AllArrays ? std::nullopt : std::optional(this->Arrays));
}

void vtkHalvixParticlesToGrid::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  this->Superclass::ListDependentValues(values);
  values.push_back(halvix::filters::listOfArrays("Arrays", this->Arrays, this->AllArrays));
}
