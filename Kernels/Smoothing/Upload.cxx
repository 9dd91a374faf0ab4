#include "halvix/Smoothing/Upload.h"

namespace halvix::smoothing
{
namespace
{

/// Gives each piece its share of one of the sources' arrays.
template <class T>
Spread<T> upload(const Pieces& pieces, const std::vector<PointSource>& sources,
  ArrayView PointSource::*array, ScalarType type, double progress)
{
  const Index width = bytesOf<T> / sizeOf(type);
  std::vector<ArrayView> arrays;
  for (const PointSource& source : sources)
  {
    arrays.push_back(source.*array);
    arrays.back().size = source.count() * width;
  }
  const std::vector<Index> shares = sharesOf(pieces, sources);
  Spread<T> buffers(pieces.size());
  pieces.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Index count = shares[local + 1] - shares[local];
      buffers[local] = partition.allocate<T>(count);
      partition.upload(partition.address(buffers[local]), count * bytesOf<T>,
        stretchesOf(arrays, shares[local] * width, count * width, type), progress / pieces.size());
    });
  return buffers;
}

} // namespace

std::vector<Index> startsOf(const std::vector<PointSource>& sources)
{
  std::vector<Index> starts{ 0 };
  for (const PointSource& source : sources)
  {
    starts.push_back(starts.back() + source.count());
  }
  return starts;
}

std::vector<Index> sharesOf(const Pieces& pieces, const std::vector<PointSource>& sources)
{
  const Index count = startsOf(sources).back();
  std::vector<Index> shares;
  for (int local = 0; local <= pieces.size(); ++local)
  {
    shares.push_back(count * local / pieces.size());
  }
  return shares;
}

template <class Real>
Spread<neighbors::Point<Real>> uploadPoints(
  const Pieces& pieces, const std::vector<PointSource>& sources, double progress)
{
  return upload<neighbors::Point<Real>>(
    pieces, sources, &PointSource::positions, scalarTypeOf<Real>(), progress);
}

Spread<std::uint8_t> uploadPins(const Pieces& pieces, const std::vector<PointSource>& sources)
{
  if (pieces.peers().all(std::none_of(sources.begin(), sources.end(),
        [](const PointSource& source) { return source.pinned.data; })))
  {
    return {};
  }
  return upload<std::uint8_t>(pieces, sources, &PointSource::pinned, ScalarType::UInt8, 0);
}

template Spread<neighbors::Point<float>> uploadPoints(
  const Pieces&, const std::vector<PointSource>&, double);
template Spread<neighbors::Point<double>> uploadPoints(
  const Pieces&, const std::vector<PointSource>&, double);

} // namespace halvix::smoothing
