// SPDX-License-Identifier: BSD-3-Clause
#include "ColorCoordinates.h"

#include "Common/Arrays.h"

#include <vtkLookupTable.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace halvix::rendering
{
namespace
{

/// The texture's lower row has the table's colours, between a texel for values below the range and
/// one for those above. Its upper row has the colour of NaN.
class TextureLayout
{
public:
  TextureLayout(vtkScalarsToColors& table, int width)
    : width_(width)
    , component_(table.GetVectorComponent())
    , isMagnitude_((table.GetVectorMode() == vtkScalarsToColors::MAGNITUDE && width > 1) ||
        component_ < 0 || component_ >= width)
    , isLogarithmic_(table.UsingLogScale())
    , range_{ table.GetRange()[0], table.GetRange()[1] }
    , span_(range_)
  {
    if (isLogarithmic_)
    {
      vtkLookupTable::GetLogRange(range_.data(), span_.data());
    }
    const double texel =
      (span_[1] - span_[0]) / static_cast<double>(table.GetNumberOfAvailableColors());
    start_ = span_[0] - texel;
    scale_ = 1 / (span_[1] + texel - start_);
  }

  template <class T>
  void place(const T* tuple, float* to) const
  {
    double value = isMagnitude_ ? lengthOf(tuple) : static_cast<double>(tuple[component_]);
    if (isLogarithmic_)
    {
      value = vtkLookupTable::ApplyLogScale(value, range_.data(), span_.data());
    }
    // A number lies just below the rows' border, so that a NaN at one corner colours the triangle.
    const bool isNumber = !std::isnan(value);
    const auto along = static_cast<float>((value - start_) * scale_);
    to[0] = isNumber ? std::clamp(along, -1000.0F, 1000.0F) : 0.5F;
    to[1] = isNumber ? 0.49F : 1.0F;
  }

private:
  template <class T>
  double lengthOf(const T* tuple) const
  {
    double squares = 0;
    for (int component = 0; component < width_; ++component)
    {
      squares += static_cast<double>(tuple[component]) * static_cast<double>(tuple[component]);
    }
    return std::sqrt(squares);
  }

  int width_;
  int component_;
  bool isMagnitude_;
  bool isLogarithmic_;
  std::array<double, 2> range_;

  /// The range, or its logarithms.
  std::array<double, 2> span_;
  double start_;
  double scale_;
};

bool areAllAlike(const ArrayView& values, Index width)
{
  const auto* const bytes = static_cast<const std::byte*>(values.data);
  const Index tupleBytes = width * sizeOf(values.type);
  std::atomic<bool> differ{ false };
  parallelFor(values.packedBytes() - tupleBytes, 256 * KiB,
    [&](Index begin, Index end)
    {
      if (!differ && std::memcmp(bytes + begin, bytes + begin + tupleBytes, end - begin) != 0)
      {
        differ = true;
      }
    });
  return !differ;
}

} // namespace

void writeColorCoordinates(
  vtkDataArray& scalars, vtkScalarsToColors& table, GlBuffer& buffer, Index firstVertex)
{
  const filters::HeldView values = filters::viewValues(scalars);
  const int width = scalars.GetNumberOfComponents();
  const TextureLayout layout(table, width);
  const Index tuples = scalars.GetNumberOfTuples();
  // ParaView colours a contour by its isovalue unless it is told otherwise.
  const bool isConstant = areAllAlike(values.view, width);
  const Index computed = isConstant ? std::min(tuples, 16 * KiB) : tuples;
  buffer.upload(2 * firstVertex, computed, 2,
    [&](Index begin, Index end, void* to)
    {
      withScalarType(values.view.type,
        [&](auto zero)
        {
          const auto* const first = static_cast<const decltype(zero)*>(values.view.data);
          for (Index tuple = begin; tuple < end; ++tuple)
          {
            layout.place(first + tuple * width, static_cast<float*>(to) + 2 * (tuple - begin));
          }
        });
    });
  buffer.repeat(2 * firstVertex, 2 * computed, 2 * tuples);
}

} // namespace halvix::rendering
