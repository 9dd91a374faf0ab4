// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Grids.h"

#include "halvix/Primitives/Lists.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkVariant.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace halvix::filters
{
namespace
{

ArrayView positionsOf(vtkDataSet& dataset, Held& held)
{
  if (auto* const set = vtkPointSet::SafeDownCast(&dataset))
  {
    return hold(viewValues(*set->GetPoints()->GetData()), held);
  }
  const auto positionOf = [&](Index point)
  {
    Point position{};
    dataset.GetPoint(point, position.data());
    return position;
  };
  // GetPoint() is thread-safe only after a first call from a single thread.
  positionOf(0);
  const Index count = dataset.GetNumberOfPoints();
  return ArrayView::of(computeValues<Point>(count, held, positionOf)->data(), 3 * count);
}

/// Structured pieces share their faces, so this flags a piece's shared upper faces as duplicates.
const std::uint8_t* sharedFaceFlagsOf(vtkDataSet& piece, const Extent& whole, Held& held)
{
  const Extent own = *extentFrom(piece.GetInformation()->Get(vtkDataObject::DATA_EXTENT()));
  Extent kept = own;
  for (int axis = 0; axis < 3; ++axis)
  {
    kept.size[axis] -= own.end(axis) < whole.end(axis) ? 1 : 0;
  }
  return computeValues<std::uint8_t>(own.samples(), held,
    [&](Index point)
    { return kept.contains(own.placeOf(point)) ? 0 : vtkDataSetAttributes::DUPLICATEPOINT; });
}

bool hasText(const Schema& schema)
{
  return !std::all_of(
    schema.arrays.begin(), schema.arrays.end(), std::mem_fn(&ArraySpec::holdsNumbers));
}

constexpr int originPointBits = 40;

/// Encodes a rank and a point, numbered through the rank's leaves. Never 0, which means no origin.
constexpr Index originOf(int rank, Index point)
{
  return (Index{ rank } + 1) << originPointBits | point;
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

// Text has its own encoding, since vtkMultiProcessStream has only 32-bit sizes.

template <class T>
void put(std::vector<char>& bytes, T value)
{
  const auto* const first = reinterpret_cast<const char*>(&value);
  bytes.insert(bytes.end(), first, first + sizeof value);
}

template <class T>
T take(const char*& next)
{
  T value{};
  std::memcpy(&value, std::exchange(next, next + sizeof value), sizeof value);
  return value;
}

/// A variant that holds a VTK object cannot leave its process, and is sent as an invalid variant.
void putVariant(std::vector<char>& bytes, const vtkVariant& value)
{
  put(bytes, value.IsValid() && !value.IsVTKObject() ? value.GetType() : VTK_VOID);
  if (value.IsString())
  {
    const std::string letters = value.ToString();
    put(bytes, letters.size());
    bytes.insert(bytes.end(), letters.begin(), letters.end());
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

vtkVariant takeVariant(const char*& next)
{
  const auto type = take<unsigned>(next);
  switch (type)
  {
    case VTK_VOID:
      return {};
    case VTK_STRING:
    {
      const auto size = take<std::size_t>(next);
      return { vtkStdString(std::exchange(next, next + size), size) };
    }
    case VTK_FLOAT:
    case VTK_DOUBLE:
      return { vtkVariant(take<double>(next)), type };
    default:
      return { vtkVariant(take<long long>(next)), type };
  }
}

} // namespace

ParticleInput::ParticleInput(vtkHalvixUpdate& update, bool withCells)
  : update_(update)
{
  if (update.ranks.size() > 1 && update.input && update.input->GetExtentType() == VTK_3D_EXTENT)
  {
    whole_ = extentFrom(PieceRequest(*update.inputInformation).announced.data());
  }
  Index points = 0;
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    auto* const dataset = vtkDataSet::SafeDownCast(leaf);
    if (!dataset && hasElements(*leaf))
    {
      throw BadInput(text("The input is or holds a ", leaf->GetClassName(),
        ", which has no points. Put Table To Points or Cell Centers before this filter."));
    }
    if (dataset)
    {
      // Finding the vertices takes a pass over the cells.
      vtkCellData* const cells = dataset->GetCellData();
      const int cellGhosts = dataset->GetCellGhostArray() ? 1 : 0;
      const bool needsVertices = (withCells && cells->GetNumberOfArrays() > cellGhosts) ||
        (cellGhosts > 0 && !dataset->GetPointGhostArray());
      leaves_.push_back(
        { dataset, points, needsVertices ? ParticleVertices(*dataset) : ParticleVertices() });
      schema.add(*dataset, withCells && leaves_.back().vertices);
      points += dataset->GetNumberOfPoints();
    }
  }
  schema = schema.onAllRanks(update.ranks);
}

vtkSmartPointer<vtkAbstractArray> ParticleInput::arrayOf(
  std::size_t leaf, const ArraySpec& spec) const
{
  const auto& [dataset, firstPoint, vertices] = leaves_[leaf];
  vtkAbstractArray* const array = spec.findIn(*dataset);
  if (!array || dataset->GetNumberOfPoints() == 0 || (spec.onCells && !vertices))
  {
    return nullptr;
  }
  if (spec.onCells)
  {
    return vertices.onPoints(*array);
  }
  requireTuples(*array, dataset->GetNumberOfPoints(), "points");
  return array;
}

std::vector<ParticleProperty> ParticleInput::properties() const
{
  std::vector<ParticleProperty> all;
  for (const ArraySpec& spec : schema.arrays)
  {
    if (spec.holdsNumbers())
    {
      all.push_back(spec.property());
    }
  }
  if (hasText(schema))
  {
    all.push_back({ ScalarType::Int64, 1 });
  }
  return all;
}

std::vector<ArrayView> ParticleInput::viewsOf(std::size_t leaf)
{
  std::vector<ArrayView> views;
  for (const ArraySpec& spec : schema.arrays)
  {
    if (spec.holdsNumbers())
    {
      const vtkSmartPointer<vtkAbstractArray> array = arrayOf(leaf, spec);
      views.push_back(
        array ? hold(viewValues(*vtkDataArray::SafeDownCast(array)), held_) : ArrayView{});
    }
  }
  if (hasText(schema))
  {
    const Index count = dataset(leaf).GetNumberOfPoints();
    const Index first = originOf(update_.ranks.rank(), leaves_[leaf].firstPoint);
    views.push_back(ArrayView::of(
      computeValues<Index>(count, held_, [=](Index point) { return first + point; }), count));
  }
  return views;
}

ParticleLayout ParticleInput::layout() const
{
  return { 3, realType(schema.doublePositions), properties() };
}

Flags ParticleInput::ghostsOf(const Leaf& leaf)
{
  vtkDataSet& dataset = *leaf.dataset;
  const Index count = dataset.GetNumberOfPoints();
  Flags flags{ ghostFlagsOf(dataset, false, count, held_),
    vtkDataSetAttributes::DUPLICATEPOINT | vtkDataSetAttributes::HIDDENPOINT };
  if (!flags.bytes && whole_)
  {
    flags.bytes = sharedFaceFlagsOf(dataset, *whole_, held_);
  }
  if (!flags.bytes && leaf.vertices && dataset.GetCellGhostArray() &&
    ghostFlagsOf(dataset, true, dataset.GetNumberOfCells(), held_))
  {
    const auto onPoints = leaf.vertices.onPoints(*dataset.GetCellGhostArray());
    const ArrayView bytes = hold(viewValues(*vtkDataArray::SafeDownCast(onPoints)), held_);
    flags = { static_cast<const std::uint8_t*>(bytes.data),
      vtkDataSetAttributes::DUPLICATECELL | vtkDataSetAttributes::HIDDENCELL };
  }
  return emptyIfNoneSet(flags, count);
}

std::vector<ParticleSource> ParticleInput::sources()
{
  std::vector<ParticleSource> all;
  for (std::size_t leaf = 0; leaf < size(); ++leaf)
  {
    if (const Index count = dataset(leaf).GetNumberOfPoints(); count > 0)
    {
      all.push_back(
        { count, positionsOf(dataset(leaf), held_), viewsOf(leaf), ghostsOf(leaves_[leaf]) });
    }
  }
  return all;
}

std::vector<std::vector<char>> ParticleInput::textAt(
  const ArraySpec& spec, const std::vector<std::vector<Index>>& asked) const
{
  const auto arrays = tabulated(size(), [&](std::size_t leaf) { return arrayOf(leaf, spec); });
  std::vector<std::vector<char>> answers;
  Index step = 0;
  for (const std::vector<Index>& origins : asked)
  {
    std::vector<char>& bytes = answers.emplace_back();
    for (const Index origin : origins)
    {
      stopIfAborted(update_, ++step);
      const Index point = origin - originOf(rankOf(origin), 0);
      const auto startsByThen = [&](const Leaf& leaf) { return leaf.firstPoint <= point; };
      const auto leaf = std::partition_point(leaves_.begin(), leaves_.end(), startsByThen) - 1;
      vtkAbstractArray* const array = arrays[leaf - leaves_.begin()];
      for (int component = 0; component < spec.components; ++component)
      {
        const Index value = (point - leaf->firstPoint) * spec.components + component;
        putVariant(bytes, array ? array->GetVariantValue(value) : vtkVariant());
      }
    }
  }
  return answers;
}

void ParticleInput::addText(
  const ArraySpec& spec, const std::vector<ResultBlock>& blocks, bool onGhosts) const
{
  const Collectives& ranks = update_.ranks;
  std::vector<std::vector<Index>> questions(ranks.size());
  for (const auto& [properties, owned, output] : blocks)
  {
    const Index* const origins = properties.back().as<Index>();
    for (Index point = 0; point < (onGhosts ? properties.back().size : owned); ++point)
    {
      questions[rankOf(origins[point])].push_back(origins[point]);
    }
  }
  const auto answers = ranks.allToAll(textAt(spec, ranks.allToAll(questions)));
  std::vector<const char*> next = mapped(answers, [](const auto& bytes) { return bytes.data(); });
  Index step = 0;
  for (const auto& [properties, owned, output] : blocks)
  {
    const HostArray& origins = properties.back();
    const auto array = spec.emptyArray();
    array->SetNumberOfTuples(origins.size);
    for (Index value = 0; value < (onGhosts ? origins.size : owned) * spec.components; ++value)
    {
      stopIfAborted(update_, ++step);
      const Index origin = origins.as<Index>()[value / spec.components];
      array->SetVariantValue(value, takeVariant(next[rankOf(origin)]));
    }
    addWithRoles(*attributesOf(output, spec.onCells), array, spec.roles);
  }
}

void ParticleInput::addArrays(
  const std::vector<ResultBlock>& blocks, const std::vector<bool>& onGhosts) const
{
  for (std::size_t index = 0; index < schema.arrays.size(); ++index)
  {
    const ArraySpec& spec = schema.arrays[index];
    if (!spec.holdsNumbers())
    {
      addText(spec, blocks, onGhosts[index]);
      continue;
    }
    const int property = schema.propertyOf(index);
    for (const auto& [properties, owned, output] : blocks)
    {
      addWithRoles(
        *attributesOf(output, spec.onCells), spec.adopt(properties[property]), spec.roles);
    }
  }
}

Index findScalars(vtkHalvixUpdate& update, const ParticleInput& input, const ArrayChoice& choice,
  const char* property)
{
  const std::vector<ArraySpec>& arrays = input.schema.arrays;
  Index found = -1;
  for (std::size_t leaf = 0; leaf < input.size() && found < 0; ++leaf)
  {
    vtkDataSet& dataset = input.dataset(leaf);
    const vtkAbstractArray* const array = choice.on(false).findIn(dataset).array;
    const auto spec = std::find_if(arrays.begin(), arrays.end(),
      [&](const ArraySpec& candidate) { return candidate.findIn(dataset) == array; });
    found = array && spec != arrays.end() ? spec - arrays.begin() : -1;
  }
  found = update.ranks.maximum({ found })[0];
  if (input.schema.datasets == 0)
  {
    return -1;
  }
  if (found < 0)
  {
    throw BadInput(text("The input has no ", choice.on(false).description(), ". Set ", property,
      " to an array that it has, or to None."));
  }
  if (!arrays[found].holdsNumbers() || arrays[found].components != 1)
  {
    throw BadInput(text(property, " is the ", arrays[found].description(),
      ". Choose one with a single number for each particle."));
  }
  return found;
}

void warnOfNotFinite(Index count, std::vector<std::string>& warnings)
{
  if (count > 0)
  {
    warnings.push_back(text(count, count == 1 ? " particle was" : " particles were",
      " left out for a position that is not finite."));
  }
}

} // namespace halvix::filters
