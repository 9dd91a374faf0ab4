// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixFilter.h"

#include "Common/Outputs.h"
#include "Common/Update.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkLogger.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkVersionMacros.h>

#include "halvix/Comm/NodeSharing.h"
#include "halvix/Core/Choices.h"
#include "halvix/Device/Cache.h"
#include "halvix/Device/Host/NodeShare.h"

using halvix::filters::Failure;
using halvix::filters::Upstream;

namespace
{

bool isConnectedImage(const vtkHalvixUpdate& update)
{
  return vtkImageData::SafeDownCast(update.output) &&
    halvix::filters::consumersOf(*update.outputInformation) > 0;
}

void finishForParaView(vtkHalvixUpdate& update)
{
  const std::vector<vtkDataObject*> leaves = halvix::filters::leavesOf(update.output);
  const bool hasData = std::any_of(leaves.begin(), leaves.end(),
    [](vtkDataObject* leaf) { return halvix::filters::hasElements(*leaf); });
  // Beside data, an empty piece keeps its arrays, since parallel writers list the first one's.
  if (update.ranks.maximum({ hasData })[0] == 0)
  {
    halvix::filters::removeEmptyArrays(*update.output);
  }
  halvix::filters::fillRangeCaches(*update.output);
}

} // namespace

/// What one update leaves for the next, and for a filter downstream.
struct vtkHalvixFilter::vtkHistory
{
  halvix::filters::InputVersion Version;
  halvix::filters::DependentValues Dependents;

  /// The arrays of the last image that was made.
  vtkSmartPointer<vtkImageData> ImageModel;

  /// Each Halvix filter downstream holds this, so that this filter never has to look at them.
  std::shared_ptr<void> Readers = std::make_shared<int>();
  std::shared_ptr<void> Subscription;

  vtkTimeStamp UpdateTime;
  vtkMTimeType TimeOfModified = 0;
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

void vtkHalvixFilter::SetBackend(int backend)
{
  this->SetProperty(this->Backend, backend);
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

std::vector<vtkHalvixDependentValue> vtkHalvixFilter::GetDependentValues()
{
  std::vector<vtkHalvixDependentValue> values;
  this->ListDependentValues(values);
  return values;
}

void vtkHalvixFilter::AcceptUsedValues()
{
  this->History->Dependents.accept(this->GetDependentValues(), &vtkHalvixDependentValue::isUsed);
}

void vtkHalvixFilter::AcceptUnusedValue(const char* property)
{
  this->History->Dependents.accept(this->GetDependentValues(),
    [&](const auto& value) { return !property || !*property || value.name == property; });
}

void vtkHalvixFilter::Modified()
{
  this->RereadTime.Modified();
  this->History->TimeOfModified = this->RereadTime;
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

int vtkHalvixFilter::FillOutputPortInformation(int port, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkDataObject" : "vtkTable");
  return 1;
}

int vtkHalvixFilter::ProvideOutput(
  vtkInformationVector* outputVector, vtkDataObject* model, int otherwise)
{
  vtkInformation* const output = outputVector->GetInformationObject(0);
  return model ? halvix::filters::provideOutputLike(*model, output)
               : SetOutputDataObject(otherwise, output, true);
}

void vtkHalvixFilter::RequestOwnPieceOfWhole(vtkInformation* inputInformation) const
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  if (!inputInformation)
  {
    return;
  }
  const halvix::filters::ControllerCommunicator ranks(this->Controller);
  inputInformation->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks.rank());
  inputInformation->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), ranks.size());
  if (inputInformation->Has(Pipeline::WHOLE_EXTENT()))
  {
    inputInformation->Set(
      Pipeline::UPDATE_EXTENT(), inputInformation->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
}

vtkDataObject* vtkHalvixFilter::GetPresentInput()
{
  return Upstream(*this, this->InParaView).data;
}

void vtkHalvixFilter::Subscribe()
{
  const vtkHalvixFilter* maker = SafeDownCast(Upstream(*this, this->InParaView).producer);
  this->History->Subscription = maker ? maker->History->Readers : nullptr;
}

void vtkHalvixFilter::SetInputConnection(int port, vtkAlgorithmOutput* input)
{
  const vtkMTimeType before = this->History->TimeOfModified;
  this->Superclass::SetInputConnection(port, input);
  this->History->TimeOfModified = before;
  this->Subscribe();
}

int vtkHalvixFilter::ComputePipelineMTime(vtkInformation* request,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector, int requestFromOutputPort,
  vtkMTimeType* time)
{
  // There are other ways to connect than SetInputConnection, and this precedes every update.
  this->Subscribe();
  if (this->WasAborted)
  {
    // VTK runs a filter again only if it knows of the abort.
    this->Superclass::Modified();
  }
  return this->Superclass::ComputePipelineMTime(
    request, inputVector, outputVector, requestFromOutputPort, time);
}

int vtkHalvixFilter::ModifyRequest(vtkInformation* request, int when)
{
  halvix::filters::ControllerCommunicator ranks(this->Controller);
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

void vtkHalvixFilter::EmptyOutputs()
{
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port)
  {
    if (vtkDataObject* output = vtkDataObject::GetData(this->GetOutputInformation(port)))
    {
      output->Initialize();
      halvix::filters::forgetOldBounds(*output);
    }
  }
}

void vtkHalvixFilter::Fail(const std::string& message)
{
  this->EmptyOutputs();
  this->ErrorCode = vtkErrorCode::UserError;
  vtkErrorMacro(<< message);
}

bool vtkHalvixFilter::KeepAnnouncedExtent(const vtkHalvixUpdate& update)
{
  auto* const image = vtkImageData::SafeDownCast(update.output);
  if (!isConnectedImage(update))
  {
    return true;
  }
  try
  {
    using halvix::filters::PieceRequest;
    vtkSmartPointer<vtkImageData> model = this->History->ImageModel;
    if (!model && update.inputInformation &&
      PieceRequest(*update.inputInformation).announced ==
        PieceRequest(*update.outputInformation).announced)
    {
      model = halvix::filters::arraysOfImage(update.input);
    }
    halvix::filters::fillWithHiddenSamples(*image, *update.outputInformation, model);
    return true;
  }
  catch (const std::exception&)
  {
    image->Initialize();
    return false;
  }
}

int vtkHalvixFilter::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputVector,
  vtkInformationVector* outputVector)
{
  vtkHalvixUpdate update{ vtkDataObject::GetData(inputVector[0]),
    inputVector[0]->GetInformationObject(0), vtkDataObject::GetData(outputVector),
    outputVector->GetInformationObject(0),
    halvix::filters::ControllerCommunicator(this->Controller), this->History->Version };
  // VTK leaves the flag set, which would silently empty every later update too.
  if (std::exchange(this->WasAborted, false))
  {
    this->AbortExecute = 0;
  }
  const std::optional<Failure> failure = update.communicator.together(
    [&]
    {
      this->Prepare(update);
      this->Execute(update);
      update.warnOfReplacedFieldData();
      halvix::filters::forgetOldBounds(*update.output);
      if (isConnectedImage(update))
      {
        halvix::filters::addAnnouncedScalars(
          static_cast<vtkImageData&>(*update.output), *update.outputInformation);
      }
      if (this->InParaView)
      {
        finishForParaView(update);
      }
      update.warnOnFirstRank(this->History->Dependents.warnings(this->GetDependentValues()));
    });

  this->ErrorCode = vtkErrorCode::NoError;
  if (!failure)
  {
    this->Conclude(update);
  }
  else if (failure->aborted)
  {
    this->EmptyOutputs();
    // VTK would empty an aborted image again, and then let imaging filters read past its end.
    this->SetAbortOutput(!isConnectedImage(update));
    this->WasAborted = true;
  }
  else
  {
    this->Fail(failure->message);
  }
  if (failure && this->InParaView)
  {
    halvix::filters::addEmptyStructure(update.input, *update.output);
  }
  // After a 0, views go on showing the last result, and writers of a series never end. But if there
  // is no room for the announced image, only a 0 keeps a filter from reading past its end.
  return !failure || this->KeepAnnouncedExtent(update);
}

void vtkHalvixFilter::Prepare(vtkHalvixUpdate& update)
{
  halvix::Execution& execution = update.execution;
  execution.devices = this->Devices;
  halvix::placeAmongSharers(execution, update.communicator);
  halvix::shareNode(update.communicator);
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
    if (const std::string gridError = halvix::filters::gridErrorOf(*leaf); !gridError.empty())
    {
      throw halvix::BadInput(gridError);
    }
  }
  const Upstream upstream(*this, this->InParaView);
  update.originalInput = upstream.data;
  const std::uint64_t version = halvix::filters::versionOf(upstream.data);
  // Setting a filter up calls Modified() too, so only a call after its first update asks to reread.
  if (this->History->UpdateTime > 0 && this->RereadTime > this->History->UpdateTime)
  {
    halvix::cache::forget(version);
  }
  this->History->UpdateTime.Modified();
  execution.datasetVersion = this->TakesHandover() ? version : 0;
  execution.handsOver = true;
  // In ParaView the only consumer is the post filter, whatever lies behind that.
  const long readers = this->InParaView ? 0 : this->History->Readers.use_count() - 1;
  update.mustMatchAnnouncement = halvix::filters::consumersOf(*update.outputInformation) > readers;
  update.inputFingerprint = upstream.fingerprint();
  update.inputFingerprint.push_back(this->RereadTime);
  update.timeOfModified = this->History->TimeOfModified;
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
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
  // ParaView 6's TIFF writer would take this string for an empty image's scalars, and crash.
  if (this->InParaView && update.ranks.size() == 1 && vtkImageData::SafeDownCast(update.output) &&
    !halvix::filters::hasElements(*update.output))
  {
    update.output->GetFieldData()->RemoveArray("HalvixBackend");
  }
#endif
  this->PeakDeviceBytes = report.peakDeviceBytes;
  this->History->ImageModel = halvix::filters::arraysOfImage(update.output);
  if (const auto handover = report.handover.lock())
  {
    halvix::cache::rename(*handover, halvix::filters::versionOf(update.output));
  }

  vtkLog(TRACE, << this->GetClassName() << ": " << report.summary << ". " << report.reason);
  for (const halvix::PhaseTime& phase : report.phases)
  {
    vtkLog(TRACE, << "  " << phase.name << ": " << phase.seconds * 1e3 << " ms");
  }
  for (const auto* warnings : { &report.warnings, &update.warnings })
  {
    for (const std::string& warning : *warnings)
    {
      vtkWarningMacro(<< warning);
    }
  }
}
