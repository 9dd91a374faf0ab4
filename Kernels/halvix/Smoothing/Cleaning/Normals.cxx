// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Core/Choices.h"
#include "halvix/Smoothing/Cleaning/Orientation.h"

namespace halvix
{
namespace cleaning
{
namespace
{

void validate(const NormalParameters& parameters)
{
  spatial::requireNeighbors(parameters.neighbors, 3);
  requireChoice("Orientation", parameters.orientation, { "Consistent", "Viewpoint", "Direction" });
  const auto listed = [](const Point& value)
  { return text(value[0], ", ", value[1], ", ", value[2]); };
  require(parameters.orientation != NormalOrientation::Viewpoint ||
      isFinite(vectorOf(parameters.viewpoint)),
    "Viewpoint", listed(parameters.viewpoint), "the scanner's position");
  require(parameters.orientation != NormalOrientation::Direction ||
      (isFinite(vectorOf(parameters.direction)) && parameters.direction != Point{}),
    "Direction", listed(parameters.direction), "a vector that has a length, such as 0, 0, 1");
}

template <class Real>
std::vector<std::string> warningsOf(
  const Scan<Real>& scan, PerSubdomain<Local> doubts, NormalOrientation orientation)
{
  std::vector<std::string> warnings = scan.warnings();
  const Index sites = scan.cloud().siteCount();
  const auto countOf = [&](Doubt doubt)
  {
    return scan
      .reduceSites(
        [&](int local) {
          return CountEqual{ scan.subdomains().address(doubts, local), doubt };
        })
      .value;
  };
  if (const Index count = countOf(OnLine); warnings.empty() && 5 * count > sites)
  {
    warnings.push_back(text("The neighbours of ", count, " of ", sites,
      " distinct points lie along a line, which leaves their normals free to turn about it. If the "
      "scan's lines lie far apart, raise Neighbors."));
  }
  if (const Index count = orientation == NormalOrientation::Consistent ? 0 : countOf(EdgeOn);
      2 * count > sites)
  {
    const char* const name =
      orientation == NormalOrientation::Viewpoint ? "Viewpoint" : "Direction";
    warnings.push_back(text(name, " lies nearly within the surface at ", count, " of ", sites,
      " distinct points, so it may choose either side there. Give another, or set Orientation to "
      "Consistent."));
  }
  return warnings;
}

template <class Real>
std::vector<std::string> estimateNormalsOf(
  Scan<Real>& scan, const NormalParameters& parameters, NormalResult& result)
{
  const Subdomains& subdomains = scan.subdomains();
  subdomains.team().beginPhase("planes");
  const bool isConsistent = parameters.orientation == NormalOrientation::Consistent;
  const Point target = isConsistent                          ? Point{}
    : parameters.orientation == NormalOrientation::Viewpoint ? parameters.viewpoint
                                                             : parameters.direction;
  auto normals = scan.template allocate<Triple<Real>>();
  auto curvatures = scan.template allocate<Real>();
  auto doubts = scan.template allocate<Local>();
  auto weighted =
    isConsistent ? scan.template allocate<WeightedNormal>() : PerSubdomain<WeightedNormal>();
  auto radii = isConsistent ? scan.template allocate<Real>() : PerSubdomain<Real>();
  scan.forEachRow(parameters.neighbors - 1,
    [&](int local, const Neighborhoods<Real>& around)
    {
      return FitPlanes<Real>{ around, vectorOf(target),
        parameters.orientation != NormalOrientation::Viewpoint, subdomains.address(normals, local),
        subdomains.address(curvatures, local), subdomains.address(doubts, local),
        subdomains.address(weighted, local), subdomains.address(radii, local) };
    });
  std::vector<std::string> warnings = warningsOf(scan, std::move(doubts), parameters.orientation);
  if (isConsistent)
  {
    scan.exchange(weighted);
    orientConsistently(scan, parameters.neighbors - 1, std::exchange(weighted, {}),
      std::exchange(radii, {}), normals);
  }

  subdomains.team().beginPhase("download");
  constexpr ScalarType type = scalarTypeOf<Real>();
  result.normals = download(subdomains, scan.toPoints(std::move(normals), {}, {}), type);
  result.curvatures =
    download(subdomains, scan.template toPoints<Real>(std::move(curvatures), NAN, NAN), type);
  subdomains.team().deliver({ &result.normals, &result.curvatures });
  return warnings;
}

} // namespace
} // namespace cleaning

NormalResult ScanCleaner::estimateNormals(const Execution& execution,
  const std::vector<ScanSource>& sources, const NormalParameters& parameters)
{
  cleaning::validate(parameters);
  const bool isConsistent = parameters.orientation == NormalOrientation::Consistent;
  NormalResult result;
  const int others = parameters.neighbors - 1;
  result.report = cleaning::runStep(executor(), execution, sources,
    isConsistent ? cleaning::StepCost{ others, 14, 0.45 } : cleaning::StepCost{ others, 3, 0.8 },
    [&](auto& scan) { return cleaning::estimateNormalsOf(scan, parameters, result); });
  return result;
}

} // namespace halvix
