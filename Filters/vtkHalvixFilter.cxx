#include "vtkHalvixFilter.h"

#include "Common/Update.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkLogger.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "halvix/Runtime/Choices.h"
#include "halvix/Runtime/GpuSharers.h"
#include "halvix/Runtime/Host/NodeShare.h"

using halvix::filters::Failure;

/// What one update leaves for the next, and for a filter downstream.
struct vtkHalvixFilter::vtkHistory
{
  halvix::filters::Downstream Downstream;
  halvix::filters::InputVersion Version;

  std::weak_ptr<const halvix::Handover> Handover;
  halvix::filters::Marks OutputMarks;
  vtkTimeStamp OutputTime;
};

vtkHalvixFilter::vtkHalvixFilter()
  : History(std::make_unique<vtkHistory>())
  , Controller(vtkMultiProcessController::GetGlobalController())
{
}

vtkHalvixFilter::~vtkHalvixFilter() = default;

void vtkHalvixFilter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Backend: " << this->Backend << "\n";
  PrintList(os, indent, "Devices", this->Devices);
  os << indent << "Partitions: " << this->Partitions << "\n";
  os << indent << "MemoryLimit: " << this->MemoryLimit << "\n";
  os << indent << "KeepOnDevice: " << this->KeepOnDevice << "\n";
  os << indent << "Controller: " << this->Controller << "\n";
}

void vtkHalvixFilter::AddDevice(int ordinal)
{
  this->Devices.push_back(ordinal);
  this->Superclass::Modified();
}

void vtkHalvixFilter::AddName(std::vector<std::string>& names, const char* name)
{
  if (name && *name)
  {
    names.emplace_back(name);
    this->Superclass::Modified();
  }
}

int vtkHalvixFilter::GetDevice(int index) const
{
  return index >= 0 && index < this->GetNumberOfDevices() ? this->Devices[index] : -1;
}

void vtkHalvixFilter::SetController(vtkMultiProcessController* controller)
{
  if (this->Controller != controller)
  {
    this->Controller = controller;
    // What is kept was derived together with the other ranks.
    this->Modified();
  }
}

vtkMultiProcessController* vtkHalvixFilter::GetController() const
{
  return this->Controller;
}

void vtkHalvixFilter::Modified()
{
  this->RereadTime.Modified();
  this->Superclass::Modified();
}

int vtkHalvixFilter::FillInputPortInformation(int /*port*/, vtkInformation* information)
{
  // Execute judges the input. If the pipeline refused it on one rank, or ran the filter once for
  // each block, the ranks would fall out of step and wait for each other for ever.
  information->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  information->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  information->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  return 1;
}

void vtkHalvixFilter::RequestOwnPieceOfWhole(vtkInformation* inputInformation) const
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  if (!inputInformation)
  {
    return;
  }
  const halvix::filters::Ranks ranks(this->Controller);
  inputInformation->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks.rank());
  inputInformation->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), ranks.size());
  if (inputInformation->Has(Pipeline::WHOLE_EXTENT()))
  {
    inputInformation->Set(
      Pipeline::UPDATE_EXTENT(), inputInformation->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
}

int vtkHalvixFilter::ComputePipelineMTime(vtkInformation* request,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector, int requestFromOutputPort,
  vtkMTimeType* time)
{
  // Every update of a filter downstream comes through here, even if this one is up to date.
  this->History->Downstream.survey(*this);
  return this->Superclass::ComputePipelineMTime(
    request, inputVector, outputVector, requestFromOutputPort, time);
}

int vtkHalvixFilter::ModifyRequest(vtkInformation* request, int when)
{
  halvix::filters::Ranks ranks(this->Controller);
  if (ranks.size() == 1 || when != vtkExecutive::BeforeForward ||
    !request->Has(vtkDemandDrivenPipeline::REQUEST_DATA()))
  {
    return 1;
  }
  // A rank whose input fails never gets to RequestData, where the others would wait for it.
  const std::optional<Failure> failure = ranks.together(
    [&]
    {
      if (!halvix::filters::updateInput(*this, *request))
      {
        throw halvix::Error("A filter upstream has failed. See its message.");
      }
    });
  if (failure)
  {
    this->Fail(failure->message);
  }
  return !failure;
}

void vtkHalvixFilter::Fail(const std::string& message)
{
  if (vtkDataObject* output = vtkDataObject::GetData(this->GetOutputInformation(0)))
  {
    output->Initialize();
  }
  this->ErrorCode = vtkErrorCode::UserError;
  vtkErrorMacro(<< message);
}

int vtkHalvixFilter::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputVector,
  vtkInformationVector* outputVector)
{
  vtkHalvixUpdate update{ vtkDataObject::GetData(inputVector[0]),
    inputVector[0]->GetInformationObject(0), vtkDataObject::GetData(outputVector),
    outputVector->GetInformationObject(0), halvix::filters::Ranks(this->Controller),
    this->History->Downstream, this->History->Version };
  // VTK leaves the flag set, which would silently empty every later update too.
  if (std::exchange(this->WasAborted, false))
  {
    this->AbortExecute = 0;
  }
  const std::optional<Failure> failure = update.ranks.together(
    [&]
    {
      this->Prepare(update);
      this->Execute(update);
      if (update.downstream.mayTrustType())
      {
        halvix::filters::requireAnnouncedType(*update.outputInformation);
      }
    });

  this->ErrorCode = vtkErrorCode::NoError;
  if (!failure)
  {
    this->Conclude(update);
  }
  else if (failure->aborted)
  {
    update.output->Initialize();
    this->SetAbortOutput(true);
    this->WasAborted = true;
  }
  else
  {
    this->Fail(failure->message);
  }
  // After a 0, views would go on showing the last result, and the pipeline would keep this
  // update's extents. But only a 0 keeps a filter from reading past the empty image.
  return !failure || !vtkImageData::SafeDownCast(update.output) ||
    !update.downstream.mayTrustExtent();
}

void vtkHalvixFilter::Prepare(vtkHalvixUpdate& update)
{
  halvix::Execution& execution = update.execution;
  execution.devices = this->Devices;
  halvix::placeAmongSharers(execution, update.ranks);
  halvix::shareNode(update.ranks);
  if (!update.inputInformation)
  {
    throw halvix::BadInput("There is no input. Call SetInputConnection or SetInputDataObject.");
  }
  halvix::requireChoice("Backend", this->Backend, { "Auto", "CUDA", "CPU" });
  static_assert(static_cast<int>(halvix::Backend::Cuda) == CUDA);
  static_assert(static_cast<int>(halvix::Backend::Cpu) == CPU);
  execution.backend = static_cast<halvix::Backend>(this->Backend);
  for (vtkDataObject* leaf : halvix::filters::leavesOf(update.input))
  {
    if (const std::string flaw = halvix::filters::flawOfGrid(*leaf); !flaw.empty())
    {
      throw halvix::BadInput(flaw);
    }
  }
  update.inputMarks = halvix::filters::marksOf(halvix::filters::presentInputOf(*this));
  // The copy on the GPU is stale if anything has modified the input since it was made.
  if (const vtkHalvixFilter* maker = SafeDownCast(halvix::filters::producerOf(*this)); maker &&
      this->TakesHandover() && maker->History->OutputMarks == update.inputMarks &&
      maker->History->OutputTime > this->RereadTime)
  {
    execution.handover = maker->History->Handover;
  }
  for (vtkAlgorithm* const consumer : update.downstream.fedBy(*this))
  {
    const vtkHalvixFilter* const next = SafeDownCast(consumer);
    execution.handsOver |= next && next->TakesHandover() && next->Backend != CPU;
  }
  update.inputMarks.push_back(this->RereadTime);
  execution.partitions = this->Partitions;
  execution.memoryLimit = this->MemoryLimit * halvix::MiB;
  execution.keepOnDevice = this->KeepOnDevice;
  execution.progress = [this](double fraction)
  {
    this->UpdateProgress(fraction);
    return !this->CheckAbort();
  };
}

void vtkHalvixFilter::Conclude(const vtkHalvixUpdate& update)
{
  const halvix::Report& report = update.report;
  halvix::filters::labelWithBackend(*update.output, report.summary);
  this->PeakDeviceBytes = report.peakDeviceBytes;
  this->History->Handover = report.handover;
  this->History->OutputMarks =
    halvix::filters::marksOf(report.handover.expired() ? nullptr : update.output);
  this->History->OutputTime.Modified();
  vtkLog(TRACE, << this->GetClassName() << ": " << report.summary << ". " << report.reason);
  for (const halvix::PhaseTime& phase : report.phases)
  {
    vtkLog(TRACE, << "  " << phase.name << ": " << phase.seconds * 1e3 << " ms");
  }
  for (const std::string& warning : report.warnings)
  {
    vtkWarningMacro(<< warning);
  }
}
