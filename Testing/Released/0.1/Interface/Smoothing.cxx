#include "Expect.h"
#include "Parts.h"

#include <halvix/Smoothing/PointSmoother.h>

#include <cmath>

namespace released
{
namespace
{

using namespace halvix;

void useSmoothingInput()
{
  const PointSource none;
  EXPECT(beginsWith(none, field<ArrayView>(none.positions), field<ArrayView>(none.pinned)));
  hasMethod<PointSource, Index() const>(&PointSource::count);

  static_assert(countUp(SmoothingWeights::Gaussian, SmoothingWeights::Regularized));
  const SmoothingParameters usual;
  EXPECT(beginsWith(usual, field<int>(usual.iterations), field<double>(usual.lambda),
    field<double>(usual.mu), field<int>(usual.neighbors), field<double>(usual.ellipseRatio),
    field<SmoothingWeights>(usual.weights), field<double>(usual.maximumDisplacement),
    field<bool>(usual.generateDisplacements), field<bool>(usual.generateGraph)));
  EXPECT(usual.iterations == 75 && usual.lambda == 0.63 && usual.mu == -0.64);
  EXPECT(usual.neighbors == 40 && usual.ellipseRatio == 0.65);
  EXPECT(usual.weights == SmoothingWeights::Gaussian && usual.maximumDisplacement == 0);
  EXPECT(!usual.generateDisplacements && !usual.generateGraph);
}

void useSmoothingResult()
{
  const SmoothedPoints none;
  EXPECT(beginsWith(none, field<HostArray>(none.positions), field<HostArray>(none.displacements),
    field<HostArray>(none.edges), field<HostArray>(none.farEnds)));
  const SmoothingResult result;
  EXPECT(beginsWith(
    result, field<std::vector<SmoothedPoints>>(result.sources), field<Report>(result.report)));
}

void runSmoother()
{
  static_assert(std::is_convertible_v<PointSmoother*, Algorithm*>);
  hasMethod<PointSmoother,
    SmoothingResult(const Execution&, const std::vector<PointSource>&, const SmoothingParameters&)>(
    &PointSmoother::run);

  // The first point stands above the middle of a pinned square.
  const float points[] = { 0, 0, 0.25F, 1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0 };
  const int pinned[] = { 0, 1, 1, 1, 1 };
  const PointSource source{ ArrayView::of(points, 15), ArrayView::of(pinned, 5) };
  const HostArray moved =
    PointSmoother().run({ Backend::Cpu }, { source }, {}).sources.at(0).positions;
  EXPECT(source.count() == 5 && moved.size == 15 && moved.type == ScalarType::Float32);
  EXPECT(std::abs(moved.as<float>()[2]) < 0.01 && moved.as<float>()[3] == 1);
}

} // namespace

void useSmoothing()
{
  useSmoothingInput();
  useSmoothingResult();
  runSmoother();
}

} // namespace released
