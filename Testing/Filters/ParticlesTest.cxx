// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Messages.h"
#include "Support/Backends.h"
#include "Support/PlainParticles.h"
#include "Support/SwarmDatasets.h"
#include "World.h"

#include "vtkHalvixGhostExchange.h"
#include "vtkHalvixParticleGhosts.h"
#include "vtkHalvixParticlesToGrid.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkImageShiftScale.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkRTAnalyticSource.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkVariantArray.h>

#include <numeric>

/// Run under mpiexec with any number of ranks, and alone.
namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using Ghosts = vtkHalvixParticleGhosts;

std::vector<vtkPolyData*> blocksOf(vtkAlgorithm& filter)
{
  filter.Update();
  return vtkCompositeDataSet::GetDataSets<vtkPolyData>(filter.GetOutputDataObject(0));
}

double valueOf(vtkDataSet* block, const char* name, Index point, int component = 0)
{
  return block->GetPointData()->GetArray(name)->GetComponent(point, component);
}

Index ownedIn(vtkDataSet* block)
{
  return static_cast<Index>(block->GetFieldData()->GetArray("ParticleCounts")->GetTuple1(0));
}

/// The owned points or the ghosts, by their flags, which the cells must have too.
std::vector<Copy> copiesOf(vtkPolyData* block, bool ghosts)
{
  std::vector<Copy> copies;
  EXPECT_EQ(block->GetNumberOfVerts(), block->GetNumberOfPoints());
  for (Index point = 0; point < block->GetNumberOfPoints(); ++point)
  {
    const auto at = [&](const char* name, int component = 0)
    { return static_cast<int>(valueOf(block, name, point, component)); };
    if (at("vtkGhostType") == ghosts && block->GetCellGhostArray()->GetValue(point) == ghosts)
    {
      copies.push_back({ at("Id"), {}, at("OwnerBlock"), at("OwnerIndex"),
        { at("PeriodicImage", 0), at("PeriodicImage", 1), at("PeriodicImage", 2) } });
      block->GetPoint(block->GetCell(point)->GetPointId(0), copies.back().position.data());
    }
  }
  return copies;
}

class ParticleFilters
  : public OnEachBackend
  , protected World
{
protected:
  ParticleFilters()
  {
    for (vtkHalvixFilter* filter : std::array<vtkHalvixFilter*, 3>{ ghosts, exchange, grid })
    {
      filter->SetBackend(onGpu() ? Ghosts::CUDA : Ghosts::CPU);
      filter->SetPartitions(1 + rank % 2);
      errors.push_back(std::make_unique<Messages>(*filter, vtkCommand::ErrorEvent));
    }
    exchange->SetInputConnection(ghosts->GetOutputPort());
  }

  void TearDown() override
  {
    for (const auto& messages : errors)
    {
      EXPECT_THAT(messages->take(), testing::IsEmpty());
    }
    EXPECT_THAT(warnings.take(), testing::IsEmpty());
  }

  template <class Real>
  vtkSmartPointer<vtkPolyData> shareOf(Swarm<Real>& swarm) const
  {
    return polyDataOf(swarm, swarm.size() * rank / ranks, swarm.size() * (rank + 1) / ranks);
  }

  void givePeriodic(const std::vector<Position>& positions, double width)
  {
    given = swarmOf<float>(Index(positions.size()), 3, 1,
      [&](std::mt19937_64& /*random*/, Index particle, int axis)
      { return positions[particle][axis]; });
    ghosts->SetInputDataObject(shareOf(given));
    ghosts->UseBoxOn();
    ghosts->SetPeriodic(1, 1, 1);
    ghosts->SetGhostWidth(width);
  }

  /// Those of all ranks, in order.
  [[nodiscard]] std::vector<double> gathered(const std::vector<double>& own) const
  {
    std::vector<double> all;
    for (int from = 0; from < ranks; ++from)
    {
      std::vector<double> part = own;
      auto size = static_cast<Index>(part.size());
      if (controller)
      {
        controller->Broadcast(&size, 1, from);
        part.resize(size);
        controller->Broadcast(part.data(), size, from);
      }
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }

  std::vector<double> ownedXs()
  {
    std::vector<double> xs;
    for (const Copy& copy : copiesOf(blocksOf(*ghosts)[0], false))
    {
      xs.push_back(copy.position[0]);
    }
    xs = gathered(xs);
    std::sort(xs.begin(), xs.end());
    return xs;
  }

  void expectError(int filter, const std::string& part)
  {
    vtkAlgorithm& failing = *std::array<vtkAlgorithm*, 3>{ ghosts, exchange, grid }[filter];
    failing.Update();
    EXPECT_THAT(errors[filter]->take(), ElementsAre(HasSubstr(part)));
    EXPECT_EQ(failing.GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::POINT), 0);
  }

  void expectWarning(const std::string& part)
  {
    EXPECT_THAT(
      warnings.take(), testing::ElementsAreArray(std::vector(rank == 0 ? 1 : 0, HasSubstr(part))));
  }

  Swarm<float> given;
  vtkNew<Ghosts> ghosts;
  vtkNew<vtkHalvixGhostExchange> exchange;
  vtkNew<vtkHalvixParticlesToGrid> grid;
  std::vector<std::unique_ptr<Messages>> errors;
  Messages warnings{ *ghosts, vtkCommand::WarningEvent };
};

TEST_P(ParticleFilters, BlocksMatchBruteForceAlsoOnTheirOwnOutput)
{
  Swarm<double> swarm = uniformSwarm<double>(900, 2, { { -1, -0.1, 0 }, { 2, 1.1, 1 } });
  const vtkNew<Ghosts> again;
  ghosts->SetInputDataObject(shareOf(swarm));
  again->SetInputConnection(ghosts->GetOutputPort());
  again->SetBackend(ghosts->GetBackend());
  for (int variant = 0; variant < 8; ++variant)
  {
    Ghosts& filter = variant & 1 ? *again : *ghosts;
    const int count = variant & 2 ? 3 : 1;
    filter.UseBoxOn();
    filter.SetPeriodic(1, 0, 1);
    filter.SetGhostWidth(0.15);
    filter.SetBlocksPerProcess(count);
    filter.SetDecomposition(variant / 4);
    const std::vector<vtkPolyData*> blocks = blocksOf(filter);
    EXPECT_EQ(filter.GetOutput() != nullptr, count == 1);
    std::vector<double> bounds;
    for (vtkPolyData* block : blocks)
    {
      const auto* const own =
        static_cast<double*>(block->GetFieldData()->GetArray("OwnedBounds")->GetVoidPointer(0));
      bounds.insert(bounds.end(), own, own + 6);
    }
    bounds = gathered(bounds);
    std::vector<Box> boxes;
    for (auto at = bounds.begin(); at != bounds.end(); at += 6)
    {
      boxes.push_back({ { at[0], at[2], at[4] }, { at[1], at[3], at[5] } });
    }
    const std::vector<PlainBlock> plain =
      plainBlocks(swarm, { unitCube, { true, false, true } }, boxes, 0.15);
    for (int local = 0; local < count; ++local)
    {
      expectSame(copiesOf(blocks[local], false), plain[rank * count + local].owned);
      expectSame(copiesOf(blocks[local], true), plain[rank * count + local].ghosts);
      EXPECT_STREQ(blocks[local]->GetPointData()->GetVectors()->GetName(), "Velocity");
    }
  }
}

TEST_P(ParticleFilters, PositionsWrapIntoTheHalfOpenBox)
{
  const float belowOne = std::nextafter(1.0F, 0.0F);
  givePeriodic(
    { { -1e-9, 0, 0 }, { 1, 0, 0 }, { belowOne, 0, 0 }, { 3.25, 0, 0 }, { -2.25, 0, 0 } }, 0);
  EXPECT_THAT(ownedXs(), ElementsAre(0, 0, 0.25, 0.75, belowOne));
  givePeriodic({ { 1, 1, 1 } }, 0);
  EXPECT_THAT(ownedXs(), ElementsAre(0));
  ghosts->SetPeriodic(0, 0, 0);
  ghosts->SetOutsideParticlesToError();
  EXPECT_THAT(ownedXs(), ElementsAre(1));
}

TEST_P(ParticleFilters, ACornerHasSevenGhostsAndAWideHaloMany)
{
  // On several ranks, the blocks beside the particle's own get copies too.
  for (vtkHalvixFilter* filter : std::array<vtkHalvixFilter*, 2>{ ghosts, exchange })
  {
    filter->SetController(nullptr);
  }
  for (const auto& [at, width, count] : { std::tuple(0.05, 0.1, 7), { 0.5, 1.6, 124 } })
  {
    givePeriodic({ { at, at, at } }, width);
    given.masses = { 1 };
    given.ids = { 5 };
    const vtkSmartPointer<vtkPolyData> input = polyDataOf(given);
    input->GetPointData()->SetActiveGlobalIds("Id");
    ghosts->SetInputDataObject(input);
    exchange->SetOperationToSum();
    vtkPolyData* const block = blocksOf(*exchange)[0];
    EXPECT_EQ(copiesOf(block, true).size(), count);
    EXPECT_EQ(valueOf(block, "Id", 0), 5);
    EXPECT_THAT(std::vector(block->GetScalarRange(), block->GetScalarRange() + 2),
      ElementsAre(count + 1, count + 1));
  }
}

TEST_P(ParticleFilters, RanksWithFewOrNoParticlesHaveTheSameArrays)
{
  for (const auto& [count, side] : { std::pair(0, 1.0), { 1, 1.0 }, { 200, 1.0 }, { 200, 0.0 } })
  {
    Swarm<float> swarm = uniformSwarm<float>(count, 3, { {}, { side, side, side } });
    const auto input = isLast ? polyDataOf(swarm) : vtkSmartPointer<vtkPolyData>::New();
    ghosts->SetInputDataObject(input);
    ghosts->SetGhostWidth(0.1);
    exchange->RemoveGhostsOn();
    vtkPolyData* const block = blocksOf(*exchange)[0];
    EXPECT_EQ(block->GetPointData()->GetNumberOfArrays(), 7);
    const std::vector<double> counts =
      gathered({ static_cast<double>(block->GetNumberOfPoints()) });
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), count);
    grid->SetInputDataObject(input);
    grid->SetDimensions(12, 12, 12);
    grid->UpdatePiece(rank, ranks, 1);
    EXPECT_NE(grid->GetOutput()->GetPointData()->GetArray("Velocity"), nullptr);
  }
}

/// Arrays whose values tell the id, on the points and on vertices that are in reverse order.
void addOddArrays(vtkPolyData& data)
{
  const Index count = data.GetNumberOfPoints();
  const auto idOf = [&](Index point) { return static_cast<int>(valueOf(&data, "Id", point)); };
  const vtkNew<vtkStringArray> names;
  const vtkNew<vtkVariantArray> variants;
  const vtkNew<vtkSOADataArrayTemplate<short>> apart;
  const vtkNew<vtkCellArray> vertices;
  names->SetName("Name");
  variants->SetName("Variant");
  apart->SetNumberOfComponents(2);
  apart->SetNumberOfTuples(count);
  for (Index point = 0; point < count; ++point)
  {
    names->InsertNextValue(text("p", idOf(point)));
    variants->InsertNextValue(
      point % 2 == 0 ? vtkVariant(idOf(point)) : vtkVariant(1.0 * idOf(point)));
    apart->SetTuple2(point, 0, -idOf(point));
    vertices->InsertNextCell({ count - 1 - point });
  }
  data.SetVerts(vertices);
  data.GetPointData()->SetPedigreeIds(names);
  data.GetPointData()->AddArray(variants);
  data.GetPointData()->AddArray(apart);
  data.GetPointData()->AddArray(
    arrayOf("Odd", VTK_BIT, count, 1, [&](Index point, int) { return idOf(point) % 2; }));
  data.GetCellData()->SetScalars(
    arrayOf("OfCell", VTK_INT, count, 1, [&](Index cell, int) { return idOf(count - 1 - cell); }));
}

TEST_P(ParticleFilters, ArraysOfEveryKindTravelOrAreZeroOnGhostsUntilARefresh)
{
  Swarm<float> swarm = uniformSwarm<float>(120, 4);
  const vtkSmartPointer<vtkPolyData> input = shareOf(swarm);
  addOddArrays(*input);
  ghosts->SetInputDataObject(input);
  ghosts->SetBlocksPerProcess(2);
  ghosts->SetGhostWidth(0.2);
  ghosts->AllArraysOff();
  ghosts->AddGhostArray("Id");
  ghosts->AddGhostArray("OfCell");
  for (const int variant : { 0, 1, 2 })
  {
    ghosts->SetAllArrays(variant == 0);
    for (vtkPolyData* block : variant < 2 ? blocksOf(*ghosts) : blocksOf(*exchange))
    {
      vtkPointData& data = *block->GetPointData();
      EXPECT_GT(block->GetNumberOfPoints(), ownedIn(block));
      for (Index point = 0; point < block->GetNumberOfPoints() && !HasFailure(); ++point)
      {
        const auto id = static_cast<int>(valueOf(block, "Id", point));
        const bool isZero = variant == 1 && point >= ownedIn(block);
        EXPECT_EQ(block->GetCellData()->GetScalars()->GetTuple1(point), id);
        EXPECT_EQ(
          data.GetPedigreeIds()->GetVariantValue(point).ToString(), isZero ? "" : text("p", id));
        EXPECT_EQ(
          data.GetAbstractArray("Variant")->GetVariantValue(point).ToInt(), isZero ? 0 : id);
        EXPECT_EQ(valueOf(block, "Odd", point), isZero ? 0 : id % 2);
        for (int index = 0; index < data.GetNumberOfArrays(); ++index)
        {
          EXPECT_TRUE(data.GetArrayName(index) ||
            data.GetArray(index)->GetComponent(point, 1) == (isZero ? 0 : -id));
        }
      }
      EXPECT_EQ(data.GetNumberOfArrays(), 11);
    }
  }
}

TEST_P(ParticleFilters, UnlikeBlocksFormOneSet)
{
  Swarm<float> swarm = uniformSwarm<float>(10, 5);
  swarm.positions[0] = NAN;
  const vtkSmartPointer<vtkImageData> image = noiseImage({ 2, 3, 1 }, 1);
  image->GetPointData()->AddArray(
    arrayOf("Id", VTK_SHORT, 6, 1, [](Index point, int) { return 10 + point; }));
  const vtkNew<vtkMultiBlockDataSet> input;
  input->SetBlock(0, polyDataOf(swarm, 1, rank == 0 ? 10 : 1));
  input->SetBlock(2, isLast ? image : nullptr);
  ghosts->SetInputDataObject(input);
  vtkPolyData* const block = blocksOf(*ghosts)[0];
  expectWarning("point array \"Mass\"");
  EXPECT_EQ(ownedXs().size(), 15);
  EXPECT_EQ(block->GetPoints()->GetDataType(), VTK_DOUBLE);
  EXPECT_EQ(block->GetPointData()->GetArray("Id")->GetDataType(), VTK_LONG_LONG);

  image->GetPointData()->AddArray(
    arrayOf("Velocity", VTK_FLOAT, 6, 2, [](Index, int) { return 0; }));
  input->Modified();
  expectError(0, "3 components in one dataset and 2 in another");
  ghosts->SetInputDataObject(shareOf(swarm));
  EXPECT_EQ(ownedXs().size(), 9);
  expectWarning("1 particle was left out");
}

TEST_P(ParticleFilters, AnErrorOnOneRankEndsAllAndTheNextUpdateWorks)
{
  Swarm<float> swarm = uniformSwarm<float>(40, 6);
  const vtkSmartPointer<vtkPolyData> input = shareOf(swarm);
  const vtkNew<vtkTable> table;
  table->AddColumn(arrayOf("x", VTK_INT, isLast ? 1 : 0, 1, [](Index, int) { return 0; }));
  ghosts->SetInputDataObject(table);
  expectError(0, "Table To Points");
  ghosts->SetInputDataObject(input);
  ghosts->SetGhostWidth(isLast ? -1 : 1);
  expectError(0, "GhostWidth is -1");
  ghosts->SetGhostWidth(0.5);
  ghosts->AllArraysOff();
  ghosts->AddGhostArray("Missing");
  expectError(0, "GhostArrays names \"Missing\"");
  ghosts->ClearGhostArrays();
  EXPECT_EQ(ownedXs().size(), 40);

  grid->SetInputDataObject(input);
  grid->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "Velocity");
  expectError(2, "Mass is the point array \"Velocity\"");
  exchange->SetInputDataObject(input);
  expectError(1, "no point array \"OwnerBlock\"");
}

TEST_P(ParticleFilters, TheExchangeNoticesRemovedAndReorderedPoints)
{
  givePeriodic(std::vector<Position>(8, { 0.01, 0.5, 0.5 }), 0.6);
  for (const int change : { 0, 1 })
  {
    const vtkNew<vtkPolyData> changed;
    changed->DeepCopy(blocksOf(*ghosts)[0]);
    vtkDataArray& indices = *changed->GetPointData()->GetArray("OwnerIndex");
    if (change == 0 && isLast)
    {
      changed->GetPoints()->SetNumberOfPoints(changed->GetNumberOfPoints() - 1);
    }
    else if (ownedIn(changed) > 0)
    {
      indices.SetTuple1(0, change);
      indices.SetTuple1(1, 1 - change);
    }
    exchange->SetInputDataObject(changed);
    expectError(1, "removed or reordered");
  }
}

TEST_P(ParticleFilters, ThePiecesOfAGridHaveTheBruteForceSums)
{
  Swarm<float> swarm = uniformSwarm<float>(150, 7);
  const vtkSmartPointer<vtkPolyData> input = shareOf(swarm);
  input->GetPointData()->GetArray("Mass")->SetName("Density");
  grid->SetInputDataObject(input);
  grid->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "Density");
  grid->SetDimensions(9, 8, 7);
  grid->SetRadius(0.25);
  for (const int periodic : { 0, 1 })
  {
    grid->SetUseBox(periodic);
    grid->SetPeriodic(periodic, 0, 0);
    grid->UpdatePiece(rank, ranks, periodic);
    vtkImageData* const image = grid->GetOutput();
    EXPECT_EQ(image->GetNumberOfPoints() < 504, ranks > 1);
    EXPECT_EQ(image->HasAnyGhostCells(), ranks > 1 && periodic);
    EXPECT_EQ(image->GetPointData()->GetArray("Id"), nullptr);
    for (Index sample = 0; sample < image->GetNumberOfPoints() && !HasFailure(); ++sample)
    {
      Position place{};
      image->GetPoint(sample, place.data());
      const PlainSample plain = plainSample(swarm, { unitCube, { periodic == 1, false, false } },
        0.25, { true, true, true }, true, place);
      EXPECT_NEAR(image->GetPointData()->GetScalars()->GetTuple1(sample), plain.density, 1e-3);
      EXPECT_NEAR(valueOf(image, "Velocity", sample, 2) * plain.density, plain.momentum[2], 1e-3);
      EXPECT_EQ(valueOf(image, "vtkValidPointMask", sample),
        valueOf(image, "ParticleDensity", sample) > 0.4);
    }
  }
}

TEST_P(ParticleFilters, AnImagingFilterGetsWhatWasAnnounced)
{
  Swarm<double> sheet = uniformSwarm<double>(50, 8, { { 0, 0, 2 }, { 1, 1, 2 } });
  grid->SetInputDataObject(polyDataOf(sheet));
  grid->SetController(nullptr);
  const vtkNew<vtkImageShiftScale> imaging;
  imaging->SetInputConnection(grid->GetOutputPort());
  imaging->Update();
  EXPECT_EQ(imaging->GetOutput()->GetNumberOfPoints(), 100 * 100);
  grid->UseBoxOn();
  grid->SetBox(-1, 2, 0, 1, 2, 2);
  imaging->Update();
  vtkImageData& image = *imaging->GetOutput();
  EXPECT_THAT(std::vector(image.GetBounds(), image.GetBounds() + 6),
    testing::Pointwise(testing::DoubleEq(), { -1, 2, 0, 1, 2, 2 }));
  EXPECT_EQ(image.GetScalarRange()[1], grid->GetOutput()->GetScalarRange()[1]);
}

TEST_P(ParticleFilters, ThePointsBetweenPiecesOfAnImageCountOnce)
{
  const vtkNew<vtkRTAnalyticSource> wavelet;
  ghosts->SetInputConnection(wavelet->GetOutputPort());
  const std::vector<double> counts =
    gathered({ static_cast<double>(ownedIn(blocksOf(*ghosts)[0])) });
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), 21 * 21 * 21);
}

TEST_P(ParticleFilters, MoreThanTwoGibibytesCrossBetweenRanks)
{
  if (!isSet("HALVIX_TEST_LARGE") || ranks != 2)
  {
    GTEST_SKIP() << "Set HALVIX_TEST_LARGE=1 on 2 ranks: it needs 12 GiB.";
  }
  constexpr int components = 300;
  constexpr Index count = 1'000'000;
  Swarm<float> swarm =
    uniformSwarm<float>(rank == 0 ? count : 0, 8, { { 0.6, 0, 0 }, { 1, 1, 1 } });
  const vtkSmartPointer<vtkPolyData> input = polyDataOf(swarm);
  input->GetPointData()->AddArray(arrayOf("Wide", VTK_DOUBLE, swarm.size(), components,
    [](Index point, int component) { return point * components + component; }));
  ghosts->SetInputDataObject(input);
  ghosts->UseBoxOn();
  ghosts->SetDecompositionToUniform();
  vtkPolyData* const block = blocksOf(*ghosts)[0];
  ASSERT_EQ(block->GetNumberOfPoints(), rank * count);
  const auto* const values =
    static_cast<double*>(block->GetPointData()->GetArray("Wide")->GetVoidPointer(0));
  for (Index value = 0; value < rank * count * components; value += 7)
  {
    ASSERT_EQ(values[value], value);
  }
}

HALVIX_ON_EACH_BACKEND(ParticleFilters);

} // namespace
} // namespace halvix::test
