// SPDX-License-Identifier: BSD-3-Clause
#include "Schema.h"

#include "../Common/Arrays.h"

#include <vtkBitArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkMultiProcessStream.h>
#include <vtkPointSet.h>

#include <algorithm>
#include <functional>

namespace halvix::filters
{
namespace
{

bool isBookkeeping(const std::string& name)
{
  return name == ownerBlockName || name == ownerIndexName || name == periodicImageName ||
    name == vtkDataSetAttributes::GhostArrayName();
}

void addSpecsOf(vtkDataSet& dataset, bool onCells, std::vector<ArraySpec>& specs)
{
  vtkDataSetAttributes& data = *attributesOf(dataset, onCells);
  int unnamed = 0;
  for (vtkAbstractArray* const array : arraysOf(&data))
  {
    const std::string name = nameOf(*array);
    if (isBookkeeping(name))
    {
      continue;
    }
    ArraySpec spec{ name, name.empty() ? unnamed++ : 0, onCells, array->GetDataType(),
      array->GetNumberOfComponents(), {}, rolesOf(data, array), 1, {} };
    for (int component = 0; array->HasAComponentName() && component < spec.components; ++component)
    {
      const char* const componentName = array->GetComponentName(component);
      spec.componentNames.emplace_back(componentName ? componentName : "");
    }
    specs.push_back(spec);
  }
}

void mergeInto(ArraySpec& known, const ArraySpec& other)
{
  known.holders += other.holders;
  known.conflict = known.conflict.empty() ? other.conflict : known.conflict;
  if (known.components != other.components)
  {
    known.conflict =
      text("has ", known.components, " components in one dataset and ", other.components);
  }
  else if (known.vtkType != other.vtkType && !(known.holdsNumbers() && other.holdsNumbers()))
  {
    known.conflict = text("holds ", vtkImageScalarTypeNameMacro(known.vtkType),
      " values in one dataset and ", vtkImageScalarTypeNameMacro(other.vtkType), " values");
  }
  else if (known.vtkType != other.vtkType)
  {
    known.vtkType = isFloatingVtkType(known.vtkType) || isFloatingVtkType(other.vtkType)
      ? VTK_DOUBLE
      : VTK_LONG_LONG;
  }
}

/// Datasets without particles contribute their arrays only if no dataset has particles.
void mergeInto(Schema& known, const Schema& other)
{
  if ((known.datasets == 0) != (other.datasets == 0))
  {
    known = known.datasets == 0 ? other : known;
    return;
  }
  known.datasets += other.datasets;
  known.doublePositions = known.doublePositions || other.doublePositions;
  for (const ArraySpec& spec : other.arrays)
  {
    const auto same = std::find_if(known.arrays.begin(), known.arrays.end(),
      [&](const ArraySpec& candidate)
      {
        return std::tie(candidate.name, candidate.unnamedBefore, candidate.onCells) ==
          std::tie(spec.name, spec.unnamedBefore, spec.onCells);
      });
    if (same == known.arrays.end())
    {
      known.arrays.push_back(spec);
    }
    else if (known.datasets > 0)
    {
      mergeInto(*same, spec);
    }
  }
}

std::vector<unsigned char> serialized(const Schema& schema)
{
  vtkMultiProcessStream stream;
  stream << schema.datasets << schema.doublePositions;
  for (const ArraySpec& spec : schema.arrays)
  {
    stream << spec.name << spec.unnamedBefore << spec.onCells << spec.vtkType << spec.components
           << spec.roles << spec.holders << spec.conflict << !spec.componentNames.empty();
    for (const std::string& name : spec.componentNames)
    {
      stream << name;
    }
  }
  return stream.GetRawData();
}

Schema schemaFrom(const std::vector<unsigned char>& bytes)
{
  vtkMultiProcessStream stream;
  stream.SetRawData(bytes);
  Schema schema;
  stream >> schema.datasets >> schema.doublePositions;
  while (!stream.Empty())
  {
    ArraySpec& spec = schema.arrays.emplace_back();
    bool namesComponents = false;
    stream >> spec.name >> spec.unnamedBefore >> spec.onCells >> spec.vtkType >> spec.components >>
      spec.roles >> spec.holders >> spec.conflict >> namesComponents;
    for (int component = 0; namesComponents && component < spec.components; ++component)
    {
      stream >> spec.componentNames.emplace_back();
    }
  }
  return schema;
}

} // namespace

bool ArraySpec::identifies() const
{
  return (roles &
           (1U << vtkDataSetAttributes::GLOBALIDS | 1U << vtkDataSetAttributes::PEDIGREEIDS)) != 0;
}

ParticleProperty ArraySpec::property() const
{
  switch (vtkType)
  {
    vtkTemplateMacro(return (ParticleProperty{ scalarTypeOf<VTK_TT>(), components })); // NOLINT
    default:
      return { ScalarType::UInt8, components };
  }
}

std::string ArraySpec::description() const
{
  return text(
    onCells ? "cell" : "point", " array ", name.empty() ? "without a name" : text('"', name, '"'));
}

vtkAbstractArray* ArraySpec::findIn(vtkDataSet& dataset) const
{
  int earlier = 0;
  for (vtkAbstractArray* const array : arraysOf(attributesOf(dataset, onCells)))
  {
    if (nameOf(*array) == name && earlier++ == unnamedBefore)
    {
      return array;
    }
  }
  return nullptr;
}

vtkSmartPointer<vtkAbstractArray> ArraySpec::emptyArray() const
{
  auto array = newArray(vtkType);
  array->SetName(name.empty() ? nullptr : name.c_str());
  array->SetNumberOfComponents(components);
  for (std::size_t component = 0; component < componentNames.size(); ++component)
  {
    if (!componentNames[component].empty())
    {
      array->SetComponentName(static_cast<int>(component), componentNames[component].c_str());
    }
  }
  return array;
}

vtkSmartPointer<vtkAbstractArray> ArraySpec::adopt(const HostArray& values) const
{
  vtkSmartPointer<vtkAbstractArray> array = emptyArray();
  if (auto* const bits = vtkBitArray::SafeDownCast(array))
  {
    bits->SetNumberOfValues(values.size);
    unsigned char* const packed = bits->GetPointer(0);
    std::fill_n(packed, divideUp(values.size, 8), 0);
    for (Index value = 0; value < values.size; ++value)
    {
      packed[value / 8] |= values.as<std::uint8_t>()[value] != 0 ? 0x80 >> value % 8 : 0;
    }
  }
  else
  {
    adoptInto(*vtkDataArray::SafeDownCast(array), values);
  }
  return array;
}

void Schema::add(vtkDataSet& dataset, bool withCells)
{
  Schema own{ {}, dataset.GetNumberOfPoints() > 0 ? 1 : 0, hasDoublePositions(dataset) };
  addSpecsOf(dataset, false, own.arrays);
  if (withCells)
  {
    addSpecsOf(dataset, true, own.arrays);
  }
  mergeInto(*this, own);
}

Schema Schema::onAllRanks(const Collectives& ranks) const
{
  Schema agreed;
  for (const std::vector<unsigned char>& bytes : ranks.allGather(serialized(*this)))
  {
    mergeInto(agreed, schemaFrom(bytes));
  }
  return agreed;
}

int Schema::propertyOf(std::size_t array) const
{
  const auto end = arrays[array].holdsNumbers() ? arrays.begin() + array : arrays.end();
  return std::count_if(arrays.begin(), end, std::mem_fn(&ArraySpec::holdsNumbers));
}

std::vector<bool> Schema::named(const char* property, const std::vector<std::string>& names) const
{
  std::vector<bool> chosen(arrays.size());
  for (const std::string& name : names)
  {
    bool found = datasets == 0 || isBookkeeping(name);
    for (std::size_t index = 0; index < arrays.size(); ++index)
    {
      chosen[index] = chosen[index] || arrays[index].name == name;
      found = found || arrays[index].name == name;
    }
    if (!found)
    {
      throw BadInput(text(property, " names \"", name,
        "\", and the particles have no such array. Choose among those that they have."));
    }
  }
  return chosen;
}

void Schema::keep(const std::vector<bool>& chosen, std::vector<std::string>& warnings)
{
  std::string partial;
  auto isChosen = chosen.begin();
  for (const ArraySpec& spec : std::exchange(arrays, {}))
  {
    if (!*isChosen++)
    {
      continue;
    }
    if (!spec.conflict.empty())
    {
      throw BadInput(text("The ", spec.description(), " ", spec.conflict,
        " in another. Rename it in one, or remove it with Pass Arrays."));
    }
    partial += spec.holders < datasets ? (partial.empty() ? "" : ", ") + spec.description() : "";
    arrays.push_back(spec);
  }
  if (!partial.empty())
  {
    warnings.push_back(
      text("Some blocks or ranks lack these, so their particles have zeros there: ", partial, "."));
  }
}

bool hasDoublePositions(vtkDataSet& dataset)
{
  auto* const set = vtkPointSet::SafeDownCast(&dataset);
  return !set || (set->GetPoints() && set->GetPoints()->GetDataType() != VTK_FLOAT);
}

} // namespace halvix::filters
