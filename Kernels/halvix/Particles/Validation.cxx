// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Core/Choices.h"
#include "halvix/Particles/Particles.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::particles
{
namespace
{

// A block costs every rank some hundred bytes of host memory, and its own rank several datasets.
constexpr int mostBlocksPerProcess = 1 << 20;

void validate(const char* name, const Box& box, int dimensions)
{
  for (int axis = 0; axis < dimensions; ++axis)
  {
    if (!std::isfinite(box.high[axis] - box.low[axis]) || box.low[axis] > box.high[axis])
    {
      throw BadInput(text(name, " runs from ", box.low[axis], " to ", box.high[axis], " in ",
        "xyz"[axis], ". Give finite bounds, the lower one first."));
    }
  }
}

void validateTilt(const ParticleDomain& domain, int dimensions)
{
  // More would cost the positions their digits, and a ball its reach along the box.
  constexpr double steepest = 1000;
  for (int entry = 0; entry < (dimensions == 3 ? 3 : 1); ++entry)
  {
    const auto [along, across] = std::pair(entry / 2, entry == 0 ? 1 : 2);
    const double tilt = domain.tilt[entry];
    const Box box = domain.box.value_or(Box{});
    if (tilt != 0 && !(sideOf(box, along) > 0 && std::abs(tilt) <= steepest * sideOf(box, across)))
    {
      throw BadInput(text("Tilt is ", tilt, " for ", "xyz"[along], "xyz"[across],
        domain.box
          ? text(". Give a length of at most ", steepest, " times Box's side in ", "xyz"[across],
              ", and 0 if Box is flat on either axis.")
          : ", and the particles' bounds do not tell the cell. Turn UseBox on, and set Box."));
    }
  }
}

void validateView(const ArrayView& values, Index count, const ParticleProperty& property)
{
  if (!values)
  {
    return;
  }
  if (values.size < count * property.components)
  {
    throw BadInput(text("An array has ", values.size, " values for ", count, " particles with ",
      property.components, " each. Correct the array or the count."));
  }
  if (values.type != property.type && property.type != ScalarType::Int64 &&
    property.type != ScalarType::Float32 && property.type != ScalarType::Float64)
  {
    throw BadInput("An array's type is not that of its property. Make them the same, or make the "
                   "property Int64, Float32 or Float64.");
  }
}

} // namespace

void validate(const ParticleProperty& property)
{
  if (property.components < 1)
  {
    throw BadInput(text("A property has ", property.components, " components. Give at least 1."));
  }
}

void validate(const ParticleLayout& layout, const std::vector<ParticleSource>& sources)
{
  if (layout.dimensions != 2 && layout.dimensions != 3)
  {
    throw BadInput(text("The layout has ", layout.dimensions, " dimensions. Give 2 or 3."));
  }
  if (layout.positionType != ScalarType::Float32 && layout.positionType != ScalarType::Float64)
  {
    throw BadInput("The layout's positions are integers. Make them Float32 or Float64.");
  }
  for (const ParticleProperty& property : layout.properties)
  {
    validate(property);
  }
  for (const ParticleSource& source : sources)
  {
    if (source.count < 0 || (source.count > 0 && !source.positions))
    {
      throw BadInput(text("A source has ", source.count, " particles",
        source.count < 0 ? ". Give a count of at least 0." : " and no positions. Give them."));
    }
    validateView(source.positions, source.count, { layout.positionType, layout.dimensions });
    validate(source.properties, source.count, layout.properties);
  }
}

void validate(
  const std::vector<ArrayView>& views, Index count, const std::vector<ParticleProperty>& properties)
{
  if (views.size() != properties.size())
  {
    throw BadInput(text("There are ", views.size(), " views for ", properties.size(),
      " properties. Give one for each, which may be empty."));
  }
  for (std::size_t index = 0; index < views.size(); ++index)
  {
    validateView(views[index], count, properties[index]);
  }
}

void validate(const ParticleDomain& domain, const ParticleLayout& layout)
{
  if (domain.box)
  {
    validate("Box", *domain.box, layout.dimensions);
  }
  validateTilt(domain, layout.dimensions);
  for (int axis = 0; axis < layout.dimensions; ++axis)
  {
    if (domain.periodic[axis] && !domain.box)
    {
      throw BadInput(text("Periodic is on for ", "xyz"[axis],
        ", and the particles' bounds do not tell the period. Turn UseBox on, and set Box."));
    }
    if (domain.periodic[axis] && layout.positionType == ScalarType::Float32)
    {
      const double low = domain.box->low[axis];
      const double high = domain.box->high[axis];
      if (low < high && !(roundedUp<float>(low) < high))
      {
        throw BadInput(text("Box runs from ", low, " to ", high, " in ", "xyz"[axis],
          ", where no float lies. Widen it, or give the positions in double."));
      }
    }
  }
}

void validate(const ParticleDistribution& distribution, const ParticleLayout& layout)
{
  using Kind = ParticleDistribution::Decomposition;
  validate(distribution.domain, layout);
  requireChoice("Decomposition", distribution.decomposition, { "Balanced", "Uniform", "Given" });
  requireChoice("OutsideParticles", distribution.outside, { "Keep", "Remove", "Error" });
  require(
    distribution.blocksPerProcess >= 1 && distribution.blocksPerProcess <= mostBlocksPerProcess,
    "BlocksPerProcess", distribution.blocksPerProcess,
    text("a count from 1 to ", mostBlocksPerProcess));
  if (distribution.decomposition == Kind::Given)
  {
    if (!distribution.domain.box)
    {
      throw BadInput("The blocks' boxes are given, and the domain's is not. Give that too.");
    }
    for (const Box& box : distribution.boxes)
    {
      validate("A block's box", box, layout.dimensions);
    }
  }
}

void validate(Merge merge)
{
  requireChoice("The way to merge", merge, { "Sum", "Minimum", "Maximum" });
}

void validateWidth(const char* name, double width)
{
  require(width >= 0 && std::isfinite(width), name, width, "a finite distance of at least 0");
}

const ParticleProperty& requireProperty(const ParticleLayout& layout, int property)
{
  if (property < 0 || property >= static_cast<int>(layout.properties.size()))
  {
    throw BadInput(text("There is no property ", property, ". The layout has ",
      layout.properties.size(), ", numbered from 0."));
  }
  return layout.properties[property];
}

int requireScalar(const ParticleLayout& layout, int property)
{
  if (const int components = requireProperty(layout, property).components; components != 1)
  {
    throw BadInput(
      text("Property ", property, " has ", components, " components. Give one that has one."));
  }
  return property;
}

} // namespace halvix::particles
