// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"

#include "halvix/Particles/Particles.h"

#include <vtkAbstractArray.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

class vtkDataSet;
class vtkDataSetAttributes;

/// Describes the particles' arrays. All ranks agree on them, including ranks with no particles.
namespace halvix::filters
{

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

  /// A bit for each vtkDataSetAttributes role (scalars, vectors and so on) that the array has.
  unsigned roles = 0;

  /// How many of the datasets with particles have this array.
  Index holders = 0;

  /// Why the array cannot be used, if datasets disagree on its type or components. Otherwise empty.
  std::string conflict;

  /// False for arrays of strings or variants.
  [[nodiscard]] bool holdsNumbers() const;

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

  /// Adds `array` to `data`, and gives it those of this spec's roles that are still vacant.
  void addTo(vtkDataSetAttributes& data, vtkAbstractArray& array) const;
};

struct Schema
{
  std::vector<ArraySpec> arrays;

  /// The number of datasets with particles, on all ranks.
  Index datasets = 0;

  bool doublePositions = false;

  /// Whether each array has one of the names. Throws BadInput for a name that none has.
  [[nodiscard]] std::vector<bool> named(
    const char* property, const std::vector<std::string>& names) const;

  /// Keeps the chosen arrays. Throws BadInput for a conflict, and warns if some datasets lack one.
  void keep(const std::vector<bool>& chosen, std::vector<std::string>& warnings);
};

/// Whether the positions are handled as doubles: true unless the points are stored as floats.
bool hasDoublePositions(vtkDataSet& dataset);

/// A dataset, and whether its cell arrays count.
struct SchemaSource
{
  vtkDataSet* dataset;
  bool withCells;
};

/// Collects the arrays of all ranks' datasets, except the owner, image and ghost flag arrays. An
/// array whose numeric type differs between datasets becomes 64-bit integer or double.
Schema agreeOnSchema(const Collectives& ranks, const std::vector<SchemaSource>& sources);

} // namespace halvix::filters
