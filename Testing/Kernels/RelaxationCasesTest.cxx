// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"

#include "halvix/Primitives/HostLists.h"

#include <numeric>

/// Small problems whose answers are known, and input that has none.
namespace halvix::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class RelaxationCases : public RelaxationFixture
{
protected:
  template <class Function>
  static System<float> fieldOf(const Shape& shape, const Function& valueAt)
  {
    return { { shape }, { 1, 1, 1 }, sampled<float>({ shape }, valueAt) };
  }

  static System<float> constant(const Shape& shape, float value)
  {
    return fieldOf(shape, [=](const Place& /*at*/) { return value; });
  }

  template <class Real>
  static void expectRefusal(
    const System<Real>& system, const Parameters& parameters, const char* part)
  {
    for (const int partitions : { 1, 3 })
    {
      EXPECT_THAT([&] { relax(system, parameters, partitions); }, fails<BadInput>(part));
    }
  }

  static Parameters jacobi()
  {
    Parameters parameters;
    parameters.method = Parameters::Method::Jacobi;
    return parameters;
  }

  const std::vector<Parameters> bothMethods{ Parameters{}, jacobi() };
};

TEST_P(RelaxationCases, OneSweepSpreadsAnImpulseToItsFourNeighbours)
{
  System<float> system = constant({ 7, 7, 1 }, 0);
  system.field[24] = 1;
  std::vector<double> expected(49);
  expected[17] = expected[23] = expected[25] = expected[31] = 0.25;
  EXPECT_EQ(valuesOf(relax(system, sweeps(1))), expected);
}

TEST_P(RelaxationCases, AGapAtACornerOfAConstantFieldGetsThatConstant)
{
  for (const Parameters& parameters : bothMethods)
  {
    const RelaxedField field = relax(
      fieldOf({ 8, 8, 1 }, [](const Place& at) { return at[0] < 3 && at[1] < 4 ? NAN : 2000; }),
      parameters);
    EXPECT_THAT(valuesOf(field), Each(2000));
    EXPECT_TRUE(field.convergence.converged);
    EXPECT_THAT(field.warnings, testing::IsEmpty());
  }
}

TEST_P(RelaxationCases, AHoleBetweenOppositeValuesIsZeroAndFilled)
{
  System<float> system = constant({ 3, 3, 1 }, 0);
  system.field = { 9, -2, 9, -2, NAN, 2, 9, 2, 9 };
  for (Parameters parameters : bothMethods)
  {
    parameters.filledMask = true;
    const RelaxedField field = relax(system, parameters);
    EXPECT_EQ(valuesOf(field)[4], 0);
    EXPECT_EQ(field.filled.as<std::uint8_t>()[4], 1);
    EXPECT_TRUE(field.convergence.converged);
  }
}

TEST_P(RelaxationCases, ALinearBorderGivesALinearField)
{
  for (const Shape& shape : { Shape{ 129, 129, 1 }, Shape{ 37, 211, 5 } })
  {
    const System<float> exact = fieldOf(shape, [](const Place& at) { return at[0]; });
    const Index deep = shape[2] > 1 ? 1 : 0;
    const Extent interior{ { shape[0] - 2, shape[1] - 2, shape[2] - 2 * deep }, { 1, 1, deep } };
    const RelaxedField field =
      relax(fieldOf(shape, [&](const Place& at) { return interior.contains(at) ? 0 : at[0]; }));
    EXPECT_TRUE(field.convergence.converged);
    EXPECT_TRUE(agree(valuesOf(field), converted<double>(exact).field, 1e-5));
  }
}

TEST_P(RelaxationCases, AQuadraticIsExactOnUnevenCoordinates)
{
  const Extent extent{ { 41, 8, 6 } };
  const auto along = tabulated(3,
    [&](int axis)
    {
      return tabulated(extent.size[axis],
        [&](Index at) { return (axis == 1 ? -1 : 1) * std::sinh(0.03 * (axis + 1) * at); });
    });
  const auto rightAt = [&](const Place& at)
  { return std::pow(along[0][at[0]], 2) + 2 * std::pow(along[1][at[1]], 2) + along[2][at[2]]; };
  const Extent interior{ { 39, 6, 4 }, { 1, 1, 1 } };
  System<double> system{ extent };
  system.field = sampled<double>(
    extent, [&](const Place& at) { return interior.contains(at) ? 0 : rightAt(at); });
  system.source.assign(extent.samples(), -24);
  system.conductivity.assign(extent.samples(), 4);
  const auto check = [&](const auto& typed, Parameters parameters, int partitions, double error)
  {
    RelaxationProblem problem = typed.problem();
    for (int axis = 0; axis < 3; ++axis)
    {
      problem.coordinates[axis] = ArrayView::of(along[axis].data(), extent.size[axis]);
    }
    parameters.tolerance = 1e-9;
    const auto fields = Relaxation().run(execution(partitions), { problem }, parameters).fields;
    EXPECT_TRUE(agree(valuesOf(fields[0]), sampled<double>(extent, rightAt), error));
  };
  for (const Parameters& parameters : bothMethods)
  {
    check(system, parameters, 3, 1e-7);
    check(converted<float>(system), parameters, 1, 1e-5);
  }
}

TEST_P(RelaxationCases, TwoMaterialsInSeriesShareTheDropByTheirResistance)
{
  for (const Shape& shape : { Shape{ 128, 1, 1 }, Shape{ 128, 5, 3 } })
  {
    System<float> system = fieldOf(shape, [](const Place& at) { return at[0] == 127; });
    system.conductivity =
      sampled<float>({ shape }, [](const Place& at) { return at[0] < 64 ? 1 : 100; });
    system.mask =
      sampled<std::uint8_t>({ shape }, [](const Place& at) { return at[0] % 127 == 0; });
    const std::vector<double> values = valuesOf(relax(system));
    EXPECT_NEAR(values[63], 0.9823, 1e-4);
    EXPECT_NEAR(values[64], 0.9902, 1e-4);
  }
}

TEST_P(RelaxationCases, NothingOutsideTheDomainIsRead)
{
  System<float> system = constant({ 20, 17, 1 }, 5);
  const Extent island{ { 4, 3, 1 }, { 6, 6, 0 } };
  system.domain =
    sampled<std::uint8_t>(system.extent, [&](const Place& at) { return !island.contains(at); });
  system.conductivity =
    sampled<float>(system.extent, [&](const Place& at) { return island.contains(at) ? NAN : 3; });
  for (const Parameters& parameters : { Parameters{}, sweeps(100) })
  {
    EXPECT_THAT(valuesOf(relax(system, parameters)), Each(5));
  }
}

TEST_P(RelaxationCases, StoppingShortGivesAWarningWithTheResidual)
{
  for (Parameters parameters : bothMethods)
  {
    parameters.maximumIterations = 1;
    const RelaxedField field = relax(inclusions<float>(100, 2), parameters);
    EXPECT_FALSE(field.convergence.converged);
    EXPECT_THAT(field.convergence.history, ElementsAre(1, field.convergence.residual));
    EXPECT_THAT(field.warnings,
      ElementsAre(
        HasSubstr(text("residual is ", field.convergence.residual, " after 1 iteration,"))));
  }
}

TEST_P(RelaxationCases, HalvingTheSpacingQuartersTheError)
{
  const auto errorWith = [](Index steps)
  {
    const double h = 1 / static_cast<double>(steps);
    const auto exact = [=](const Place& at)
    {
      return std::sin(M_PI * h * static_cast<double>(at[0])) *
        std::sin(M_PI * h * static_cast<double>(at[1]));
    };
    System<double> system{ cube(steps + 1, 2), { h, h, 1 } };
    system.field.assign(system.samples(), 0);
    system.source =
      sampled<double>(system.extent, [&](const Place& at) { return 2 * M_PI * M_PI * exact(at); });
    return valuesOf(relax(system))[system.samples() / 2] - 1;
  };
  EXPECT_NEAR(errorWith(32) / errorWith(64), 4, 0.02);
}

TEST_P(RelaxationCases, ARegionWithNoFixedSampleKeepsItsMeanAndNeedsABalancedSource)
{
  System<float> system = wave<float>(64, 2);
  system.source = sampled<float>(system.extent,
    [](const Place& at) { return std::cos(2 * M_PI * static_cast<double>(at[0]) / 64); });
  std::transform(system.field.begin(), system.field.end(), system.field.begin(),
    [](float value) { return value + 7; });
  Parameters parameters;
  parameters.periodic = { true, true, false };
  const double eigenvalue = 2 - 2 * std::cos(2 * M_PI / 64);
  std::vector<double> expected;
  for (const float source : system.source)
  {
    expected.push_back(7 + source / eigenvalue);
  }
  EXPECT_TRUE(agree(valuesOf(relax(system, parameters)), expected, 1e-5));

  system.source[5] += 1;
  expectRefusal(system, parameters, "Source sums to 1 over the region of 4096 samples");
}

TEST_P(RelaxationCases, TheUnbalancedRegionThatIsNamedDoesNotDependOnTheSplit)
{
  // Three samples that touch nothing else, and that tiles side by side hold in the reverse order.
  System<float> system = constant({ 12, 4, 1 }, 1);
  system.source.assign(system.samples(), 1);
  system.domain.assign(system.samples(), 0);
  for (const Place& place : { Place{ 10, 1, 0 }, Place{ 6, 2, 0 }, Place{ 1, 3, 0 } })
  {
    system.domain[system.extent.numberOf(place)] = 1;
  }
  Parameters parameters;
  parameters.fixed = Parameters::Fixed::None;
  expectRefusal(system, parameters, "holds sample (10, 1, 0)");
  parameters.periodic = { false, true, false };
  expectRefusal(system, parameters, "holds sample (1, 3, 0)");
}

TEST_P(RelaxationCases, AFieldWithNothingKnownStaysMissing)
{
  for (const Parameters& parameters : bothMethods)
  {
    const RelaxedField field = relax(constant({ 5, 4, 3 }, NAN), parameters);
    EXPECT_THAT(valuesOf(field), Each(testing::IsNan()));
    EXPECT_THAT(field.warnings, ElementsAre(HasSubstr("60 samples stay missing")));
  }
}

TEST_P(RelaxationCases, JacobiStopsAtTheRoundingFloorOfFloatAndSaysSo)
{
  Parameters parameters = jacobi();
  parameters.tolerance = 1e-12;
  parameters.maximumIterations = 1'000'000;
  const RelaxedField field = relax(wave<float>(40, 2), parameters);
  EXPECT_FALSE(field.convergence.converged);
  EXPECT_LT(field.convergence.iterations, 100'000);
  EXPECT_LT(field.convergence.residual, 1e-3);
  EXPECT_THAT(field.warnings, ElementsAre(HasSubstr("rounding floor of float")));
  EXPECT_TRUE(relax(wave<double>(40, 2), parameters).convergence.converged);
}

TEST_P(RelaxationCases, AFrontThatOnlyMovesIsNotTakenForTheFloor)
{
  // Each sample copies its western neighbour, so the residual stays the same until the end.
  System<float> system = fieldOf({ 400, 1, 1 }, [](const Place& at) { return at[0] == 0; });
  system.mask.assign(system.field.begin(), system.field.end());
  for (Index sample = 0; sample < 400; ++sample)
  {
    system.coefficients.insert(system.coefficients.end(), { 0, -1, 1, 0, 0 });
  }
  Parameters parameters;
  parameters.equation = Parameters::Equation::Stencil;
  EXPECT_THAT(valuesOf(relax(system, parameters)), Each(1));
}

TEST_P(RelaxationCases, MultigridKnowsAnAnswerWhenItStartsFromOne)
{
  const RelaxedField field = relax(System<double>{ cube(50, 2), { 1, 3, 1 },
    sampled<double>(
      cube(50, 2), [](const Place& at) { return 0.1 * static_cast<double>(at[0] + at[1]); }) });
  EXPECT_TRUE(field.convergence.converged);
  EXPECT_LE(field.convergence.iterations, 2);

  Parameters impossible;
  impossible.tolerance = 1e-25;
  EXPECT_THAT(
    relax(holes<double>(50, 2), impossible).warnings, ElementsAre(HasSubstr("rounding floor")));

  Parameters exactly;
  exactly.tolerance = 0;
  exactly.maximumIterations = 150;
  const RelaxedField longRun = relax(holes<double>(50, 2), exactly);
  EXPECT_EQ(longRun.convergence.iterations, 150);
  EXPECT_TRUE(agree(valuesOf(longRun), PlainRelaxation(holes<double>(50, 2), {}).solved(), 1e-12));
}

TEST_P(RelaxationCases, NumbersThatTheSolutionDoesNotDependOnDoNotSpoilIt)
{
  const System<double> system = wave<double>(33, 2);
  const std::vector<double> expected = PlainRelaxation(system, {}).solved();
  for (const double wild : { 1e15, 9.96921e36, -1e300 })
  {
    System<double> spoilt = system;
    spoilt.field[500] = wild;
    spoilt.source.assign(system.samples(), 0);
    spoilt.source[0] = wild;
    const RelaxedField field = relax(spoilt);
    EXPECT_TRUE(field.convergence.converged);
    EXPECT_TRUE(agree(valuesOf(field), expected, 1e-4)) << wild;
  }

  // The island beyond the gap has a mean, and a source that does not balance, of its own size.
  System<double> line{ { { 6, 1, 1 } }, { 1, 1, 1 }, { 1, 1e37, 1, 0, 2, 5 } };
  line.mask = { 1, 0, 1, 0, 0, 0 };
  line.domain = { 1, 1, 1, 0, 1, 1 };
  EXPECT_THAT(valuesOf(relax(line)), ElementsAre(1, 1, 1, 0, 3.5, 3.5));
  line.source = { 0, 1e37, 0, 0, 1, 1 };
  expectRefusal(line, {}, "Source sums to 2 over the region of 2 samples");
}

TEST_P(RelaxationCases, AnOffsetBeyondDoublesDigitsIsNotCalledConverged)
{
  for (const auto& [offset, canConverge] : { std::pair(1e9, true), std::pair(1e13, false) })
  {
    System<double> system = holes<double>(60, 2);
    std::vector<double> expected = PlainRelaxation(system, {}).solved();
    for (double& value : system.field)
    {
      value += offset;
    }
    const RelaxedField field = relax(system);
    std::vector<double> values = valuesOf(field);
    for (double& value : values)
    {
      value -= offset;
    }
    EXPECT_EQ(field.convergence.converged, canConverge);
    EXPECT_TRUE(agree(values, expected, canConverge ? 1e-4 : 1e-2));
  }
}

TEST_P(RelaxationCases, UndampedSweepsOfARegionWithNoFixedSampleAreToldToBeDamped)
{
  System<double> system{ { { 2, 1, 1 } }, { 1, 1, 1 }, { 1, 3 } };
  Parameters parameters = jacobi();
  parameters.fixed = Parameters::Fixed::None;
  EXPECT_THAT(relax(system, parameters).warnings, ElementsAre(HasSubstr("Set Weight below 1")));
  parameters.weight = 0.5;
  EXPECT_THAT(valuesOf(relax(system, parameters)), Each(2));
}

TEST_P(RelaxationCases, ComponentsAreSolvedAloneButAgreeOnWhatIsFixed)
{
  const System<float> holed = holes<float>(40, 2);
  const System<float> whole = wave<float>(40, 2);
  RelaxationProblem problem = whole.problem();
  problem.field.push_back(holed.problem().field[0]);
  Parameters parameters;
  parameters.filledMask = true;
  const RelaxedField both = Relaxation().run(execution(), { problem }, parameters).fields[0];
  const RelaxedField alone = relax(holed, parameters);
  for (Index sample = 0; sample < whole.samples(); ++sample)
  {
    ASSERT_EQ(both.values.as<float>()[2 * sample], whole.field[sample]);
    ASSERT_EQ(both.values.as<float>()[2 * sample + 1], alone.values.as<float>()[sample]);
  }
  EXPECT_TRUE(sameBits(both.filled, alone.filled));
  EXPECT_EQ(both.convergence.history, alone.convergence.history);
}

TEST_P(RelaxationCases, BadValuesAreNamedWithTheirSample)
{
  System<float> good = wave<float>(9, 2);
  good.extent = { { 9, 1, 9 }, { 100, 5, -4 } };
  const auto with = [&](std::vector<float> System<float>::*array, float value)
  {
    System<float> bad = good;
    (bad.*array).resize(81, 1);
    (bad.*array)[21] = (bad.*array)[60] = value;
    return bad;
  };
  for (const Parameters& parameters : bothMethods)
  {
    expectRefusal(
      with(&System<float>::conductivity, -2), parameters, "is -2 at sample (103, 5, -2)");
    expectRefusal(with(&System<float>::conductivity, NAN), parameters, "Conductivity is nan at");
    expectRefusal(
      with(&System<float>::conductivity, 1e33F), parameters, "varies by a factor of 1e+33");
    expectRefusal(
      with(&System<float>::field, INFINITY), parameters, "infinite at sample (103, 5, -2)");
    expectRefusal(with(&System<float>::source, NAN), parameters, "type, at sample (103, 5, -2)");
  }

  Parameters stencil;
  stencil.equation = Parameters::Equation::Stencil;
  System<float> system = diagonals<float>(good.extent, 2);
  system.coefficients[5 * 21 + 2] = 0;
  expectRefusal(system, stencil, "centre of Coefficients is zero at sample (103, 5, -2)");
  system.coefficients[5 * 21 + 2] = 9;
  system.coefficients[5 * 21 + 3] = NAN;
  expectRefusal(system, stencil, "not finite at sample (103, 5, -2)");
  system.coefficients[5 * 21 + 3] = system.coefficients[5 * 22 + 1] = -1000;
  expectRefusal(system, stencil, "The sweeps diverge: after 64 of them, the change at sample (");
  Parameters overdriven = jacobi();
  overdriven.weight = 1.5;
  expectRefusal(good, overdriven, "Weight is 1.5");
  overdriven.weight = 1.003;
  overdriven.fixed = Parameters::Fixed::None;
  good.field[40] += 5;
  expectRefusal(good, overdriven, "The sweeps diverge: after 1000 of them");
  expectRefusal(constant({ 5, 5, 1 }, 3e38F), jacobi(), "too large to add up");
  good.source.assign(81, 3e38F);
  expectRefusal(good, {}, "The solution is too large");
}

TEST_P(RelaxationCases, BadSettingsAreNamed)
{
  const System<float> system = wave<float>(4, 3);
  const auto with = [](auto Parameters::*setting, auto value)
  {
    Parameters parameters = jacobi();
    parameters.*setting = value;
    return parameters;
  };
  expectRefusal(system, with(&Parameters::weight, 0), "Weight is 0");
  expectRefusal(system, with(&Parameters::tolerance, NAN), "Tolerance is nan");
  expectRefusal(system, with(&Parameters::maximumIterations, -1), "MaximumIterations is -1");
  expectRefusal(system, with(&Parameters::fixed, Parameters::Fixed::Mask), "Mask is not set");
  expectRefusal(system, with(&Parameters::fixed, Parameters::Fixed{ 9 }), "Fixed is 9");

  Parameters stencil = with(&Parameters::equation, Parameters::Equation::Stencil);
  expectRefusal(system, stencil, "Coefficients is not set");
  expectRefusal(diagonals<float>(system.extent, 2), stencil, "5 components, and the image is 3D");
  stencil.method = Parameters::Method::Multigrid;
  expectRefusal(diagonals<float>(system.extent, 3), stencil, "Method is Multigrid");

  System<float> wrong = system;
  wrong.spacing[1] = 0;
  expectRefusal(wrong, {}, "spacing is 1, 0, 1");
  wrong.source.resize(3 * 64);
  expectRefusal(wrong, {}, "Source has 3 components, and Field has 1");
}

TEST_P(RelaxationCases, SamplesOfManyComponentsAreEachSolved)
{
  // Beyond 256 doubles, and again beyond 1024, few samples fit one of a GPU's upload buffers.
  for (const auto& [side, components] : { std::pair<Index, Index>(64, 257), { 20, 1100 } })
  {
    System<double> system{ { { side, side, 1 } } };
    for (Index value = 0; value < side * side * components; ++value)
    {
      system.field.push_back(noiseOf(value));
    }
    const std::vector<double> found = valuesOf(relax(system, sweeps(1)));
    const Index row = side * components;
    for (Index value = row + components; value < (side - 1) * row; value += row + 1)
    {
      const std::vector<double>& old = system.field;
      ASSERT_NEAR(found[value],
        (old[value - components] + old[value + components] + old[value - row] + old[value + row]) /
          4,
        1e-14);
    }
  }
}

TEST_P(RelaxationCases, ARepeatedPlaneIsLeftOutAndGetsTheFirstOnesResult)
{
  const auto waves = [](const Shape& shape)
  {
    System<float> system = constant(shape, 0);
    system.source = sampled<float>({ shape },
      [](const Place& at)
      { return std::sin(M_PI * at[0] / 4 + 1) * std::cos(M_PI * at[2] / 3 + 2); });
    return system;
  };
  Parameters parameters = sweeps(9);
  parameters.periodic = { true, false, true };
  const RelaxedField once = relax(waves({ 8, 1, 6 }), parameters);
  EXPECT_THAT(once.warnings, ElementsAre());
  EXPECT_THAT(relax(waves({ 9, 1, 7 }), parameters).warnings,
    ElementsAre(
      HasSubstr("RepeatedLastPlane to 1 for X"), HasSubstr("RepeatedLastPlane to 1 for Z")));

  parameters.repeatedLastPlane = { true, false, true };
  for (const int partitions : { 1, 3 })
  {
    const RelaxedField repeated = relax(waves({ 9, 1, 7 }), parameters, partitions);
    EXPECT_THAT(repeated.warnings, ElementsAre());
    for (Index sample = 0; sample < 63; ++sample)
    {
      ASSERT_EQ(valuesOf(repeated)[sample], valuesOf(once)[sample / 9 % 6 * 8 + sample % 9 % 8]);
    }
  }
  EXPECT_THAT([&] { relax(waves({ 2, 1, 7 }), parameters); }, fails<BadInput>("at least 3"));
}

TEST_P(RelaxationCases, AnEnclosedConductorIsSolvedOrRefused)
{
  const auto withWalls = [](double conductivity)
  {
    const Extent cube{ { 9, 9, 9 } };
    System<double> system{ cube };
    system.field = sampled<double>(cube,
      [&](const Place& at)
      { return at[0] % 8 == 0 ? static_cast<double>(at[0]) / 8 : noiseOf(cube.numberOf(at)); });
    system.mask = sampled<std::uint8_t>(cube, [](const Place& at) { return at[0] % 8 == 0; });
    system.conductivity = sampled<double>(cube,
      [&](const Place& at)
      { return std::max(std::abs(at[0] - 4), std::abs(at[1] - 4)) == 2 ? conductivity : 1; });
    return system;
  };
  EXPECT_THAT([&] { relax(withWalls(1e-28)); }, fails<BadInput>("at least 1e-15 of the largest"));
  const RelaxedField advised = relax(withWalls(1e-15));
  EXPECT_TRUE(advised.convergence.converged);
  EXPECT_NEAR(valuesOf(advised)[364], 0.5, 1e-4);
}

HALVIX_ON_EACH_BACKEND(RelaxationCases);

} // namespace
} // namespace halvix::test
