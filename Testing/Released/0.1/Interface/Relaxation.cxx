#include "Expect.h"
#include "Parts.h"

#include <halvix/Relaxation/Relaxation.h>

#include <cmath>

namespace released
{
namespace
{

using namespace halvix;

void useRelaxationProblem()
{
  using Views = std::vector<ArrayView>;
  const RelaxationProblem none;
  EXPECT(beginsWith(none, field<Extent>(none.extent), field<std::optional<Extent>>(none.owned),
    field<std::array<double, 3>>(none.spacing), field<Views>(none.field), field<Views>(none.source),
    field<ArrayView>(none.conductivity), field<Views>(none.coefficients),
    field<ArrayView>(none.mask), field<ArrayView>(none.domain), field<Flags>(none.hidden)));
  EXPECT(!none.owned && none.spacing == std::array<double, 3>{ 1, 1, 1 });
}

void useRelaxationParameters()
{
  using Equation = RelaxationParameters::Equation;
  using Fixed = RelaxationParameters::Fixed;
  using Method = RelaxationParameters::Method;
  using Cut = RelaxationParameters::Decomposition;
  static_assert(countUp(Equation::Diffusion, Equation::Stencil));
  static_assert(countUp(Fixed::Automatic, Fixed::Known, Fixed::Border, Fixed::Mask, Fixed::None));
  static_assert(countUp(Method::Automatic, Method::Jacobi, Method::Multigrid));
  static_assert(countUp(Cut::Automatic, Cut::Slabs, Cut::Blocks));

  const RelaxationParameters usual;
  EXPECT(beginsWith(usual, field<Equation>(usual.equation), field<Fixed>(usual.fixed),
    field<std::optional<double>>(usual.missingValue), field<bool>(usual.keepOpenGaps),
    field<bool>(usual.filledMask), field<std::array<bool, 3>>(usual.periodic),
    field<Method>(usual.method), field<double>(usual.weight), field<Index>(usual.maximumIterations),
    field<double>(usual.tolerance), field<Cut>(usual.decomposition)));
  EXPECT(usual.equation == Equation::Diffusion && usual.fixed == Fixed::Automatic);
  EXPECT(!usual.missingValue && !usual.keepOpenGaps && !usual.filledMask);
  EXPECT(usual.periodic == std::array<bool, 3>{} && usual.method == Method::Automatic);
  EXPECT(usual.weight == 1 && usual.maximumIterations == 1000 && usual.tolerance == 1e-6);
  EXPECT(usual.decomposition == Cut::Automatic);
}

void useRelaxationResult()
{
  const Convergence start;
  EXPECT(beginsWith(start, field<Index>(start.iterations), field<double>(start.residual),
    field<bool>(start.converged), field<std::vector<double>>(start.history)));
  EXPECT(start.iterations == 0 && start.residual == 0 && start.converged);

  const RelaxedField none;
  EXPECT(beginsWith(none, field<HostArray>(none.values), field<HostArray>(none.filled),
    field<Convergence>(none.convergence), field<std::vector<std::string>>(none.warnings)));

  const RelaxationResult result;
  EXPECT(beginsWith(
    result, field<std::vector<RelaxedField>>(result.fields), field<Report>(result.report)));
}

void runRelaxation()
{
  static_assert(std::is_convertible_v<Relaxation*, Algorithm*>);
  hasMethod<Relaxation,
    RelaxationResult(const Execution&, const std::vector<RelaxationProblem>&,
      const RelaxationParameters&)>(&Relaxation::run);

  const double holed[] = { 0, 1, 2, 3, std::nan(""), 5, 6, 7, 8 };
  const RelaxationProblem problem{ { { 3, 3, 1 } }, {}, { 1, 1, 1 }, { ArrayView::of(holed, 9) } };
  const RelaxedField filled = Relaxation().run({ Backend::Cpu }, { problem }, {}).fields.at(0);
  EXPECT(filled.convergence.converged && filled.values.type == ScalarType::Float64);
  EXPECT(std::abs(filled.values.as<double>()[4] - 4) < 1e-5);
}

} // namespace

void useRelaxation()
{
  useRelaxationProblem();
  useRelaxationParameters();
  useRelaxationResult();
  runRelaxation();
}

} // namespace released
