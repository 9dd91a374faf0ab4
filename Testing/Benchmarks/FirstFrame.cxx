// SPDX-License-Identifier: BSD-3-Clause
// Times the first frame of a gyroid's surface with VTK's mapper and with Halvix's, and prints JSON.
// Its arguments are the gyroid's size and its periods. It needs a display.
#include "Gyroid.h"

#include "halvix/Primitives/Lists.h"

#include "vtkHalvixContour.h"
#include "vtkHalvixSurfaceMapper.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkSMPTools.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVersion.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace
{

using halvix::benchmarks::Gyroid;

constexpr int width = 1920;
constexpr int height = 1080;
constexpr int runs = 5;

class Stage
{
public:
  explicit Stage(const Gyroid& gyroid)
    : gyroid_(gyroid)
  {
    contour->SetInputData(gyroid.image());
    contour->SetComputeScalars(false);
    window_->SetSize(width, height);
    window_->AddRenderer(renderer_);
    renderer_->GetActiveCamera()->SetPosition(3, 2, 4);
    const double side = gyroid.size - 1;
    renderer_->ResetCamera(0, side, 0, side, 0, side);
    frame();
  }

  /// Prints a JSON object, and returns the picture of the last isovalue.
  template <class Mapper>
  std::vector<unsigned char> measure(const char* name)
  {
    std::vector<double> fresh;
    std::vector<double> next;
    std::vector<double> redraws;
    std::string label = std::string("VTK ") + vtkVersion::GetVTKVersion();
    const vtkNew<vtkUnsignedCharArray> pixels;
    for (int step = runs; step >= 0; --step)
    {
      const vtkNew<Mapper> mapper;
      const vtkNew<vtkActor> actor;
      mapper->SetInputConnection(contour->GetOutputPort());
      actor->SetMapper(mapper);
      renderer_->AddActor(actor);
      fresh.push_back(frameOf(2 * step + 1));
      next.push_back(frameOf(2 * step));
      redraws.push_back(frame());
      if (auto* const ours = vtkHalvixSurfaceMapper::SafeDownCast(mapper))
      {
        label = ours->GetReport();
      }
      if (step == 0)
      {
        window_->GetPixelData(0, 0, width - 1, height - 1, 1, pixels);
      }
      renderer_->RemoveActor(actor);
    }
    std::cout << '"' << name << R"(": {"milliseconds": )"
              << halvix::medianOf<double>({ fresh.begin() + 1, fresh.end() }) << R"(, "label": ")"
              << label << R"(", "counters": {"first": )" << fresh[0] << R"(, "next": )"
              << halvix::medianOf(next) << R"(, "redraw": )" << halvix::medianOf(redraws) << "}}";
    return { pixels->Begin(), pixels->End() };
  }

  vtkNew<vtkHalvixContour> contour;

private:
  double frame()
  {
    const auto start = std::chrono::steady_clock::now();
    window_->Render();
    window_->WaitForCompletion();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
  }

  double frameOf(int step)
  {
    contour->SetValue(0, gyroid_.isovalue(step));
    contour->Update();
    return frame();
  }

  Gyroid gyroid_;
  vtkNew<vtkRenderer> renderer_;
  vtkNew<vtkRenderWindow> window_;
};

/// The two mappers shift the points differently, which rounds a few edges to other pixels.
bool showsTheSame(const std::vector<unsigned char>& picture, const std::vector<unsigned char>& peer)
{
  std::size_t differing = 0;
  std::size_t covered = 0;
  for (std::size_t at = 0; at < peer.size(); ++at)
  {
    differing += std::abs(picture[at] - peer[at]) > 2;
    covered += peer[at] > 0;
  }
  return differing < peer.size() / 1000 && covered > peer.size() / 20;
}

} // namespace

int main(int count, char** arguments)
{
  if (count != 3)
  {
    std::cerr << "Usage: HalvixFirstFrame SIZE PERIODS\n";
    return 2;
  }
  vtkSMPTools::SetBackend("STDThread");
  Stage stage({ Gyroid::Floats, std::stoi(arguments[1]), std::stoi(arguments[2]) });
  std::cout << "{";
  const auto kept = stage.measure<vtkHalvixSurfaceMapper>("Halvix, from the GPU");
  std::cout << ",\n";
  const auto peer = stage.measure<vtkPolyDataMapper>("vtkPolyDataMapper");
  std::cout << ",\n";
  stage.contour->SetKeepOnDevice(false);
  const auto uploaded = stage.measure<vtkHalvixSurfaceMapper>("Halvix, uploaded");
  std::cout << "}" << std::endl;
  if (!showsTheSame(kept, peer) || !showsTheSame(uploaded, peer))
  {
    std::cerr << "The pictures differ, or are empty.\n";
    return 1;
  }
  return 0;
}
