// SPDX-License-Identifier: BSD-3-Clause
#include "Schema.h"

#include "../Common/Arrays.h"
#include "Serialization.h"

#include <vtkBitArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkPointSet.h>

#include <algorithm>

namespace halvix::filters
{
namespace
{

std::string nameOf(vtkAbstractArray& array)
{
  return array.GetName() ? array.GetName() : "";
}

bool isBookkeeping(const std::string& name)
{
  return name == ownerBlockName || name == ownerIndexName || name == periodicImageName ||
    name == vtkDataSetAttributes::GhostArrayName();
}

void addSpecsOf(vtkDataSet& dataset, bool onCells, std::vector<ArraySpec>& specs)
{
  vtkDataSetAttributes& data = *attributesOf(dataset, onCells);
  int unnamed = 0;
  for (int index = 0; index < data.GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray& array = *data.GetAbstractArray(index);
    const std::string name = nameOf(array);
    if (isBookkeeping(name))
    {
      continue;
    }
    ArraySpec spec{ name, name.empty() ? unnamed++ : 0, onCells, array.GetDataType(),
      array.GetNumberOfComponents(), {}, 0, 1, {} };
    for (int component = 0; array.HasAComponentName() && component < spec.components; ++component)
    {
      const char* const componentName = array.GetComponentName(component);
      spec.componentNames.emplace_back(componentName ? componentName : "");
    }
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      spec.roles |= data.GetAbstractAttribute(role) == &array ? 1U << role : 0;
    }
    specs.push_back(spec);
  }
}

bool isFloating(int vtkType)
{
  return vtkType == VTK_FLOAT || vtkType == VTK_DOUBLE;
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
    known.vtkType =
      isFloating(known.vtkType) || isFloating(other.vtkType) ? VTK_DOUBLE : VTK_LONG_LONG;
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

Schema schemaOf(const SchemaSource& source)
{
  vtkDataSet& dataset = *source.dataset;
  Schema schema;
  schema.datasets = dataset.GetNumberOfPoints() > 0 ? 1 : 0;
  schema.doublePositions = hasDoublePositions(dataset);
  addSpecsOf(dataset, false, schema.arrays);
  if (source.withCells)
  {
    addSpecsOf(dataset, true, schema.arrays);
  }
  return schema;
}

Bytes serialized(const Schema& schema)
{
  Bytes bytes;
  put(bytes, schema.datasets);
  put(bytes, schema.doublePositions);
  for (const ArraySpec& spec : schema.arrays)
  {
    put(bytes, spec.name);
    put(bytes, spec.unnamedBefore);
    put(bytes, spec.onCells);
    put(bytes, spec.vtkType);
    put(bytes, spec.components);
    put(bytes, spec.componentNames.size());
    for (const std::string& name : spec.componentNames)
    {
      put(bytes, name);
    }
    put(bytes, spec.roles);
    put(bytes, spec.holders);
    put(bytes, spec.conflict);
  }
  return bytes;
}

Schema schemaFrom(const Bytes& bytes)
{
  ByteReader reader(bytes);
  Schema schema;
  schema.datasets = reader.take<Index>();
  schema.doublePositions = reader.take<bool>();
  while (!reader.atEnd())
  {
    ArraySpec& spec = schema.arrays.emplace_back();
    spec.name = reader.take<std::string>();
    spec.unnamedBefore = reader.take<int>();
    spec.onCells = reader.take<bool>();
    spec.vtkType = reader.take<int>();
    spec.components = reader.take<int>();
    spec.componentNames.resize(reader.take<std::size_t>());
    for (std::string& name : spec.componentNames)
    {
      name = reader.take<std::string>();
    }
    spec.roles = reader.take<unsigned>();
    spec.holders = reader.take<Index>();
    spec.conflict = reader.take<std::string>();
  }
  return schema;
}

} // namespace

bool ArraySpec::holdsNumbers() const
{
  return vtkType != VTK_STRING && vtkType != VTK_VARIANT;
}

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
  vtkDataSetAttributes& data = *attributesOf(dataset, onCells);
  int earlier = 0;
  for (int index = 0; index < data.GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray* const array = data.GetAbstractArray(index);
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

void ArraySpec::addTo(vtkDataSetAttributes& data, vtkAbstractArray& array) const
{
  const int place = data.AddArray(&array);
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    if ((roles >> role & 1U) != 0 && !data.GetAbstractAttribute(role))
    {
      data.SetActiveAttribute(place, role);
    }
  }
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

Schema agreeOnSchema(const Collectives& ranks, const std::vector<SchemaSource>& sources)
{
  Schema own;
  for (const SchemaSource& source : sources)
  {
    mergeInto(own, schemaOf(source));
  }
  Schema agreed;
  for (const Bytes& bytes : ranks.allGather(serialized(own)))
  {
    mergeInto(agreed, schemaFrom(bytes));
  }
  return agreed;
}

} // namespace halvix::filters
