// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"

#include "halvix/Particles/Particles.h"

#include <vtkAbstractArray.h>
#include <vtkSmartPointer.h>

#include <optional>
#include <string>
#include <vector>

class vtkDataSet;

/// Describes the particles' arrays. All ranks agree on them, including ranks with no particles.
namespace halvix::filters
{

/// A list of array names. No list means all arrays.
using ArrayNames = std::optional<std::vector<std::string>>;

/// The arrays that link ghosts to their owners.
constexpr const char* ownerBlockName = "OwnerBlock";
constexpr const char* ownerIndexName = "OwnerIndex";
constexpr const char* periodicImageName = "PeriodicImage";

/// Field data with a block's numbers of owned particles and of ghosts.
constexpr const char* particleCountsName = "ParticleCounts";

struct ArraySpec
{
  /// Unnamed arrays are told apart by the number of unnamed arrays before them.
  std::string name;
  int unnamedBefore = 0;
  bool onCells = false;

  int vtkType = VTK_VOID;
  int components = 1;
  std::vector<std::string> componentNames;

  /// As from rolesOf().
  unsigned roles = 0;

  /// How many of the datasets with particles have this array.
  int holders = 0;

  /// Why the array cannot be used, if datasets disagree on its type or components. Otherwise empty.
  std::string conflict;

  /// False for arrays of strings or variants.
  [[nodiscard]] bool holdsNumbers() const
  {
    return vtkType != VTK_STRING && vtkType != VTK_VARIANT;
  }

  /// Whether it holds the global or the pedigree ids.
  [[nodiscard]] bool identifies() const;

  /// The particle property that carries an array of numbers. Each bit of a bit array takes a byte.
  [[nodiscard]] ParticleProperty property() const;

  /// Such as `point array "Mass"`, for messages.
  [[nodiscard]] std::string description() const;

  [[nodiscard]] vtkAbstractArray* findIn(vtkDataSet& dataset) const;

  /// Makes a VTK array of this kind that shares the memory of `values`. Bit arrays are copied.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> adopt(const HostArray& values) const;

  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> emptyArray() const;
};

struct Schema
{
  std::vector<ArraySpec> arrays;

  /// The number of datasets with particles, on all ranks.
  int datasets = 0;

  bool doublePositions = false;

  /// Adds a dataset's point arrays, and perhaps its cell arrays, except the owner, image and ghost
  /// flag arrays. An array whose numeric type differs between datasets becomes 64-bit integer or
  /// double.
  void add(vtkDataSet& dataset, bool withCells);

  /// The schema of all ranks' datasets.
  [[nodiscard]] Schema onAllRanks(const Collectives& ranks) const;

  /// The index of the particle property that carries an array. The arrays of numbers come first,
  /// and those of text all share the next one (see ParticleInput).
  [[nodiscard]] int propertyOf(std::size_t array) const;

  /// Whether each array has one of the names. Throws BadInput for a name that none has.
  [[nodiscard]] std::vector<bool> named(
    const char* property, const std::vector<std::string>& names) const;

  /// Keeps the chosen arrays. Throws BadInput for a conflict, and warns if some datasets lack one.
  void keep(const std::vector<bool>& chosen, std::vector<std::string>& warnings);
};

/// Whether the positions are handled as doubles: true unless the points are stored as floats.
bool hasDoublePositions(vtkDataSet& dataset);

} // namespace halvix::filters
