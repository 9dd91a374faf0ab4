// SPDX-License-Identifier: BSD-3-Clause
// The contour on plain arrays, without VTK.

#include <halvix/Contour/Contour.h>

#include <iostream>

int main()
{
  std::vector<float> values(27, 0);
  values[13] = 1;

  halvix::Grid grid;
  grid.extent.size = { 3, 3, 3 };
  grid.values = halvix::ArrayView::of(values.data(), 27);
  halvix::ContourParameters parameters;
  parameters.isovalues = { 0.5 };

  const halvix::ContourResult result = halvix::Contour().run({}, { grid }, parameters);
  std::cout << result.surfaces[0].cellCount() << " triangles on " << result.report.summary << "\n";
}
