// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixContour.h"

#include "Common/NoData.h"
#include "Common/Update.h"
#include "Contour/Steps.h"

#include "halvix/Core/Choices.h"

#include <vtkContourValues.h>
#include <vtkDataSetAttributes.h>
#include <vtkIncrementalPointLocator.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGridBase.h>

#include <algorithm>
#include <set>

using namespace halvix;
using namespace halvix::filters;

namespace
{

void requireComponent(const std::vector<Block>& blocks, int component)
{
  for (const Block& block : blocks)
  {
    if (const int count = block.array->GetNumberOfComponents(); component < 0 || component >= count)
    {
      throw BadInput(text("Component is ", component, ", but the ", nameForUser(*block.array),
        " has components 0 to ", count - 1, ". Choose one of them."));
    }
  }
}

void warnOfReplacedArrays(
  vtkHalvixUpdate& update, const ContourParameters& parameters, bool usesKernels)
{
  const std::vector surfaces = leavesOf<vtkPolyData>(update.output);
  const bool hasSurface = std::any_of(surfaces.begin(), surfaces.end(),
    [](vtkPolyData* surface) { return surface->GetNumberOfPolys() > 0; });
  // Replacing the input's active normals is the purpose of ComputeNormals, so it needs no warning.
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  const bool hasNormals = std::any_of(leaves.begin(), leaves.end(),
    [](vtkDataObject* leaf)
    {
      vtkDataSetAttributes* const arrays = leaf->GetAttributes(vtkDataObject::POINT);
      return arrays && arrays->GetNormals() && arrays->GetNormals() == arrays->GetArray("Normals");
    });
  for (const auto& [isMade, name] :
    { std::pair(parameters.normals && hasSurface && !hasNormals, "Normals"),
      std::pair(parameters.gradients && usesKernels, "Gradients"),
      std::pair(parameters.globalIds && usesKernels, "GlobalIds") })
  {
    update.warnOfReplacing(std::vector(isMade ? 1 : 0, name));
  }
}

} // namespace

struct vtkHalvixContour::vtkInternals
{
  vtkNew<vtkContourValues> Values;
  vtkSmartPointer<vtkIncrementalPointLocator> Locator;
  std::array<double, 2> Range{};
  MarkerFinder Markers;
  GridContour Grids;
  UnstructuredContour Meshes;

  /// The warnings of the latest update, which the next update does not repeat.
  std::set<std::string> Warnings;

  /// Contours the blocks that the kernels take, and leaves the others in the list.
  void RunKernels(vtkHalvixUpdate& update, std::vector<Block>& blocks,
    const ContourSettings& settings, Surfaces& surfaces)
  {
    const std::vector<Block> grids = takeBlocks(blocks, isContouredAsGrid);
    settings.generateTriangles ? this->Meshes.input.read(update, blocks, settings.component)
                               : this->Meshes.input.clear();
    const std::vector<Index> anywhere =
      update.ranks.maximum({ !grids.empty(), !this->Meshes.input.blocks.empty() });
    const bool hasMeshes = anywhere[1] > 0;
    if (!hasMeshes && grids.empty() && !blocks.empty())
    {
      // With no grids, Contour::run only validates the settings and frees its cached input.
      update.execution.backend = halvix::Backend::Cpu;
    }
    Index ids = 0;
    if (anywhere[0] > 0 || !hasMeshes)
    {
      ids = this->Grids.run(update, grids, settings, surfaces, this->Warnings);
    }
    else
    {
      this->Grids.release();
    }
    hasMeshes ? this->Meshes.run(update, settings, update.ranks.sum(ids), surfaces, this->Warnings)
              : this->Meshes.release();
  }
};

vtkStandardNewMacro(vtkHalvixContour);

vtkHalvixContour::vtkHalvixContour()
  : Internals(std::make_unique<vtkInternals>())
{
  this->vtkAlgorithm::SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixContour::~vtkHalvixContour() = default;

void vtkHalvixContour::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  this->Internals->Values->PrintSelf(os, indent.GetNextIndent());
  os << indent << "Component: " << this->Component << "\n";
  os << indent << "ComputeNormals: " << this->ComputeNormals << "\n";
  os << indent << "ComputeGradients: " << this->ComputeGradients << "\n";
  os << indent << "ComputeScalars: " << this->ComputeScalars << "\n";
  os << indent << "InterpolateAttributes: " << this->InterpolateAttributes << "\n";
  os << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
  os << indent << "UseMissingValue: " << this->UseMissingValue << "\n";
  os << indent << "MissingValue: " << this->MissingValue << "\n";
  os << indent << "CloseBorders: " << this->CloseBorders << "\n";
  os << indent << "InsideOut: " << this->InsideOut << "\n";
  os << indent << "AvoidSamples: " << this->AvoidSamples << "\n";
  os << indent << "JoinBlocks: " << this->JoinBlocks << "\n";
  os << indent << "GenerateGlobalIds: " << this->GenerateGlobalIds << "\n";
  os << indent << "WideConnectivity: " << this->WideConnectivity << "\n";
  os << indent << "GenerateTriangles: " << this->GenerateTriangles << "\n";
  os << indent << "Locator: " << this->Internals->Locator << "\n";
  os << indent << "FastMode: " << this->FastMode << "\n";
  os << indent << "HTGStrategy3D: " << this->HTGStrategy3D << "\n";
  os << indent << "UseImplicitArraysHTG: " << this->UseImplicitArraysHTG << "\n";
}

void vtkHalvixContour::SetValue(int index, double value)
{
  this->Internals->Values->SetValue(index, value);
}

double vtkHalvixContour::GetValue(int index)
{
  return this->GetNumberOfContours() > 0 ? this->Internals->Values->GetValue(index) : 0;
}

double* vtkHalvixContour::GetValues()
{
  return this->Internals->Values->GetValues();
}

void vtkHalvixContour::GetValues(double* values)
{
  this->Internals->Values->GetValues(values);
}

void vtkHalvixContour::SetNumberOfContours(int count)
{
  this->Internals->Values->SetNumberOfContours(count);
}

vtkIdType vtkHalvixContour::GetNumberOfContours()
{
  return this->Internals->Values->GetNumberOfContours();
}

void vtkHalvixContour::GenerateValues(int count, double range[2])
{
  this->Internals->Values->GenerateValues(count, range);
}

void vtkHalvixContour::GenerateValues(int count, double first, double last)
{
  this->Internals->Values->GenerateValues(count, first, last);
}

void vtkHalvixContour::SetLocator(vtkIncrementalPointLocator* locator)
{
  this->SetProperty(this->Internals->Locator, vtkSmartPointer<vtkIncrementalPointLocator>(locator));
}

vtkIncrementalPointLocator* vtkHalvixContour::GetLocator() const
{
  return this->Internals->Locator;
}

const double* vtkHalvixContour::GetRangeWithoutNoData(bool hasInfinity)
{
  ContourSettings settings;
  settings.component = this->Component;
  settings.missingValue = this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;
  std::array<double, 2>& range = this->Internals->Range = { 1, 0 };
  // The update will report whatever is wrong with the input.
  ControllerCommunicator ranks(this->GetController());
  ranks.together(
    [&]
    {
      range = rangeWithoutNoData(
        this->GetPresentInput(), ArrayChoice(*this, 0), settings, hasInfinity, Collectives(&ranks))
                .value_or(range);
    });
  return range.data();
}

vtkPolyData* vtkHalvixContour::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

vtkMTimeType vtkHalvixContour::GetMTime()
{
  return std::max(this->Superclass::GetMTime(), this->Internals->Values->GetMTime());
}

int vtkHalvixContour::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return SetOutputDataObject(polyDataTypeFor(vtkDataObject::GetData(inputVector[0])),
    outputVector->GetInformationObject(0), true);
}

int vtkHalvixContour::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* asked = outputVector->GetInformationObject(0);
  if (asked->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) <= 1 ||
    this->GetNumberOfInputConnections(0) == 0)
  {
    return 1;
  }
  // Averaging cells reaches one layer into the next piece, and central differences one more. A
  // "point" array may be a cell array that ParaView averages on the way, without asking for any.
  vtkDataObject* input = vtkDataObject::GetData(inputVector[0]);
  int layers = this->ComputeNormals || this->ComputeGradients ? 2 : 1;
  if ((vtkUnstructuredGridBase::SafeDownCast(input) || vtkPolyData::SafeDownCast(input)) &&
    ControllerCommunicator(this->GetController()).size() > 1)
  {
    // The ranks of a mesh exchange sums, and only VTK's filter needs ghost cells for its means.
    layers = ArrayChoice(*this, 0).mayBeOnCells() ? 1 : 0;
  }
  inputVector[0]->GetInformationObject(0)->Set(
    Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), layers + ghostLayersFor(*asked));
  return 1;
}

void vtkHalvixContour::Execute(vtkHalvixUpdate& update)
{
  const int precision = this->OutputPointsPrecision;
  requireChoice("OutputPointsPrecision", precision, { "Single", "Double", "Same as input" });
  requireChoice(
    "Contourstrategy3D", this->HTGStrategy3D, { "Use Voxels", "Use Decomposed Polyhedra" });
  ContourSettings settings;
  ContourParameters& parameters = settings.parameters;
  parameters.isovalues.assign(this->GetValues(), this->GetValues() + this->GetNumberOfContours());
  parameters.closeBorders = this->CloseBorders;
  parameters.precision = static_cast<Precision>(precision);
  parameters.wideIndices = this->WideConnectivity;
  parameters.normals = this->ComputeNormals;
  parameters.gradients = this->ComputeGradients;
  parameters.scalars = this->ComputeScalars;
  parameters.globalIds = this->GenerateGlobalIds;
  parameters.insideOut = this->InsideOut;
  parameters.avoidSamples = this->AvoidSamples;
  parameters.joinBlocks = this->JoinBlocks;
  settings.ghostLayers = ghostLayersFor(*update.outputInformation);
  settings.component = this->Component;
  settings.missingValue = this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;
  settings.interpolateAttributes = this->InterpolateAttributes;
  settings.generateTriangles = this->GenerateTriangles;
  settings.locator = this->Internals->Locator;
  settings.fastMode = this->FastMode;
  settings.decomposeTreeCells = this->HTGStrategy3D == USE_DECOMPOSED_POLYHEDRA;
  settings.implicitTreeValues = this->UseImplicitArraysHTG;

  ArrayChoice choice(*this, 0);
  avoidConvertedArray(update, choice, settings.missingValue);
  std::vector<Block> blocks = findBlocks(update, choice, "ContourBy");
  requireComponent(blocks, this->Component);
  std::set<std::string>& warnings = this->Internals->Warnings;
  const std::set<std::string> lastWarnings = std::exchange(warnings, {});
  this->Internals->Markers.find(update, blocks, settings, warnings);

  Surfaces surfaces(leavesOf(update.input).size());
  std::vector<Block> forVtk = blocks;
  this->Internals->RunKernels(update, forVtk, settings, surfaces);
  const bool usesKernels = forVtk.size() < blocks.size();
  const std::string byVtk = contourWithVtk(update, forVtk, settings, surfaces, warnings);
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t index)
    {
      if (!surfaces[index])
      {
        surfaces[index] = vtkSmartPointer<vtkPolyData>::New();
        finishLeaf(leaf, *surfaces[index], update.report.summary);
      }
      return surfaces[index];
    });
  if (!forVtk.empty())
  {
    update.report.summary = !usesKernels
      ? byVtk
      : text(update.report.summary, "; ", forVtk.size(), " of ", surfaces.size(), " blocks by VTK");
  }
  std::set_difference(warnings.begin(), warnings.end(), lastWarnings.begin(), lastWarnings.end(),
    std::back_inserter(update.report.warnings));
  if (settings.interpolateAttributes)
  {
    warnOfReplacedArrays(update, parameters, usesKernels);
  }
}

void vtkHalvixContour::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(missingValueOf(this->MissingValue, this->UseMissingValue));
}
