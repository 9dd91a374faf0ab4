// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Unstructured/PointSums.h"

namespace halvix::unstructured
{

/// What an algorithm on meshes keeps between runs: the meshes, and for as long as their versions
/// say, the fields.
class MeshInput
{
public:
  MeshInput(
    Team& team, const std::vector<MeshField>& fields, const Footprint& footprint, Joining joining)
    : meshes(team, fields, footprint)
    , shared(meshes, team.ranks(), joining)
  {
  }

  /// Calls `forgetDerived` and finds the samples anew, if the fields have changed on any rank. See
  /// samplesAtPoints().
  void read(Team& team, const std::vector<MeshField>& fields, bool takesAllDimensions,
    const std::function<void()>& forgetDerived = {})
  {
    const auto versions = mapped(
      fields, [](const MeshField& field) { return Version(field.version, field.values.data); });
    const bool arePromised = std::all_of(
      fields.begin(), fields.end(), [](const MeshField& field) { return field.version != 0; });
    if (team.ranks().any(!arePromised || versions != versions_))
    {
      team.noteInputRead();
      versions_.reset();
      samples.clear();
      forgetDerived ? forgetDerived() : void();
      samples = samplesAtPoints(team, meshes, shared, fields, takesAllDimensions);
      versions_ = versions;
    }
  }

  MeshSet meshes;
  SharedPoints shared;

  /// For each mesh, at its points.
  std::vector<Samples> samples;

private:
  using Version = std::pair<std::uint64_t, const void*>;
  std::optional<std::vector<Version>> versions_;
};

/// The team's MeshInput, or one that derives from it. All ranks call this.
template <class Input>
std::shared_ptr<Input> keptInput(
  Team& team, const std::vector<MeshField>& fields, const Footprint& footprint, Joining joining)
{
  return team.reuseOrBuild<Input>([&](const Input& kept)
    { return kept.meshes.isOf(fields) && kept.shared.joining == joining; },
    [&] { return std::make_shared<Input>(team, fields, footprint, joining); });
}

} // namespace halvix::unstructured
