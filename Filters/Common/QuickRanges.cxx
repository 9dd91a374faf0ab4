#include "QuickRanges.h"

#include "halvix/Runtime/Parallel.h"

#include <vtkCharArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

namespace halvix::filters
{
namespace
{

/// The least and the greatest of each component, of values that come in parts.
class Extremes
{
public:
  explicit Extremes(int width)
  {
    for (int component = 0; component < width; ++component)
    {
      ranges.insert(ranges.end(), { HUGE_VAL, -HUGE_VAL });
    }
  }

  /// Each lane follows one place of a row of many tuples, which compilers vectorise.
  template <class T>
  void add(const T* values, Index count)
  {
    const auto width = static_cast<Index>(ranges.size() / 2);
    const Index lanes = std::min(count, 64 * width);
    std::vector<T> lows(values, values + lanes);
    std::vector<T> highs = lows;
    std::vector<T> zerosIfFinite(lanes);
    for (Index first = 0; first < count; first += lanes)
    {
      T* const low = lows.data();
      T* const high = highs.data();
      T* const zero = zerosIfFinite.data();
      const Index end = std::min(lanes, count - first);
      HALVIX_INDEPENDENT
      for (Index lane = 0; lane < end; ++lane)
      {
        const T value = values[first + lane];
        low[lane] = value < low[lane] ? value : low[lane];
        high[lane] = value > high[lane] ? value : high[lane];
        zero[lane] += value * T{};
      }
    }
    const std::lock_guard lock(mutex_);
    for (Index lane = 0; lane < lanes; ++lane)
    {
      double* const range = &ranges[lane % width * 2];
      range[0] = std::min(range[0], static_cast<double>(lows[lane]));
      range[1] = std::max(range[1], static_cast<double>(highs[lane]));
      areFinite = areFinite && zerosIfFinite[lane] == 0;
    }
  }

  std::vector<double> ranges;
  bool areFinite = true;

private:
  std::mutex mutex_;
};

template <class T>
std::vector<double> squaredLengths(const T* values, Index tuples, int width)
{
  std::vector<double> squares(tuples);
  for (int component = 0; component < width; ++component)
  {
    for (Index tuple = 0; tuple < tuples; ++tuple)
    {
      const auto value = static_cast<double>(values[tuple * width + component]);
      squares[tuple] += value * value;
    }
  }
  return squares;
}

/// Of each component, or of the tuples' lengths. Nothing unless all are finite.
template <class T>
std::vector<double> finiteRanges(const T* values, Index tuples, int width, bool ofLengths)
{
  Extremes extremes(ofLengths ? 1 : width);
  parallelFor(tuples, 8 * KiB,
    [&](Index begin, Index end)
    {
      const T* const first = values + begin * width;
      ofLengths ? extremes.add(squaredLengths(first, end - begin, width).data(), end - begin)
                : extremes.add(first, (end - begin) * width);
    });
  for (double& bound : extremes.ranges)
  {
    bound = ofLengths ? std::sqrt(bound) : bound;
  }
  return extremes.areFinite ? extremes.ranges : std::vector<double>();
}

/// It keeps its base's class name, so that nothing else can tell them apart.
template <class Base>
class QuickRanges final : public Base
{
public:
  static QuickRanges* New() { VTK_STANDARD_NEW_BODY(QuickRanges); }

  void DataChanged() override
  {
    for (std::shared_ptr<const Known>& known : known_)
    {
      std::atomic_store(&known, {});
    }
    Base::DataChanged();
  }

private:
  using Flag = unsigned char;

  bool ComputeScalarRange(double* ranges, const Flag* ghosts, Flag skipped) override
  {
    return find(ranges, false, ghosts) || Base::ComputeScalarRange(ranges, ghosts, skipped);
  }

  bool ComputeFiniteScalarRange(double* ranges, const Flag* ghosts, Flag skipped) override
  {
    return find(ranges, false, ghosts) || Base::ComputeFiniteScalarRange(ranges, ghosts, skipped);
  }

  bool ComputeVectorRange(double* range, const Flag* ghosts, Flag skipped) override
  {
    return find(range, true, ghosts) || Base::ComputeVectorRange(range, ghosts, skipped);
  }

  bool ComputeFiniteVectorRange(double* range, const Flag* ghosts, Flag skipped) override
  {
    return find(range, true, ghosts) || Base::ComputeFiniteVectorRange(range, ghosts, skipped);
  }

  /// Returns false where VTK's own rules matter: for ghosts, no values, and those not finite.
  bool find(double* ranges, bool ofLengths, const Flag* ghosts) noexcept
  try
  {
    if (ghosts || this->GetNumberOfTuples() == 0)
    {
      return false;
    }
    // Each is asked for in several ways.
    const Stamp now{ this->GetMTime(), this->GetPointer(0), this->GetNumberOfTuples(),
      this->GetNumberOfComponents() };
    std::shared_ptr<const Known> known = std::atomic_load(&known_[ofLengths]);
    if (!known || known->stamp != now)
    {
      known = std::make_shared<Known>(Known{ now,
        finiteRanges(this->GetPointer(0), this->GetNumberOfTuples(), this->GetNumberOfComponents(),
          ofLengths) });
      std::atomic_store(&known_[ofLengths], known);
    }
    std::copy(known->ranges.begin(), known->ranges.end(), ranges);
    return !known->ranges.empty();
  }
  catch (const std::exception&)
  {
    return false;
  }

  using Stamp = std::tuple<vtkMTimeType, const void*, vtkIdType, int>;

  struct Known
  {
    Stamp stamp;
    std::vector<double> ranges;
  };

  /// Several threads may ask at once, through shallow copies of a dataset.
  std::array<std::shared_ptr<const Known>, 2> known_;
};

} // namespace

vtkSmartPointer<vtkAbstractArray> newArray(int vtkType)
{
  switch (vtkType)
  {
    case VTK_FLOAT:
      return vtkSmartPointer<QuickRanges<vtkFloatArray>>::New();
    case VTK_DOUBLE:
      return vtkSmartPointer<QuickRanges<vtkDoubleArray>>::New();
    case VTK_CHAR:
      return vtkSmartPointer<QuickRanges<vtkCharArray>>::New();
    case VTK_UNSIGNED_CHAR:
      return vtkSmartPointer<QuickRanges<vtkUnsignedCharArray>>::New();
    case VTK_INT:
      return vtkSmartPointer<QuickRanges<vtkIntArray>>::New();
    case VTK_ID_TYPE:
      return vtkSmartPointer<QuickRanges<vtkIdTypeArray>>::New();
    default:
      return vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(vtkType));
  }
}

} // namespace halvix::filters
