// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Errors.h"
#include "halvix/Core/Execution.h"
#include "halvix/Spatial/Box.h"

#include <array>
#include <optional>
#include <vector>

// Types common to the particle algorithms. docs/particles.md gives the rules.

namespace halvix
{

struct ParticleDomain
{
  /// If no box is given, the particles' bounds are used.
  std::optional<Box> box;

  /// Needs a box. A flat axis is never periodic.
  std::array<bool, 3> periodic{};

  /// The lengths xy, xz and yz of LAMMPS. The cell starts at the box's low corner, and has the
  /// edges (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz). The blocks' boxes are then those before the
  /// tilt.
  Point tilt{};

  bool operator==(const ParticleDomain& other) const
  {
    return box == other.box && periodic == other.periodic && tilt == other.tilt;
  }
};

/// A value that each particle carries.
struct ParticleProperty
{
  ScalarType type = ScalarType::Float32;
  int components = 1;

  [[nodiscard]] Index bytes() const { return sizeOf(type) * components; }

  bool operator==(const ParticleProperty& other) const
  {
    return type == other.type && components == other.components;
  }
};

/// A particle's arrays, the same on all ranks. A property is named by its index in `properties`.
struct ParticleLayout
{
  /// 2 or 3. In 2D the third axis of every box is ignored.
  int dimensions = 3;

  /// Float32 or Float64.
  ScalarType positionType = ScalarType::Float32;

  std::vector<ParticleProperty> properties;
};

/// Particles in the caller's memory, each array with its components interleaved. A view must have
/// the layout's type, unless that is Int64, Float32 or Float64, to which values are converted.
struct ParticleSource
{
  Index count = 0;
  ArrayView positions;

  /// One for each property. An empty view gives zeros.
  std::vector<ArrayView> properties;

  /// Particles to leave out.
  Flags skipped;
};

/// How particles are distributed among blocks.
struct ParticleDistribution
{
  enum class Decomposition
  {
    /// k-d cuts into equal counts.
    Balanced,

    /// A grid of near-cubic boxes, numbered with the first axis running fastest.
    Uniform,

    /// The caller's boxes.
    Given
  };

  /// What becomes of a particle beyond a face that is not periodic.
  enum class Outside
  {
    Keep,
    Remove,
    Error
  };

  ParticleDomain domain;
  Decomposition decomposition = Decomposition::Balanced;

  /// Blocks are numbered rank by rank.
  int blocksPerProcess = 1;

  /// For Given: the boxes of the blocks of all ranks, which must tile the domain's box.
  std::vector<Box> boxes;

  Outside outside = Outside::Keep;
};

/// The particles of all ranks that were dropped on the way to their blocks.
struct ParticleLosses
{
  Index notFinite = 0;
  Index outside = 0;
};

/// How values are merged. Minimum and Maximum ignore NaN, and sums of integers wrap round.
enum class Merge
{
  Sum,
  Minimum,
  Maximum
};

/// A block in host memory: its owned particles, and then its ghosts, by owner and then by image.
struct HostParticles
{
  int number = 0;

  /// The block's box, clamped to the domain.
  Box box;

  Index owned = 0;
  Index ghosts = 0;
  HostArray positions;
  std::vector<HostArray> properties;

  /// The links from ghosts to owners: each particle is a copy of particle `ownerIndices` (Int64) of
  /// block `ownerBlocks` (Int32), shifted by `images` (3 Int32) periods.
  HostArray ownerBlocks;
  HostArray ownerIndices;
  HostArray images;
};

} // namespace halvix
