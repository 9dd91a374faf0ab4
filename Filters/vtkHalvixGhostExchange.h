// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixGhostExchange
 * @brief Moves values between particles and their ghosts.
 *
 * It takes the output of vtkHalvixParticleGhosts after other filters have changed or added point
 * arrays, and follows the same links, with no new search. If points were removed or reordered in
 * between, it fails and says so.
 */

#ifndef vtkHalvixGhostExchange_h
#define vtkHalvixGhostExchange_h

#include "vtkHalvixFilter.h"

#include <memory> // For the internals

class vtkPolyData;

class VTKHALVIXFILTERS_EXPORT vtkHalvixGhostExchange : public vtkHalvixFilter
{
public:
  static vtkHalvixGhostExchange* New();
  vtkTypeMacro(vtkHalvixGhostExchange, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Operations
  {
    REFRESH,
    SUM,
    MINIMUM,
    MAXIMUM
  };

  ///@{
  /**
   * With AllArrays off, only the listed point arrays are exchanged. It is on by default. The links
   * and the ghost flags never are.
   */
  void SetAllArrays(bool all) { this->SetProperty(this->AllArrays, all); }
  vtkGetMacro(AllArrays, bool);
  vtkBooleanMacro(AllArrays, bool);
  void AddArray(const char* name) { this->AddName(this->Arrays, name); }
  void ClearArrays() { this->SetProperty(this->Arrays, {}); }
  ///@}

  ///@{
  /**
   * REFRESH, the default, copies owners to ghosts. The others first merge the ghosts into their
   * owner, in a fixed order. Strings, global ids and pedigree ids are only refreshed.
   */
  void SetOperation(int operation) { this->SetProperty(this->Operation, operation); }
  vtkGetMacro(Operation, int);
  void SetOperationToRefresh() { this->SetOperation(REFRESH); }
  void SetOperationToSum() { this->SetOperation(SUM); }
  void SetOperationToMinimum() { this->SetOperation(MINIMUM); }
  void SetOperationToMaximum() { this->SetOperation(MAXIMUM); }
  ///@}

  ///@{
  /**
   * Return the owned particles alone, with a vertex cell each. Off by default.
   */
  void SetRemoveGhosts(bool remove) { this->SetProperty(this->RemoveGhosts, remove); }
  vtkGetMacro(RemoveGhosts, bool);
  vtkBooleanMacro(RemoveGhosts, bool);
  ///@}

  /**
   * Null if the output is of another kind: use GetOutputDataObject then.
   */
  vtkPolyData* GetOutput();

  vtkHalvixGhostExchange(const vtkHalvixGhostExchange&) = delete;
  void operator=(const vtkHalvixGhostExchange&) = delete;

protected:
  vtkHalvixGhostExchange();
  ~vtkHalvixGhostExchange() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

private:
  bool AllArrays = true;
  std::vector<std::string> Arrays;
  int Operation = REFRESH;
  bool RemoveGhosts = false;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
