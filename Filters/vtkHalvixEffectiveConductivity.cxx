// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixEffectiveConductivity.h"

#include "Common/NoData.h"
#include "Common/Pipeline.h"
#include "Relaxation/ImageSet.h"

#include "halvix/Relaxation/Conduction.h"

#include <vtkDoubleArray.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMatrix3x3.h>
#include <vtkObjectFactory.h>
#include <vtkStringArray.h>
#include <vtkTable.h>

using namespace halvix;
using namespace halvix::filters;

namespace
{

ConductionProblem sampleIn(const ImageProblem& image, std::optional<double> marker)
{
  const RelaxationProblem& read = image.problem;
  if (read.field.size() != 1)
  {
    throw BadInput(text("Material is the ", nameForUser(image.array()), ", which has ",
      read.field.size(), " components. Choose an array of one, or take one out with Calculator."));
  }
  ConductionProblem sample{ read.extent, read.owned, read.spacing, {}, read.field[0],
    image.withoutData, marker };
  const double* const matrix =
    static_cast<vtkImageData&>(image.dataset()).GetDirectionMatrix()->GetData();
  for (int axis = 0; axis < 3; ++axis)
  {
    sample.directions[axis] = { matrix[axis], matrix[3 + axis], matrix[6 + axis] };
  }
  return sample;
}

constexpr const char* potentialName = "Potential";

constexpr std::array conductionColumns{ "EffectiveConductivity", "VolumeFraction", "Tortuosity",
  "FluxImbalance" };

struct ConductionRow
{
  Index leaf;
  int axis;
  std::array<double, conductionColumns.size()> figures;
};

void fillConductionTable(const std::vector<ConductionRow>& rows, bool namesLeaves, vtkTable& table)
{
  const auto addColumn = [&](const auto& column, const char* name, const auto& valueOf)
  {
    column->SetName(name);
    std::for_each(rows.begin(), rows.end(),
      [&](const ConductionRow& row) { column->InsertNextValue(valueOf(row)); });
    table.AddColumn(column);
  };
  addColumn(vtkNew<vtkStringArray>(), "Axis",
    [](const ConductionRow& row) { return text("XYZ"[row.axis]); });
  for (std::size_t column = 0; column < conductionColumns.size(); ++column)
  {
    addColumn(vtkNew<vtkDoubleArray>(), conductionColumns[column],
      [&](const ConductionRow& row) { return row.figures[column]; });
  }
  if (namesLeaves)
  {
    addColumn(vtkNew<vtkIdTypeArray>(), "Leaf", std::mem_fn(&ConductionRow::leaf));
  }
}

/// The rows of all ranks, on rank 0.
std::vector<ConductionRow> rowsOf(
  const ImageSet& set, const ConductionResult& result, const Collectives& ranks)
{
  std::vector<ConductionRow> rows;
  auto image = set.images.begin();
  for (const Conducted& sample : result.samples)
  {
    const auto leaf = static_cast<Index>(set.isShared ? 0 : (image++)->first);
    for (const AxialConduction& flow : sample.axes)
    {
      rows.push_back({ leaf, flow.axis,
        { flow.effectiveConductivity, flow.volumeFraction, flow.tortuosity, flow.fluxImbalance } });
    }
  }
  rows = set.isShared ? rows : ranks.concatenate(rows);
  return ranks.rank() == 0 ? rows : std::vector<ConductionRow>();
}

} // namespace

struct vtkHalvixEffectiveConductivity::vtkInternals
{
  Conduction Kernels;
};

vtkStandardNewMacro(vtkHalvixEffectiveConductivity);

vtkHalvixEffectiveConductivity::vtkHalvixEffectiveConductivity()
  : Internals(std::make_unique<vtkInternals>())
{
  this->SetNumberOfOutputPorts(2);
  this->vtkAlgorithm::SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkHalvixEffectiveConductivity::~vtkHalvixEffectiveConductivity() = default;

void vtkHalvixEffectiveConductivity::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  PrintList(os, indent, "Labels", this->Labels);
  PrintList(os, indent, "Conductivities", this->Conductivities);
  os << indent << "Axis: " << this->Axis << "\n";
  os << indent << "Sides: " << this->Sides << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
  os << indent << "UseMissingValue: " << this->UseMissingValue << "\n";
  os << indent << "MissingValue: " << this->MissingValue << "\n";
}

void vtkHalvixEffectiveConductivity::AddLabel(double label)
{
  this->SetProperty(this->Labels, joined<double>({ this->Labels, { label } }));
}

void vtkHalvixEffectiveConductivity::AddConductivity(double conductivity)
{
  this->SetProperty(
    this->Conductivities, joined<double>({ this->Conductivities, { conductivity } }));
}

vtkImageData* vtkHalvixEffectiveConductivity::GetOutput()
{
  return vtkImageData::SafeDownCast(this->GetOutputDataObject(0));
}

vtkTable* vtkHalvixEffectiveConductivity::GetTable()
{
  return vtkTable::SafeDownCast(this->GetOutputDataObject(1));
}

int vtkHalvixEffectiveConductivity::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return ProvideOutput(outputVector, vtkDataObject::GetData(inputVector[0]), VTK_IMAGE_DATA);
}

int vtkHalvixEffectiveConductivity::RequestInformation(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  vtkInformation* const information = outputVector->GetInformationObject(0);
  const ArrayChoice material(*this, 0);
  auto* const input = vtkImageData::SafeDownCast(this->GetPresentInput());
  const ArrayChoice::Found found = input ? material.findIn(*input) : ArrayChoice::Found();
  if (found.array ? !found.onCells
                  : material.mayBePointScalars(nullptr) && vtkImageData::HasScalarType(information))
  {
    const int type =
      found.array ? found.array->GetDataType() : vtkImageData::GetScalarType(information);
    const Bounds whole = PieceRequest(*information).announced;
    const char* const ending = whole[0] != whole[1] ? "X" : whole[2] != whole[3] ? "Y" : "Z";
    announceScalars(*information, text(potentialName, this->Axis == ALL_AXES ? ending : "").c_str(),
      type == VTK_DOUBLE ? VTK_DOUBLE : VTK_FLOAT);
  }
  return 1;
}

int vtkHalvixEffectiveConductivity::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixEffectiveConductivity::Execute(vtkHalvixUpdate& update)
{
  using Parameters = ConductionParameters;
  static_assert(static_cast<int>(Parameters::Axis::All) == ALL_AXES);
  static_assert(static_cast<int>(Parameters::Sides::Periodic) == PERIODIC);
  const Parameters parameters{ this->Labels, this->Conductivities,
    static_cast<Parameters::Axis>(this->Axis), static_cast<Parameters::Sides>(this->Sides),
    this->Tolerance };
  const std::optional<double> marker =
    this->UseMissingValue ? std::optional(this->MissingValue) : std::nullopt;

  RelaxationArrays arrays{ ArrayChoice(*this, 0) };
  arrays.property = "Material";
  arrays.grids = RelaxationArrays::Images;
  avoidConvertedArray(update, arrays.field, marker, true);
  const ImageSet set(update, arrays);
  if (marker || this->Labels.empty())
  {
    warnOfMarkers(update, set.images, marker);
  }
  const ConductionResult result = set.solve(this->Internals->Kernels, parameters,
    [&](const ImageProblem& image) { return sampleIn(image, marker); });
  set.warnOf(mapped(result.samples, &Conducted::warnings));
  set.warnOfAdjoiningBlocks();

  std::vector<std::string> names;
  set.fillOutput(
    [&](const ImageProblem& image, vtkDataObject& copy, std::size_t index)
    {
      for (const AxialConduction& flow : result.samples[index].axes)
      {
        for (const auto& [stem, values, width] :
          { std::tuple(potentialName, flow.potential, 1), { "Flux", flow.flux, 3 } })
        {
          names.push_back(this->Axis == ALL_AXES ? text(stem, "XYZ"[flow.axis]) : stem);
          attributesOf(copy, image.onCells())->AddArray(adopt(values, width, names.back().c_str()));
        }
        if (&flow == result.samples[index].axes.data())
        {
          attributesOf(copy, image.onCells())->SetActiveScalars(names.rbegin()[1].c_str());
        }
      }
    });
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  set.warnOfReplacing(mapped(names, [](const std::string& name) { return name.c_str(); }));
  fillConductionTable(rowsOf(set, result, update.ranks), set.isComposite,
    *vtkTable::GetData(this->GetOutputInformation(1)));
}

void vtkHalvixEffectiveConductivity::ListDependentValues(
  std::vector<vtkHalvixDependentValue>& values)
{
  values.push_back(missingValueOf(this->MissingValue, this->UseMissingValue));
}
