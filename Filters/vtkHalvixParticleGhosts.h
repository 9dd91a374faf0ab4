// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixParticleGhosts
 * @brief Shares particles out among blocks, and gives each block copies of those around it.
 *
 * Each particle goes to the one block whose box holds it. A block's ghosts are all the periodic
 * images of all particles within GhostWidth of its box, other than its own unshifted ones. So an
 * analysis whose reach is at most that width is right on the owned particles of every block, across
 * ranks and periodic faces. The method follows OpenFPM (Incardona and others, 2019).
 *
 * The output is a vtkPolyData or, for several blocks, a vtkPartitionedDataSet of them. Each has its
 * owned particles and then its ghosts, with a vertex cell each, and `vtkGhostType` on points and
 * cells. The point arrays `OwnerBlock`, `OwnerIndex` and `PeriodicImage` link each point to its
 * owner. The field arrays `OwnedBounds` and `ParticleCounts` give the box, and the numbers of owned
 * particles and of ghosts.
 *
 * @sa vtkHalvixGhostExchange, vtkHalvixParticlesToGrid
 */

#ifndef vtkHalvixParticleGhosts_h
#define vtkHalvixParticleGhosts_h

#include "vtkHalvixParticleFilter.h"

#include <memory> // For the internals

class vtkPolyData;

class VTKHALVIXFILTERS_EXPORT vtkHalvixParticleGhosts : public vtkHalvixParticleFilter
{
public:
  static vtkHalvixParticleGhosts* New();
  vtkTypeMacro(vtkHalvixParticleGhosts, vtkHalvixParticleFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Decompositions
  {
    BALANCED,
    UNIFORM
  };

  enum OutsideRules
  {
    OUTSIDE_KEEP,
    OUTSIDE_REMOVE,
    OUTSIDE_ERROR
  };

  ///@{
  /**
   * How far ghosts reach beyond a block's box, in world units. The default is 0.
   */
  void SetGhostWidth(double width) { this->SetProperty(this->GhostWidth, width); }
  vtkGetMacro(GhostWidth, double);
  ///@}

  ///@{
  /**
   * BALANCED, the default, cuts the domain into equal counts. UNIFORM cuts it into a grid of
   * near-cubic boxes.
   */
  void SetDecomposition(int kind) { this->SetProperty(this->Decomposition, kind); }
  vtkGetMacro(Decomposition, int);
  void SetDecompositionToBalanced() { this->SetDecomposition(BALANCED); }
  void SetDecompositionToUniform() { this->SetDecomposition(UNIFORM); }
  ///@}

  ///@{
  /**
   * The blocks in this process's output. The default is 1.
   */
  void SetBlocksPerProcess(int count) { this->SetProperty(this->BlocksPerProcess, count); }
  vtkGetMacro(BlocksPerProcess, int);
  ///@}

  ///@{
  /**
   * What becomes of particles beyond a face of Box that is not periodic. By default they are kept,
   * in the nearest block.
   */
  void SetOutsideParticles(int rule) { this->SetProperty(this->OutsideParticles, rule); }
  vtkGetMacro(OutsideParticles, int);
  void SetOutsideParticlesToKeep() { this->SetOutsideParticles(OUTSIDE_KEEP); }
  void SetOutsideParticlesToRemove() { this->SetOutsideParticles(OUTSIDE_REMOVE); }
  void SetOutsideParticlesToError() { this->SetOutsideParticles(OUTSIDE_ERROR); }
  ///@}

  ///@{
  /**
   * With AllArrays off, ghosts carry the listed arrays, and zero in the others. It is on by
   * default. Owned particles always keep all.
   */
  void SetAllArrays(bool all) { this->SetProperty(this->AllArrays, all); }
  vtkGetMacro(AllArrays, bool);
  vtkBooleanMacro(AllArrays, bool);
  void AddGhostArray(const char* name) { this->AddName(this->GhostArrays, name); }
  void ClearGhostArrays() { this->SetProperty(this->GhostArrays, {}); }
  ///@}

  /**
   * Null if there are several blocks: use GetOutputDataObject then.
   */
  vtkPolyData* GetOutput();

  vtkHalvixParticleGhosts(const vtkHalvixParticleGhosts&) = delete;
  void operator=(const vtkHalvixParticleGhosts&) = delete;

protected:
  vtkHalvixParticleGhosts();
  ~vtkHalvixParticleGhosts() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

private:
  double GhostWidth = 0;
  int Decomposition = BALANCED;
  int BlocksPerProcess = 1;
  int OutsideParticles = OUTSIDE_KEEP;
  bool AllArrays = true;
  std::vector<std::string> GhostArrays;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
