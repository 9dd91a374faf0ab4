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

/// The arrays of a set of particles, which all ranks agree on, also those that hold none.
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
  /// Arrays without a name are told apart by how many such come before them.
  std::string name;
  int unnamedBefore = 0;
  bool onCells = false;

  int vtkType = VTK_VOID;
  int components = 1;
  std::vector<std::string> componentNames;

  /// A bit for each of vtkDataSetAttributes' roles.
  unsigned roles = 0;

  /// How many of the datasets with particles have it.
  Index holders = 0;

  /// Why it cannot be used, if datasets disagree on what it is.
  std::string conflict;

  /// Else strings or variants.
  [[nodiscard]] bool holdsNumbers() const;

  /// Whether it holds the global or the pedigree ids.
  [[nodiscard]] bool identifies() const;

  /// For numbers. Bits are bytes.
  [[nodiscard]] ParticleProperty property() const;

  /// Such as `point array "Mass"`, for messages.
  [[nodiscard]] std::string description() const;

  [[nodiscard]] vtkAbstractArray* findIn(vtkDataSet& dataset) const;

  /// An array of this kind, on the very memory of `values` unless it holds bits.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> adopt(const HostArray& values) const;

  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> emptyArray() const;

  /// Adds an array in this one's roles.
  void addTo(vtkDataSetAttributes& data, vtkAbstractArray& array) const;
};

struct Schema
{
  std::vector<ArraySpec> arrays;

  /// The datasets with particles, on all ranks.
  Index datasets = 0;

  bool doublePositions = false;

  /// Whether each array has one of the names. Throws BadInput for a name that none has.
  [[nodiscard]] std::vector<bool> named(
    const char* property, const std::vector<std::string>& names) const;

  /// Keeps the chosen arrays. Throws BadInput for a conflict, and warns of one that some lack.
  void keep(const std::vector<bool>& chosen, std::vector<std::string>& warnings);
};

/// All but floats become doubles.
bool hasDoublePositions(vtkDataSet& dataset);

/// A dataset, and whether its cell arrays count.
struct SchemaSource
{
  vtkDataSet* dataset;
  bool withCells;
};

/// Every array that any dataset has, but the links and the ghost flags. Numbers of different types
/// become 64-bit integers or doubles.
Schema agreeOnSchema(const Collectives& ranks, const std::vector<SchemaSource>& sources);

} // namespace halvix::filters
