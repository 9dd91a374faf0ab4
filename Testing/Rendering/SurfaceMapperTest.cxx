// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixContour.h"
#include "vtkHalvixSurfaceMapper.h"

#include <gmock/gmock.h>
#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkCompositeDataDisplayAttributes.h>
#include <vtkFloatArray.h>
#include <vtkHardwareSelector.h>
#include <vtkIdTypeArray.h>
#include <vtkLookupTable.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRTAnalyticSource.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkSelection.h>
#include <vtkSelectionNode.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>
#include <cstdlib>
#include <functional>

namespace
{

using testing::AnyOf;
using testing::StartsWith;
using Pixels = std::vector<unsigned char>;

constexpr int side = 200;

/// A square of `quads` x `quads` pairs of triangles over a wave, with the height as its scalars.
vtkSmartPointer<vtkPolyData> wave(int quads, double left = 0)
{
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkFloatArray> heights;
  const vtkNew<vtkCellArray> triangles;
  const vtkIdType row = quads + 1;
  for (vtkIdType point = 0; point < row * row; ++point)
  {
    const auto [j, i] = std::lldiv(point, row);
    const double x = static_cast<double>(i) / quads;
    const double y = static_cast<double>(j) / quads;
    heights->InsertNextValue(static_cast<float>(0.5 + 0.45 * std::sin(7 * x) * std::cos(5 * y)));
    points->InsertNextPoint(left + x, y, 0.2 * heights->GetValue(point));
    if (i < quads && j < quads)
    {
      triangles->InsertNextCell({ point, point + 1, point + row });
      triangles->InsertNextCell({ point + 1, point + row + 1, point + row });
    }
  }
  auto surface = vtkSmartPointer<vtkPolyData>::New();
  surface->SetPoints(points);
  surface->SetPolys(triangles);
  surface->GetPointData()->SetScalars(heights);
  return surface;
}

/// Draws each scene with Halvix's mapper, which lasts, and with a new one of VTK's.
class SurfaceMapper : public testing::Test
{
protected:
  SurfaceMapper()
  {
    window->SetSize(side, side);
    window->SetMultiSamples(0);
    window->AddRenderer(renderer);
    actor->SetMapper(mapper);
    renderer->AddActor(actor);
    renderer->GetActiveCamera()->SetPosition(1, 1, 4);
  }

  Pixels picture()
  {
    window->Render();
    const vtkNew<vtkUnsignedCharArray> pixels;
    window->GetPixelData(0, 0, side - 1, side - 1, 1, pixels);
    return { pixels->Begin(), pixels->End() };
  }

  /// Returns `look()` while an actor with `peer` takes the place of ours.
  template <class Look>
  auto seenWith(vtkPolyDataMapper* peer, const Look& look)
  {
    peer->vtkMapper::ShallowCopy(mapper);
    peer->SetInputDataObject(mapper->GetInputDataObject(0, 0));
    const vtkNew<vtkActor> other;
    other->SetMapper(peer);
    other->SetProperty(actor->GetProperty());
    renderer->AddActor(other);
    actor->VisibilityOff();
    auto seen = look();
    actor->VisibilityOn();
    renderer->RemoveActor(other);
    return seen;
  }

  void expectPictureOf(vtkPolyDataMapper* peer)
  {
    renderer->ResetCamera();
    const Pixels drawn = picture();
    const Pixels expected = seenWith(peer, [&] { return picture(); });
    int differing = 0;
    int covered = 0;
    for (std::size_t at = 0; at < drawn.size(); ++at)
    {
      differing += std::abs(drawn[at] - expected[at]) > 2;
      covered += expected[at] > 0;
    }
    // The mappers shift the points differently, which may round an edge to another pixel.
    EXPECT_LT(differing, 40);
    EXPECT_GT(covered, 3000);
    EXPECT_THAT(std::vector(mapper->GetBounds(), mapper->GetBounds() + 6),
      testing::ElementsAreArray(peer->GetBounds(), 6));
  }

  void expectWay(const char* reasonForVtk = nullptr)
  {
    if (reasonForVtk)
    {
      EXPECT_THAT(mapper->GetReport(), StartsWith(std::string("VTK: ") + reasonForVtk));
      return;
    }
    EXPECT_THAT(mapper->GetReport(), AnyOf(testing::StrEq("GPU"), StartsWith("Upload: ")));
  }

  void expectVtksPicture(const char* reasonForVtk = nullptr)
  {
    expectPictureOf(vtkNew<vtkPolyDataMapper>());
    expectWay(reasonForVtk);
  }

  std::vector<vtkIdType> selected(int association)
  {
    window->Render();
    const vtkNew<vtkHardwareSelector> selector;
    selector->SetRenderer(renderer);
    selector->SetFieldAssociation(association);
    selector->SetArea(70, 70, 130, 110);
    const auto selection = vtk::TakeSmartPointer(selector->Select());
    EXPECT_EQ(selection->GetNumberOfNodes(), 1);
    auto& ids = *vtkIdTypeArray::SafeDownCast(selection->GetNode(0)->GetSelectionList());
    return { ids.Begin(), ids.End() };
  }

  [[nodiscard]] vtkTypeInt64 bytesSent() const
  {
    return mapper->GetBytesUploaded() + mapper->GetBytesCopiedOnGpu();
  }

  vtkNew<vtkRenderWindow> window;
  vtkNew<vtkRenderer> renderer;
  vtkNew<vtkHalvixSurfaceMapper> mapper;
  vtkNew<vtkActor> actor;
};

TEST_F(SurfaceMapper, FollowsAContour)
{
  const char* const required = std::getenv("HALVIX_REQUIRE_GPU");
  const bool hasGpu = required && required != std::string("0");
  const vtkNew<vtkRTAnalyticSource> wavelet;
  const vtkNew<vtkHalvixContour> contour;
  contour->SetInputConnection(wavelet->GetOutputPort());
  contour->SetBackend(hasGpu ? vtkHalvixContour::CUDA : vtkHalvixContour::CPU);
  mapper->SetInputConnection(contour->GetOutputPort());
  mapper->SetScalarRange(100, 260);
  int step = 0;
  for (const double isovalue : { 230, 150, 151, 120, 250 })
  {
    contour->SetValue(0, isovalue);
    contour->SetWideConnectivity(++step % 2);
    contour->SetOutputPointsPrecision(step / 3);
    contour->SetPartitions(step);
    contour->SetKeepOnDevice(step != 4);
    expectVtksPicture();
    if (hasGpu && std::string(window->ReportCapabilities()).find("NVIDIA") != std::string::npos)
    {
      EXPECT_STREQ(mapper->GetReport(), step != 4 ? "GPU" : "Upload: No GPU has a copy.");
    }
  }
}

TEST_F(SurfaceMapper, UploadsALargeSurfaceInChunks)
{
  const auto surface = wave(1030);
  mapper->SetInputData(surface);
  mapper->InterpolateScalarsBeforeMappingOn();
  expectVtksPicture();
  surface->GetPointData()->GetScalars()->Fill(0.3);
  surface->GetPointData()->GetScalars()->Modified();
  expectVtksPicture();
}

TEST_F(SurfaceMapper, MapsScalarsAsVtkDoes)
{
  const auto surface = wave(40);
  vtkDataArray& heights = *surface->GetPointData()->GetScalars();
  heights.SetComponent(800, 0, NAN);
  heights.SetComponent(300, 0, INFINITY);
  heights.SetComponent(500, 0, -1);
  const vtkNew<vtkSOADataArrayTemplate<double>> vectors;
  vectors->DeepCopy(surface->GetPoints()->GetData());
  vectors->SetName("vectors");
  surface->GetPointData()->AddArray(vectors);
  const vtkNew<vtkLookupTable> table;
  table->SetNumberOfColors(6);
  table->UseAboveRangeColorOn();
  table->UseBelowRangeColorOn();
  mapper->SetInputData(surface);
  mapper->SetLookupTable(table);
  mapper->SetScalarRange(0.2, 0.8);
  const std::function<void()> steps[] = {
    [] {},
    [&] { mapper->InterpolateScalarsBeforeMappingOn(); },
    [&] { table->SetScaleToLog10(); },
    [&] { mapper->SetScalarRange(0.3, 0.9); },
    [&]
    {
      mapper->SetScalarModeToUsePointFieldData();
      mapper->ColorByArrayComponent(1, 0);
    },
    [&] { table->SetVectorComponent(1); },
    [&] { table->SetVectorModeToMagnitude(); },
    [&] { actor->GetProperty()->SetOpacity(0.5); },
    [&] { mapper->ScalarVisibilityOff(); },
  };
  Pixels last;
  for (const auto& step : steps)
  {
    SCOPED_TRACE(&step - steps);
    step();
    expectVtksPicture();
    EXPECT_TRUE(std::exchange(last, picture()) != last);
  }
}

TEST_F(SurfaceMapper, SendsASurfaceOnceAndAgainIfItChanges)
{
  const auto surface = wave(20);
  mapper->SetInputData(surface);
  expectVtksPicture();
  const vtkTypeInt64 once = 16 * surface->GetNumberOfPoints() + 12 * surface->GetNumberOfCells();
  EXPECT_EQ(bytesSent(), once);
  actor->GetProperty()->SetSpecular(1);
  expectVtksPicture();
  EXPECT_EQ(bytesSent(), once);

  surface->GetPoints()->SetPoint(200, 1.5, 1.5, 0.5);
  surface->GetPoints()->Modified();
  expectVtksPicture();
  surface->GetPolys()->ReplaceCellAtId(3, { 0, 20, 440 });
  surface->GetPolys()->Modified();
  expectVtksPicture();
  mapper->ReleaseGraphicsResources(window);
  expectVtksPicture();
}

TEST_F(SurfaceMapper, LeavesTheRestToVtkAndTakesOverAgain)
{
  const auto surface = wave(10);
  mapper->SetInputData(surface);
  expectVtksPicture();
  actor->GetProperty()->EdgeVisibilityOn();
  expectVtksPicture("Edges");
  actor->GetProperty()->EdgeVisibilityOff();
  expectVtksPicture();

  // These two have as many corners as two triangles.
  surface->GetPolys()->InsertNextCell({ 0, 1 });
  surface->GetPolys()->InsertNextCell({ 0, 10, 120, 110 });
  surface->GetPolys()->Modified();
  expectVtksPicture("Not all cells");
}

TEST_F(SurfaceMapper, DrawsBlocksAsVtkDoes)
{
  const vtkNew<vtkMultiBlockDataSet> blocks;
  for (int block = 0; block < 4; ++block)
  {
    blocks->SetBlock(block, wave(5 + block, 0.6 * block));
  }
  blocks->SetBlock(5, vtkNew<vtkPolyData>());
  const vtkNew<vtkCompositeDataDisplayAttributes> attributes;
  attributes->SetBlockVisibility(blocks->GetBlock(3), false);
  attributes->SetBlockColor(blocks->GetBlock(1), vtkColor3d(1, 1, 0).GetData());
  mapper->SetCompositeDataDisplayAttributes(attributes);
  mapper->SetInputDataObject(blocks);
  const vtkNew<vtkHalvixSurfaceMapperBase> peer;
  peer->SetCompositeDataDisplayAttributes(attributes);
  expectPictureOf(peer);
  expectWay();
#if HALVIX_VTK_HAS_DELEGATORS
  const vtkNew<vtkLookupTable> table;
  table->SetRange(0.4, 0.6);
  mapper->InterpolateScalarsBeforeMappingOn();
  mapper->UseLookupTableScalarRangeOn();
  attributes->SetBlockLookupTable(blocks->GetBlock(2), table);
  attributes->SetBlockScalarVisibility(blocks->GetBlock(0), false);
  expectPictureOf(peer);
#endif
}

TEST_F(SurfaceMapper, SelectsWhatVtkDoesAfterADegenerateTriangle)
{
  const auto surface = wave(12);
  surface->GetPolys()->ReplaceCellAtId(1, { 1, 1, 13 });
  mapper->SetInputData(surface);
  expectVtksPicture();
  for (const int kind :
    { vtkDataObject::FIELD_ASSOCIATION_CELLS, vtkDataObject::FIELD_ASSOCIATION_POINTS })
  {
    const std::vector<vtkIdType> ids = selected(kind);
    EXPECT_GT(ids.size(), 10U);
    EXPECT_EQ(ids, seenWith(vtkNew<vtkHalvixSurfaceMapperBase>(), [&] { return selected(kind); }));
  }
}

TEST_F(SurfaceMapper, HighlightsACellByItsPlaceIfTheArrayOfIdsIsMissing)
{
  mapper->SetInputData(wave(4));
  renderer->ResetCamera();
  const Pixels plain = picture();
  const vtkNew<vtkIdTypeArray> ids;
  ids->InsertNextValue(12);
  const vtkNew<vtkSelectionNode> node;
  node->SetFieldType(vtkSelectionNode::CELL);
  node->SetContentType(vtkSelectionNode::INDICES);
  node->SetSelectionList(ids);
  const vtkNew<vtkSelection> selection;
  selection->AddNode(node);
  mapper->SetSelection(selection);
  mapper->SetCellIdArrayName("vtkOriginalCellIds");
  const vtkNew<vtkHalvixSurfaceMapperBase> peer;
  peer->SetSelection(selection);
  expectPictureOf(peer);
  EXPECT_TRUE(picture() != plain);
}

TEST_F(SurfaceMapper, OutlivesAWindow)
{
  mapper->SetInputData(wave(10));
  renderer->RemoveActor(actor);
  {
    const vtkNew<vtkRenderer> other;
    other->AddActor(actor);
    const vtkNew<vtkRenderWindow> first;
    first->AddRenderer(other);
    first->Render();
  }
  renderer->AddActor(actor);
  expectVtksPicture();
}

} // namespace
