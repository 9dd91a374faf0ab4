// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <vector>

class vtkAlgorithm;
class vtkDataObject;

namespace halvix::filters
{

/// A fingerprint of an input: numbers that change when the input does. Modification times are
/// unique in a process, so they also tell objects apart.
using Fingerprint = std::vector<std::uint64_t>;

/// A number for Execution::datasetVersion, which is the same for all filters that read this data.
HALVIX_EXPORT std::uint64_t versionOf(vtkDataObject* data);

/// That of its arrays alone, which a shallow copy shares.
Fingerprint fingerprintOfArrays(vtkDataObject* data);

/// Adds that of the leaf's points and cells, with their ghost flags and global ids.
void appendFingerprintOfMesh(vtkDataObject& leaf, Fingerprint& fingerprint);

/// Adds that of the leaf's points, with their ghost flags.
void appendFingerprintOfPoints(vtkDataObject& leaf, Fingerprint& fingerprint);

/// Where a filter's input comes from. ParaView puts a vtkPVPostFilter before every filter. That
/// makes a new shallow copy in each update, so its output cannot show whether the data has changed.
class Upstream
{
public:
  Upstream(vtkAlgorithm& filter, bool hasPostFilter);

  /// The fingerprint of the input.
  [[nodiscard]] Fingerprint fingerprint() const;

  /// The filter before any post filter, and its current output. Either may be null.
  vtkAlgorithm* producer = nullptr;
  vtkDataObject* data = nullptr;

private:
  vtkDataObject* postFilterOutput_ = nullptr;
  std::uint64_t postFilterTime_ = 0;
};

/// Turns a fingerprint into a number that changes whenever the fingerprint does.
class InputVersion
{
public:
  /// Returns whether the input differs from the last one.
  HALVIX_EXPORT bool update(Fingerprint fingerprint);

  [[nodiscard]] std::uint64_t number() const { return number_; }

private:
  Fingerprint fingerprint_;
  std::uint64_t number_ = 1;
};

} // namespace halvix::filters
