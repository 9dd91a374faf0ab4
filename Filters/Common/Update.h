// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ControllerCommunicator.h"
#include "DependentValues.h"
#include "InputVersion.h"
#include "Leaves.h"
#include "Pipeline.h"

#include "halvix/Comm/Collectives.h"
#include "halvix/Core/Execution.h"

class vtkDataObject;
class vtkInformation;

/// The inputs and results of one update, passed between vtkHalvixFilter and its subclass.
struct vtkHalvixUpdate
{
  /// Null on a rank whose source has made nothing.
  vtkDataObject* input;
  vtkInformation* inputInformation;
  vtkDataObject* output;
  vtkInformation* outputInformation;
  halvix::filters::ControllerCommunicator communicator;
  halvix::filters::InputVersion& version;

  halvix::Collectives ranks{ &communicator };

  /// The input as it was before ParaView converted any arrays for its consumers.
  vtkDataObject* originalInput = nullptr;

  /// Whether a connected consumer may rely on the extent and scalar type announced in
  /// RequestInformation, instead of looking at the data that it receives.
  bool mustMatchAnnouncement = false;

  /// The input's fingerprint. It changes when the input does, or the user asks for a reread.
  halvix::filters::Fingerprint inputFingerprint{};

  /// When Modified() was last called on the filter, other than to connect an input.
  std::uint64_t timeOfModified = 0;

  /// Filled in by vtkHalvixFilter, except for `inputVersion`, which identifyInput() sets.
  halvix::Execution execution{};

  /// For the filter to fill.
  halvix::Report report{};

  /// Warnings in addition to those in `report`.
  std::vector<std::string> warnings{};

  /// Sets `execution.inputVersion`. Call it after adding to `inputFingerprint` whatever identifies
  /// the data that the filter reads. Returns whether the input differs from the last update's.
  bool identifyInput()
  {
    const bool isNew = version.update(inputFingerprint);
    execution.inputVersion = version.number();
    return isNew;
  }

  /// Adds warnings that are the same on all ranks, so that only rank 0 shows them.
  void warnOnFirstRank(const std::vector<std::string>& shared)
  {
    if (ranks.rank() == 0)
    {
      warnings.insert(warnings.end(), shared.begin(), shared.end());
    }
  }

  /// Warns if the input has arrays of these names, which the output's will replace.
  HALVIX_EXPORT void warnOfReplacing(
    const std::vector<const char*>& names, int where = vtkDataObject::POINT);

  /// Warns of input field arrays that the finished output replaces, unless Halvix made the input.
  void warnOfReplacedFieldData();

  /// For a filter that cannot split its result into pieces. If a single process is asked for
  /// several pieces, as by a streaming writer, piece 0 holds everything and the others are empty.
  void leaveLaterPiecesEmpty()
  {
    if (ranks.size() == 1 && halvix::filters::PieceRequest(*outputInformation).piece > 0)
    {
      input = nullptr;
      inputFingerprint.clear();
    }
  }

  /// When a small image is split among many ranks, some pieces are a single plane of points. VTK
  /// gives such a piece cells of a lower dimension, which are not cells of the whole image. All
  /// ranks ask together.
  [[nodiscard]] bool hasFlatPiece() const;

  /// Runs long work that each rank does alone. The ranks communicate in every progress callback, so
  /// that an error or an abort on one rank still ends the work on all.
  template <class Work>
  void runIndependently(const Work& work)
  {
    const auto anyIsBusy = [this](bool isBusy) { return ranks.any(isBusy); };
    halvix::Execution watched = execution;
    watched.progress = [&](double fraction)
    { return anyIsBusy(true) && execution.progress(fraction); };
    work(watched);
    while (anyIsBusy(false))
    {
    }
  }
};
