#pragma once

#include <vtkWeakPointer.h>

#include <vector>

class vtkAlgorithm;
class vtkExecutive;
class vtkInformation;

namespace halvix::filters
{

/// The filters that an output reaches, some of which go by what was announced and not by what
/// arrives.
///
/// VTK leaves deleted consumers in an output's list. A reference count tells how many are alive,
/// but not which, so each is noted while it is.
class Downstream
{
public:
  /// Call it on every pass through the pipeline.
  void survey(vtkAlgorithm& filter);

  /// They go by the last survey, and are true also where that could not tell. Imaging filters
  /// trust an image's extent and type, whereas writers and Extract Subset trust its extent.
  [[nodiscard]] bool mayTrustType() const { return mayGiveImageTo({}); }
  [[nodiscard]] bool mayTrustExtent() const { return mayGiveImageTo({ "Writer", "ExtractVOI" }); }

  /// Those that the surveyed filter feeds directly.
  [[nodiscard]] std::vector<vtkAlgorithm*> fedBy(const vtkAlgorithm& filter) const;

private:
  struct Consumer
  {
    vtkWeakPointer<vtkInformation> output;
    /// Its entry in VTK's list.
    const void* address;
    vtkWeakPointer<vtkExecutive> ifAlive;

    /// Null once it is deleted.
    [[nodiscard]] vtkAlgorithm* filter() const;
  };

  void note(vtkInformation& output, std::vector<Consumer>& earlier);

  /// To an imaging filter, or to a class whose name holds one of these.
  [[nodiscard]] bool mayGiveImageTo(std::initializer_list<const char*> names) const;

  std::vector<Consumer> consumers_;
  /// Outputs with consumers that may or may not be alive.
  std::vector<vtkWeakPointer<vtkInformation>> unclear_;
};

} // namespace halvix::filters
