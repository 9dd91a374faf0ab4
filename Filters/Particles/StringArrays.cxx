// SPDX-License-Identifier: BSD-3-Clause
#include "StringArrays.h"

#include "Serialization.h"

#include "halvix/Comm/Collectives.h"

#include <vtkDataSet.h>
#include <vtkVariant.h>

namespace halvix::filters
{
namespace
{

/// A variant that holds a VTK object cannot leave its process, and is sent as an invalid variant.
void putVariant(Bytes& bytes, const vtkVariant& value)
{
  put(bytes, value.IsValid() && !value.IsVTKObject() ? value.GetType() : VTK_VOID);
  if (value.IsString())
  {
    put(bytes, static_cast<std::string>(value.ToString()));
  }
  else if (value.IsFloat() || value.IsDouble())
  {
    put(bytes, value.ToDouble());
  }
  else if (value.IsNumeric())
  {
    put(bytes, value.ToLongLong());
  }
}

vtkVariant takeVariant(ByteReader& reader)
{
  const auto type = reader.take<unsigned>();
  switch (type)
  {
    case VTK_VOID:
      return {};
    case VTK_STRING:
      return { vtkStdString(reader.take<std::string>()) };
    case VTK_FLOAT:
    case VTK_DOUBLE:
      return { vtkVariant(reader.take<double>()), type };
    default:
      return { vtkVariant(reader.take<long long>()), type };
  }
}

int rankOf(Index origin)
{
  return static_cast<int>(origin >> originPointBits) - 1;
}

void stopIfAborted(const vtkHalvixUpdate& update, Index step)
{
  if (step % 65536 == 0 && !update.execution.progress(1))
  {
    throw Aborted();
  }
}

std::vector<Bytes> answer(const vtkHalvixUpdate& update, const ParticleInput& input,
  const ArraySpec& spec, const std::vector<std::vector<Index>>& asked)
{
  std::vector<vtkSmartPointer<vtkAbstractArray>> arrays;
  std::vector<Index> firstPoints{ 0 };
  for (std::size_t leaf = 0; leaf < input.size(); ++leaf)
  {
    arrays.push_back(input.arrayOf(leaf, spec));
    firstPoints.push_back(firstPoints.back() + input.dataset(leaf).GetNumberOfPoints());
  }
  std::vector<Bytes> answers;
  Index step = 0;
  for (const std::vector<Index>& origins : asked)
  {
    Bytes& bytes = answers.emplace_back();
    for (const Index origin : origins)
    {
      stopIfAborted(update, ++step);
      const Index point = origin - originOf(rankOf(origin), 0);
      const auto first = std::upper_bound(firstPoints.begin(), firstPoints.end(), point) - 1;
      vtkAbstractArray* const array = arrays[first - firstPoints.begin()];
      for (int component = 0; component < spec.components; ++component)
      {
        const Index value = (point - *first) * spec.components + component;
        putVariant(bytes, array ? array->GetVariantValue(value) : vtkVariant());
      }
    }
  }
  return answers;
}

} // namespace

std::vector<vtkSmartPointer<vtkAbstractArray>> fetchText(vtkHalvixUpdate& update,
  const ParticleInput& input, const ArraySpec& spec, const std::vector<TextRequest>& requests)
{
  const Collectives& ranks = update.ranks;
  std::vector<std::vector<Index>> questions(ranks.size());
  for (const auto& [origins, filled] : requests)
  {
    for (Index point = 0; point < filled; ++point)
    {
      questions[rankOf(origins->as<Index>()[point])].push_back(origins->as<Index>()[point]);
    }
  }
  const std::vector<Bytes> answers =
    ranks.allToAll(answer(update, input, spec, ranks.allToAll(questions)));

  std::vector<ByteReader> readers(answers.begin(), answers.end());
  std::vector<vtkSmartPointer<vtkAbstractArray>> arrays;
  Index step = 0;
  for (const auto& [origins, filled] : requests)
  {
    vtkAbstractArray& array = *arrays.emplace_back(spec.emptyArray());
    array.SetNumberOfTuples(origins->size);
    for (Index value = 0; value < filled * spec.components; ++value)
    {
      stopIfAborted(update, ++step);
      const Index origin = origins->as<Index>()[value / spec.components];
      array.SetVariantValue(value, takeVariant(readers[rankOf(origin)]));
    }
  }
  return arrays;
}

} // namespace halvix::filters
