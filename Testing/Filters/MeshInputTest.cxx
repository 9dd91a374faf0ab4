// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Meshes.h"
#include "Subjects.h"

#include "halvix/Contour/MeshContour.h"
#include "halvix/Gradient/Gradient.h"
#include "vtkHalvixGradient.h"

#include <vtkUnsignedCharArray.h>

/// What is kept of a mesh between updates, and what is refused.
namespace halvix::test
{
namespace
{

using KeptMeshes = ContourFixture;

TEST_P(KeptMeshes, AreReadAgainOnlyIfTheyMayHaveChanged)
{
  const Mesh mesh = filledBox({ { 12, 12, 12 }, 1, false });
  const vtkNew<vtkUnsignedCharArray> types;
  for (Index cell = 0; cell < mesh->GetNumberOfCells(); ++cell)
  {
    types->InsertNextValue(mesh->GetCellType(cell));
  }
  mesh->SetCells(types, vtkSmartPointer<vtkCellArray>(mesh->GetCells()));
  sample(*mesh, [](const Vector& point) { return point[0]; });
  EXPECT_THAT(reportOf(*contour(mesh, { 2.3 })), testing::Not(testing::HasSubstr("input kept")));
  EXPECT_THAT(reportOf(*contour(mesh, { 3.3 })), testing::HasSubstr("input kept"));

  // The check of the cells is kept with the mesh, so a type that goes bad shows a new reading.
  const auto spoil = [&](int type) { types->SetValue(1, type); };
  const int type = mesh->GetCellType(1);
  const auto stepWith = [&](int axis)
  {
    auto step = Mesh::New();
    step->ShallowCopy(mesh);
    sample(*step, [&](const Vector& point) { return point[axis]; });
    return step;
  };
  const Mesh alongY = stepWith(1);
  const Mesh alongZ = stepWith(2);
  spoil(102);
  EXPECT_NEAR(contour(alongY, { 11.3 })->GetBounds()[2], 11.3, 1e-6);
  EXPECT_NEAR(contour(alongZ, { 11.3 })->GetBounds()[4], 11.3, 1e-6);
  for (vtkObject* const modified :
    std::vector<vtkObject*>{ filter, alongZ, alongZ->GetPoints(), alongZ->GetCells() })
  {
    spoil(type);
    filter->Modified();
    filter->Update();
    spoil(102);
    modified->Modified();
    filter->vtkAlgorithm::Modified();
    filter->Update();
    expectError("has the type 102");
  }
}

TEST_P(KeptMeshes, FollowPointsThatMoveWithTheField)
{
  const Mesh mesh = filledBox({});
  sample(*mesh, [](const Vector& point) { return point[0]; });
  EXPECT_NEAR(contour(mesh, { 2.3 })->GetBounds()[3], 5, 1e-9);
  auto* const coordinates =
    vtkAOSDataArrayTemplate<double>::FastDownCast(mesh->GetPoints()->GetData())->GetPointer(0);
  std::transform(coordinates, coordinates + 3 * mesh->GetNumberOfPoints(), coordinates,
    [](double x) { return 2 * x + 1; });
  sample(*mesh, [](const Vector& point) { return point[0]; });
  EXPECT_NEAR(contour(mesh, { 2.3 })->GetBounds()[3], 11, 1e-9);
}

HALVIX_ON_EACH_BACKEND(KeptMeshes);

using MeshHandovers = OnGpu;

TEST_F(MeshHandovers, AContourTakesTheMeshAndTheResultOfAGradient)
{
  const Mesh mesh = filledBox({ { 30, 30, 20 }, 1, true, true });
  mesh->GetPointData()->SetScalars(arrayOf("flow", VTK_FLOAT, mesh->GetNumberOfPoints(), 3,
    [&](Index point, int axis)
    {
      return std::sin(mesh->GetPoint(point)[(axis + 1) % 3] / 3) +
        std::cos(mesh->GetPoint(point)[(axis + 2) % 3] / 4);
    }));
  const auto vorticesOn = [&](int backend)
  {
    const vtkNew<vtkHalvixGradient> gradient;
    gradient->SetBackend(backend);
    gradient->ComputeQCriterionOn();
    gradient->SetInputDataObject(mesh);
    const vtkNew<vtkHalvixContour> contour;
    contour->SetBackend(backend);
    contour->SetInputConnection(gradient->GetOutputPort());
    contour->SetInputArrayToProcess(
      0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "Q Criterion");
    contour->SetValue(0, 0.01);
    contour->Update();
    return Output(contour->GetOutput());
  };
  const Output found = vorticesOn(vtkHalvixFilter::CUDA);
  EXPECT_GT(found->GetNumberOfCells(), 1000);
  EXPECT_THAT(reportOf(*found), testing::HasSubstr("handed over"));
  EXPECT_TRUE(agree(snapshotOf(*found), snapshotOf(*vorticesOn(vtkHalvixFilter::CPU))));
}

/// A tetrahedron as such, and then as a polyhedron, in both of VTK's ways to store faces.
struct TwoCells
{
  std::vector<float> points{ 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1 };
  std::vector<float> values{ 1, 0, 0, 0, 0 };
  std::vector<Index> connectivity{ 0, 1, 2, 3, 0, 1, 2, 3 };
  std::vector<Index> offsets{ 0, 4, 8 };
  std::vector<std::uint8_t> types{ 10, 42 };
  std::vector<Index> locations{ -1, 0 };
  std::vector<Index> stream{ 4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3 };
  std::vector<Index> faces{ 0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3 };
  std::vector<Index> facesOfCells{ 0, 1, 2, 3 };
  std::vector<Index> firstFaces{ 0, 0, 4 };
  bool hasStream = true;

  [[nodiscard]] MeshField field() const
  {
    const auto viewOf = [](const auto& list)
    { return ArrayView::of(list.data(), static_cast<Index>(list.size())); };
    UnstructuredMesh mesh{ viewOf(points), { viewOf(connectivity), viewOf(offsets) },
      viewOf(types) };
    if (hasStream)
    {
      mesh.faceLocations = viewOf(locations);
      mesh.faceStream = viewOf(stream);
    }
    else
    {
      mesh.faces = { viewOf(faces) };
      mesh.facesOfCells = { viewOf(facesOfCells), viewOf(firstFaces) };
    }
    return { mesh, viewOf(values) };
  }
};

using MalformedCells = OnEachBackend;

TEST_P(MalformedCells, AreNamed)
{
  using Damage = std::function<void(TwoCells&)>;
  constexpr Index huge = Index{ 1 } << 40;
  const std::vector<std::pair<Damage, const char*>> damages{
    { [](TwoCells& mesh) { mesh.connectivity[2] = 5; },
      "Cell 0 names point 5, and the mesh has 5" },
    { [](TwoCells& mesh) { mesh.connectivity[5] = -1; }, "Cell 1 names point -1" },
    { [](TwoCells& mesh) { mesh.connectivity[0] = huge; }, "Cell 0 names point 1099511627776" },
    { [](TwoCells& mesh) { mesh.types[0] = 12; }, "Cell 0 has 4 points, and its type 12 needs 8" },
    { [](TwoCells& mesh) { mesh.types[1] = 200; }, "Cell 1 has the type 200" },
    { [](TwoCells& mesh) { mesh.offsets[2] = 9; }, "Cell 1 has offsets" },
    { [](TwoCells& mesh) { mesh.offsets[2] = huge; }, "Cell 1 has offsets" },
    { [](TwoCells& mesh) { mesh.offsets[0] = -4; }, "Cell 0 has offsets" },
    { [](TwoCells& mesh) { mesh.stream[0] = mesh.firstFaces[2] = 3; },
      "Cell 1 is an open polyhedron" },
    { [](TwoCells& mesh) { mesh.stream[0] = mesh.firstFaces[2] = 5; },
      "Cell 1 is a polyhedron whose faces" },
    { [](TwoCells& mesh) { mesh.stream[13] = mesh.facesOfCells[3] = huge; },
      "Cell 1 is a polyhedron whose faces" },
    { [](TwoCells& mesh) { mesh.locations[1] = mesh.firstFaces[1] = huge; },
      "Cell 1 is a polyhedron whose faces" },
    { [](TwoCells& mesh) { mesh.stream[2] = mesh.faces[0] = huge; },
      "Cell 1 is a polyhedron with a face" },
    { [](TwoCells& mesh) { mesh.connectivity[7] = 4; }, "Cell 1 is a polyhedron with a face" },
  };
  MeshContour contour;
  for (const int way : { 0, 1, 2, 3 })
  {
    TwoCells whole;
    whole.hasStream = way < 2;
    const Execution chosen = execution(1 + way % 2);
    for (const auto& [damage, message] : damages)
    {
      TwoCells mesh = whole;
      damage(mesh);
      EXPECT_THAT(
        [&] { contour.run(chosen, { mesh.field() }, { { 0.5 } }); }, fails<BadInput>(message));
      EXPECT_THAT(
        [&] { Gradient().run(chosen, {}, { mesh.field() }, {}); }, fails<BadInput>(message));
    }
    EXPECT_EQ(contour.run(chosen, { whole.field() }, { { 0.5 } }).surfaces[0].cellCount(), 2);
  }
}

HALVIX_ON_EACH_BACKEND(MalformedCells);

} // namespace
} // namespace halvix::test
