// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixContour
 * @brief Isosurfaces and isolines of structured data, on GPUs or on the CPU.
 *
 * Marching cubes with shared vertices, after rupMC (HPSCIL, International Journal of Digital Earth,
 * 2024) and Flying Edges (Schroeder, Maynard and Geveci, 2015). One pass turns the volume into a
 * bit for each sample. Edges and cells are counted on those bits, the counts are scanned, and only
 * then are samples read again, where the surface is.
 *
 * Images, rectilinear and curvilinear grids run on Halvix's kernels, alone or as the blocks of a
 * composite dataset. Other datasets go to VTK's own filter. Choose the array with
 * SetInputArrayToProcess(0, ...); the default is the active scalars.
 *
 * The triangles are those of vtkFlyingEdges3D, in another order. Unlike vtkContourFilter, this
 * filter keeps the zero-area triangles where a sample equals the isovalue, follows an image's
 * direction matrix, and gives nothing for cells with a NaN corner.
 *
 * A piece has ghost cells if a later filter asks for them, and the input can supply them.
 *
 * @sa vtkHalvixFilter vtkContourFilter vtkFlyingEdges3D
 */

#ifndef vtkHalvixContour_h
#define vtkHalvixContour_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <memory> // For the internals

class vtkIncrementalPointLocator;
class vtkPolyData;

class VTKHALVIXFILTERS_EXPORT vtkHalvixContour : public vtkHalvixFilter
{
public:
  static vtkHalvixContour* New();
  vtkTypeMacro(vtkHalvixContour, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The isovalues, as in vtkContourFilter. A sample is inside where it is at or above one, unless
   * InsideOut is on.
   */
  void SetValue(int index, double value);
  double GetValue(int index);
  double* GetValues();
  void GetValues(double* values);
  void SetNumberOfContours(int count);
  vtkIdType GetNumberOfContours();
  void GenerateValues(int count, double range[2]);
  void GenerateValues(int count, double first, double last);
  ///@}

  ///@{
  /**
   * The component of the array to contour. 0 by default.
   */
  void SetComponent(int component) { this->SetProperty(this->Component, component); }
  vtkGetMacro(Component, int);
  ///@}

  ///@{
  /**
   * Give the point array `Normals`, pointing outwards. On by default.
   */
  void SetComputeNormals(bool compute) { this->SetProperty(this->ComputeNormals, compute); }
  vtkGetMacro(ComputeNormals, bool);
  vtkBooleanMacro(ComputeNormals, bool);
  ///@}

  ///@{
  /**
   * Give the point array `Gradients`, in world units. Off by default.
   */
  void SetComputeGradients(bool compute) { this->SetProperty(this->ComputeGradients, compute); }
  vtkGetMacro(ComputeGradients, bool);
  vtkBooleanMacro(ComputeGradients, bool);
  ///@}

  ///@{
  /**
   * Give each point's isovalue, under the input array's name. On by default.
   */
  void SetComputeScalars(bool compute) { this->SetProperty(this->ComputeScalars, compute); }
  vtkGetMacro(ComputeScalars, bool);
  vtkBooleanMacro(ComputeScalars, bool);
  ///@}

  ///@{
  /**
   * Interpolate the other point arrays, and copy the cell arrays. On by default.
   */
  void SetInterpolateAttributes(bool interpolate)
  {
    this->SetProperty(this->InterpolateAttributes, interpolate);
  }
  vtkGetMacro(InterpolateAttributes, bool);
  vtkBooleanMacro(InterpolateAttributes, bool);
  ///@}

  ///@{
  /**
   * One of vtkAlgorithm::DesiredOutputPrecision. By default points have the precision of the
   * input's. An image gives floats, unless they cannot resolve a thousandth of its spacing.
   */
  void SetOutputPointsPrecision(int precision)
  {
    this->SetProperty(this->OutputPointsPrecision, precision);
  }
  vtkGetMacro(OutputPointsPrecision, int);
  ///@}

  ///@{
  /**
   * Treat MissingValue, by default -9999, like NaN. Off by default.
   */
  void SetUseMissingValue(bool use) { this->SetProperty(this->UseMissingValue, use); }
  vtkGetMacro(UseMissingValue, bool);
  vtkBooleanMacro(UseMissingValue, bool);
  void SetMissingValue(double value) { this->SetProperty(this->MissingValue, value); }
  vtkGetMacro(MissingValue, double);
  ///@}

  ///@{
  /**
   * Cap the surface on the grid's outer faces, so that it bounds a solid. Off by default.
   */
  void SetCloseBorders(bool close) { this->SetProperty(this->CloseBorders, close); }
  vtkGetMacro(CloseBorders, bool);
  vtkBooleanMacro(CloseBorders, bool);
  ///@}

  ///@{
  /**
   * The inside is below the isovalue, as for a signed distance. This turns the normals, the winding
   * and the caps. Off by default.
   */
  void SetInsideOut(bool turn) { this->SetProperty(this->InsideOut, turn); }
  vtkGetMacro(InsideOut, bool);
  vtkBooleanMacro(InsideOut, bool);
  ///@}

  ///@{
  /**
   * Keep vertices off the samples, so that no triangle has zero area, and none is lost when a
   * reader merges equal float positions. Off by default.
   */
  void SetAvoidSamples(bool avoid) { this->SetProperty(this->AvoidSamples, avoid); }
  vtkGetMacro(AvoidSamples, bool);
  vtkBooleanMacro(AvoidSamples, bool);
  ///@}

  ///@{
  /**
   * Contour the conforming blocks of a composite grid as parts of one grid, with no cracks from a
   * cell array and no caps between them. Off by default.
   */
  void SetJoinBlocks(bool join) { this->SetProperty(this->JoinBlocks, join); }
  vtkGetMacro(JoinBlocks, bool);
  vtkBooleanMacro(JoinBlocks, bool);
  ///@}

  ///@{
  /**
   * Give the point array `GlobalIds`, equal on both sides of a seam between ranks. Off by default.
   */
  void SetGenerateGlobalIds(bool generate) { this->SetProperty(this->GenerateGlobalIds, generate); }
  vtkGetMacro(GenerateGlobalIds, bool);
  vtkBooleanMacro(GenerateGlobalIds, bool);
  ///@}

  ///@{
  /**
   * Store the cells with 64-bit ids, also where 32 bits would do. Off by default. It is slower, but
   * some filters of VTK 9.2, such as the subdivision filters, go wrong on 32-bit cell arrays.
   */
  void SetWideConnectivity(bool wide) { this->SetProperty(this->WideConnectivity, wide); }
  vtkGetMacro(WideConnectivity, bool);
  vtkBooleanMacro(WideConnectivity, bool);
  ///@}

  ///@{
  /**
   * Passed to VTK's filter where that is used. Halvix's kernels always give triangles, and need no
   * locator to share vertices.
   */
  void SetGenerateTriangles(bool generate) { this->SetProperty(this->GenerateTriangles, generate); }
  vtkGetMacro(GenerateTriangles, bool);
  vtkBooleanMacro(GenerateTriangles, bool);
  void SetLocator(vtkIncrementalPointLocator* locator);
  vtkIncrementalPointLocator* GetLocator() const;
  ///@}

  ///@{
  /**
   * Passed to VTK's filter where that is used and has it. Off by default. Halvix's kernels always
   * keep the zero-area triangles that this allows.
   */
  void SetFastMode(bool fast) { this->SetProperty(this->FastMode, fast); }
  vtkGetMacro(FastMode, bool);
  vtkBooleanMacro(FastMode, bool);
  ///@}

  enum HTGStrategies
  {
    USE_VOXELS,
    USE_DECOMPOSED_POLYHEDRA
  };

  ///@{
  /**
   * How VTK's filter treats the cells of a 3D hypertree grid. USE_VOXELS by default. The other is
   * slower, and better where levels meet. A VTK that lacks it gives a warning, and uses voxels.
   */
  void SetHTGStrategy3D(int strategy) { this->SetProperty(this->HTGStrategy3D, strategy); }
  vtkGetMacro(HTGStrategy3D, int);
  ///@}

  ///@{
  /**
   * For a hypertree grid, store the points' isovalues in an implicit array, if VTK's filter can.
   * Off by default.
   */
  void SetUseImplicitArraysHTG(bool use) { this->SetProperty(this->UseImplicitArraysHTG, use); }
  vtkGetMacro(UseImplicitArraysHTG, bool);
  vtkBooleanMacro(UseImplicitArraysHTG, bool);
  ///@}

  /**
   * The range of the chosen array in the input as it is now, if the array has samples
   * that stand for no data, and without those. Otherwise the first value is above the second.
   * Infinities count as such samples if there are others, or if `hasInfinity` says so. All ranks
   * call this.
   */
  const double* GetRangeWithoutNoData(bool hasInfinity) VTK_SIZEHINT(2);

  /**
   * Null for composite input, whose output is composite too: use GetOutputDataObject(0).
   */
  vtkPolyData* GetOutput();

  vtkMTimeType GetMTime() override;

  vtkHalvixContour(const vtkHalvixContour&) = delete;
  void operator=(const vtkHalvixContour&) = delete;

protected:
  vtkHalvixContour();
  ~vtkHalvixContour() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

private:
  int Component = 0;
  bool ComputeNormals = true;
  bool ComputeGradients = false;
  bool ComputeScalars = true;
  bool InterpolateAttributes = true;
  int OutputPointsPrecision = DEFAULT_PRECISION;
  bool UseMissingValue = false;
  double MissingValue = -9999;
  bool CloseBorders = false;
  bool GenerateGlobalIds = false;
  bool WideConnectivity = false;
  bool GenerateTriangles = true;
  bool FastMode = false;
  int HTGStrategy3D = USE_VOXELS;
  bool UseImplicitArraysHTG = false;
  bool InsideOut = false;
  bool AvoidSamples = false;
  bool JoinBlocks = false;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
