// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixPointSmoother
 * @brief Removes noise from a scanned point set.
 *
 * It needs neither a mesh nor normals: it takes Taubin's steps on the elliptic Gabriel graph of
 * each point's nearest neighbours (Agathos and others, 2022 and 2024). The output is the input with
 * its points moved. docs/scans.md gives the method, and advice on the settings.
 *
 * The blocks of a composite dataset, and the pieces of all ranks, are one cloud. Coincident points
 * move together, and points that are not finite stay.
 *
 * SetInputArrayToProcess(PINNED_ARRAY, ...) chooses a point array. Where it is not zero a point
 * stays, and still guides its neighbours. It is unset by default.
 *
 * The graph is kept while the input, Neighbors, EllipseRatio and the pinned array stay the same.
 */

#ifndef vtkHalvixPointSmoother_h
#define vtkHalvixPointSmoother_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <memory> // For the internals

class vtkPointSet;

class VTKHALVIXFILTERS_EXPORT vtkHalvixPointSmoother : public vtkHalvixFilter
{
public:
  static vtkHalvixPointSmoother* New();
  vtkTypeMacro(vtkHalvixPointSmoother, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Arrays
  {
    PINNED_ARRAY
  };

  enum Weightings
  {
    GAUSSIAN,
    REGULARIZED
  };

  ///@{
  /**
   * Each is a step of Lambda and then one of Mu. 0 changes nothing. 75 by default.
   */
  void SetIterations(int count) { this->SetProperty(this->Iterations, count); }
  vtkGetMacro(Iterations, int);
  ///@}

  ///@{
  /**
   * The parts of the way to its neighbours' mean that a point goes: 0.63 and -0.64 by default. A
   * pair that amplifies noise gives a warning.
   */
  void SetLambda(double lambda) { this->SetProperty(this->Lambda, lambda); }
  vtkGetMacro(Lambda, double);
  void SetMu(double mu) { this->SetProperty(this->Mu, mu); }
  vtkGetMacro(Mu, double);
  ///@}

  ///@{
  /**
   * The nearest points that are candidates for a point's edges, from 1 to 128. 40 by default.
   */
  void SetNeighbors(int count) { this->SetProperty(this->Neighbors, count); }
  vtkGetMacro(Neighbors, int);
  ///@}

  ///@{
  /**
   * The width, over its length, of the ellipsoid about an edge that must be empty. 1 gives the
   * Gabriel graph, and less keeps more edges. 0.65 by default.
   */
  void SetEllipseRatio(double ratio) { this->SetProperty(this->EllipseRatio, ratio); }
  vtkGetMacro(EllipseRatio, double);
  ///@}

  ///@{
  /**
   * GAUSSIAN by default. REGULARIZED evens out the spacing, and shrinks.
   */
  void SetWeights(int weights) { this->SetProperty(this->Weights, weights); }
  vtkGetMacro(Weights, int);
  void SetWeightsToGaussian() { this->SetWeights(GAUSSIAN); }
  void SetWeightsToRegularized() { this->SetWeights(REGULARIZED); }
  ///@}

  ///@{
  /**
   * No point ends further than this from where it began. 0, the default, sets no limit.
   */
  void SetMaximumDisplacement(double length)
  {
    this->SetProperty(this->MaximumDisplacement, length);
  }
  vtkGetMacro(MaximumDisplacement, double);
  ///@}

  ///@{
  /**
   * Give the point array `Displacement`. Off by default.
   */
  void SetGenerateDisplacement(bool generate)
  {
    this->SetProperty(this->GenerateDisplacement, generate);
  }
  vtkGetMacro(GenerateDisplacement, bool);
  vtkBooleanMacro(GenerateDisplacement, bool);
  ///@}

  ///@{
  /**
   * Give a line from each point to each of its neighbours, in place of the input's cells. Datasets
   * other than unstructured grids become poly data. Off by default.
   */
  void SetGenerateGraph(bool generate) { this->SetProperty(this->GenerateGraph, generate); }
  vtkGetMacro(GenerateGraph, bool);
  vtkBooleanMacro(GenerateGraph, bool);
  ///@}

  /**
   * Null for composite input: use GetOutputDataObject.
   */
  vtkPointSet* GetOutput();

  vtkHalvixPointSmoother(const vtkHalvixPointSmoother&) = delete;
  void operator=(const vtkHalvixPointSmoother&) = delete;

protected:
  vtkHalvixPointSmoother();
  ~vtkHalvixPointSmoother() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  int Iterations = 75;
  double Lambda = 0.63;
  double Mu = -0.64;
  int Neighbors = 40;
  double EllipseRatio = 0.65;
  int Weights = GAUSSIAN;
  double MaximumDisplacement = 0;
  bool GenerateDisplacement = false;
  bool GenerateGraph = false;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
