// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixFilter
 * @brief What all Halvix filters share: where they run, and how they report and fail.
 *
 * None of the properties here changes a result, unless a filter's page says so. Every output has
 * the field-data string `HalvixBackend`, which says where it was computed. Phase times go to
 * vtkLogger.
 *
 * The input stays on the GPU between updates. It is read again after Modified() on the array, on
 * the dataset or on the filter, and when other arrays or another split of the work are chosen.
 *
 * An error leaves an empty output and a non-zero GetErrorCode(). An image with anything connected
 * to it keeps its announced extent instead, with hidden NaN samples. Under MPI, an error or an
 * abort on one rank ends the update on all.
 */

#ifndef vtkHalvixFilter_h
#define vtkHalvixFilter_h

#include "vtkDataObjectAlgorithm.h"
#include "vtkHalvixFiltersModule.h" // For the export macro
#include "vtkSmartPointer.h"        // For the controller

#include <memory> // For the private state
#include <string> // For lists of arrays
#include <vector> // For the devices

class vtkMultiProcessController;
struct vtkHalvixDependentValue;
struct vtkHalvixUpdate;

class VTKHALVIXFILTERS_EXPORT vtkHalvixFilter : public vtkDataObjectAlgorithm
{
public:
  vtkTypeMacro(vtkHalvixFilter, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Backends
  {
    AUTO,
    CUDA,
    CPU
  };

  ///@{
  /**
   * AUTO, the default, follows the variable HALVIX_BACKEND or else takes the quicker backend.
   * CUDA never falls back: it fails and says why.
   */
  void SetBackend(int backend);
  vtkGetMacro(Backend, int);
  void SetBackendToAuto() { this->SetBackend(AUTO); }
  void SetBackendToCUDA() { this->SetBackend(CUDA); }
  void SetBackendToCPU() { this->SetBackend(CPU); }
  ///@}

  ///@{
  /**
   * The GPUs to use. With none, the default, all visible ones are shared among a node's ranks.
   */
  void AddDevice(int ordinal);
  void ClearDevices() { this->SetProperty(this->Devices, std::vector<int>()); }
  int GetNumberOfDevices() const { return static_cast<int>(this->Devices.size()); }
  int GetDevice(int index) const;
  ///@}

  ///@{
  /**
   * Pieces to split this process's work into, dealt round the devices. 0, the default, chooses.
   */
  void SetPartitions(int count) { this->SetProperty(this->Partitions, count); }
  vtkGetMacro(Partitions, int);
  ///@}

  ///@{
  /**
   * MiB that the filter may hold on each device. 0, the default, follows what is free.
   */
  void SetMemoryLimit(int mebibytes) { this->SetProperty(this->MemoryLimit, mebibytes); }
  vtkGetMacro(MemoryLimit, int);
  ///@}

  ///@{
  /**
   * Keep the input on the GPU between updates. On by default.
   */
  void SetKeepOnDevice(bool keep) { this->SetProperty(this->KeepOnDevice, keep); }
  vtkGetMacro(KeepOnDevice, bool);
  vtkBooleanMacro(KeepOnDevice, bool);
  ///@}

  ///@{
  /**
   * The ranks that update this filter together: by default the global controller's. Set it to null
   * for a filter that only some ranks update.
   */
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController() const;
  ///@}

  /**
   * The most bytes that the last update held on any one device.
   */
  vtkGetMacro(PeakDeviceBytes, vtkTypeInt64);

  /**
   * The ParaView plugin calls this on each filter that it makes. The filter then finds its output's
   * ranges and bounds at once, leaves the arrays out of an empty output, and looks past the post
   * filter that ParaView puts before it.
   */
  void AdaptToParaView() { this->InParaView = true; }

  /**
   * A value that was given without its switch, such as Box without UseBox, gets a warning. This
   * spares the present value of one property, or with an empty name those of all, as when they were
   * filled in or loaded.
   */
  void AcceptUnusedValue(const char* property);

  /**
   * Also makes the next update read its input again.
   */
  void Modified() override;

  /**
   * If the input fails on some ranks, ends the update on all.
   */
  int ModifyRequest(vtkInformation* request, int when) override;

  ///@{
  /**
   * These also ask a Halvix filter upstream to leave its output on the GPU.
   */
  using Superclass::SetInputConnection;
  void SetInputConnection(int port, vtkAlgorithmOutput* input) override;
  int ComputePipelineMTime(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector, int requestFromOutputPort, vtkMTimeType* time) override;
  ///@}

  vtkHalvixFilter(const vtkHalvixFilter&) = delete;
  void operator=(const vtkHalvixFilter&) = delete;

protected:
  vtkHalvixFilter();
  ~vtkHalvixFilter() override;

  /**
   * Fills the output, or throws one of Halvix's errors.
   */
  virtual void Execute(vtkHalvixUpdate& update) = 0;

  /**
   * Whether its kernels can read what a filter upstream has left on the GPU.
   */
  virtual bool TakesHandover() const { return true; }

  /**
   * The properties that only count while another has a certain setting.
   */
  virtual void ListDependentValues(std::vector<vtkHalvixDependentValue>& /*values*/) {}

  int FillInputPortInformation(int port, vtkInformation* information) override;

  /**
   * A port after the first holds a vtkTable.
   */
  int FillOutputPortInformation(int port, vtkInformation* information) override;

  int RequestData(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) final;

  /**
   * For RequestDataObject: gives the first output the class of `model` or, if that is null, this
   * type.
   */
  static int ProvideOutput(vtkInformationVector* outputVector, vtkDataObject* model, int otherwise);

  /**
   * For RequestUpdateExtent of a filter whose result depends on the other ranks: asks for this
   * rank's piece of the whole, whatever was asked of the filter.
   */
  void RequestOwnPieceOfWhole(vtkInformation* inputInformation) const;

  /**
   * What the filter before this one holds now, or null.
   */
  vtkDataObject* GetPresentInput();

  bool IsInParaView() const { return this->InParaView; }

  /**
   * Use this in place of vtkSetMacro, whose call to Modified() would drop the kept input.
   */
  template <class T>
  void SetProperty(T& property, const T& value)
  {
    if (property != value)
    {
      this->AcceptUsedValues();
      property = value;
      this->Superclass::Modified();
    }
  }

  /**
   * The same, to add to a list. A null or empty name is ignored.
   */
  void AddName(std::vector<std::string>& names, const char* name);

  template <class List>
  static void PrintList(ostream& os, vtkIndent indent, const char* name, const List& values)
  {
    os << indent << name << ":";
    for (const auto& value : values)
    {
      os << " " << value;
    }
    os << "\n";
  }

private:
  void Prepare(vtkHalvixUpdate& update);
  void Conclude(const vtkHalvixUpdate& update);
  void EmptyOutputs();
  void Fail(const std::string& message);
  bool KeepAnnouncedExtent(const vtkHalvixUpdate& update);
  void Subscribe();
  void AcceptUsedValues();
  std::vector<vtkHalvixDependentValue> GetDependentValues();

  struct vtkHistory;
  std::unique_ptr<vtkHistory> History;

  int Backend = AUTO;
  std::vector<int> Devices;
  int Partitions = 0;
  int MemoryLimit = 0;
  bool KeepOnDevice = true;
  vtkSmartPointer<vtkMultiProcessController> Controller;

  vtkTimeStamp RereadTime;
  bool InParaView = false;
  bool WasAborted = false;
  vtkTypeInt64 PeakDeviceBytes = 0;
};

#endif
