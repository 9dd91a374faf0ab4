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

/// What vtkHalvixFilter hands a filter for one update, and gets back.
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

  /// Whether a filter is connected that may go by what was announced, and not by what arrives.
  bool announcementBinds = false;

  /// They change when the input does, or the user asks for it to be read again.
  halvix::filters::Marks inputMarks{};

  /// Complete but for the input's version.
  halvix::Execution execution{};

  /// For the filter to fill.
  halvix::Report report{};

  /// Besides those of the report.
  std::vector<std::string> warnings{};

  /// Completes the execution, once the filter has added the marks of what it reads. Returns whether
  /// the input differs from the last one.
  bool identifyInput()
  {
    const bool isNew = version.update(inputMarks);
    execution.inputVersion = version.number();
    return isNew;
  }

  /// For a warning that all ranks have.
  void warnOnFirstRank(const std::vector<std::string>& shared)
  {
    if (ranks.rank() == 0)
    {
      warnings.insert(warnings.end(), shared.begin(), shared.end());
    }
  }

  /// Warns if the input has arrays of these names, which the output's will replace.
  void warnOfReplacing(const std::vector<const char*>& names, int where = vtkDataObject::POINT);

  /// The same for the field arrays of the finished output, unless a Halvix filter made the input's.
  void warnOfReplacedFieldData();

  /// For a filter whose result has no pieces of its own. If a lone process is asked for several, as
  /// a streaming writer does, the first holds all.
  void leaveLaterPiecesEmpty()
  {
    if (ranks.size() == 1 && halvix::filters::PieceRequest(*outputInformation).piece > 0)
    {
      input = nullptr;
      inputMarks.clear();
    }
  }

  /// For long work that each rank does alone. The ranks stay in touch through the progress
  /// callback, so that an error or an abort on one still ends it on all.
  template <class Work>
  void workApart(const Work& work)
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
