#include "halvix/Relaxation/Multigrid/Hierarchy.h"

#include "halvix/Relaxation/Multigrid/Inverse.h"

namespace halvix::relaxation
{
namespace
{

// Inverting takes a few milliseconds.
constexpr Index mostSolvedDirectly = 400;

// With fewer unknowns, the exchanges take longer than solving all of a level in one place.
constexpr Index mostGathered = 50'000;

// To a level in one cycle. More would save an iteration at best, and small levels cost a launch's
// time whatever their size.
constexpr double mostVisits = 8;

template <class Matrix>
using OperatorOf = std::decay_t<Matrix>;

} // namespace

Hierarchy::Hierarchy(Network image, int dimensions, bool isSplit)
{
  levels_.emplace_back(std::move(image));
  for (double work = 0, visits = 1;;)
  {
    Level& level = levels_.back();
    Network& network = level.network;
    const bool isImage = levels_.size() == 1;
    const bool hasStalled =
      levels_.size() > 2 && 3 * network.unknowns > 2 * levels_[levels_.size() - 2].network.unknowns;
    if (!isImage && isSplit && (network.unknowns <= mostGathered || hasStalled))
    {
      Gathered gathered = gather(network);
      level.collect.emplace(std::move(gathered.collect));
      level.distribute.emplace(std::move(gathered.distribute));
      levels_.emplace_back(std::move(gathered.whole));
      isSplit = false;
    }
    else if (!isImage && network.unknowns <= mostSolvedDirectly)
    {
      for (int piece = 0; piece < network.pieces.size(); ++piece)
      {
        level.inverse.push_back(invert(network.pieces[piece], network.graphs[piece]));
      }
      break;
    }
    else
    {
      Coarsened coarsened = coarsen(network, dimensions, mostSolvedDirectly);
      level.aggregation = std::move(coarsened.aggregation);
      level.inverseDiagonal = std::move(coarsened.inverseDiagonal);
      // A second step doubles the visits to all levels below. No level may cost more than the
      // first coarse one, however slowly they shrink.
      const auto unknowns = static_cast<double>(network.unknowns);
      work = work == 0 ? 2 * unknowns : work;
      level.steps = !isImage && 2 * visits * unknowns <= work && visits < mostVisits ? 2 : 1;
      visits *= level.steps;
      levels_.emplace_back(std::move(coarsened.coarse));
    }
    network.codes.clear();
    network.bulks.clear();
  }
  for (Level& level : levels_)
  {
    level.allocateVectors();
  }
}

void Hierarchy::Level::allocateVectors()
{
  residuals = network.allocate<double>();
  solution = network.allocateZeros<double>();
  if (steps > 0)
  {
    // Fixed and outside samples stay 0.
    scratch = network.allocateZeros<double>();
    correction = network.allocateZeros<double>();
    products.emplace(network.pieces);
  }
}

Residuals Hierarchy::Level::residualsOn(int piece) const
{
  const Pieces& pieces = network.pieces;
  return { pieces.address(inverseDiagonal, piece), pieces.address(residuals, piece),
    pieces.address(scratch, piece) };
}

void Hierarchy::Level::smooth(
  double weight, const Spread<double>& from, const Spread<double>& to) const
{
  const Pieces& pieces = network.pieces;
  network.forEach(
    [&](int piece, const auto& matrix)
    {
      launch(pieces[piece], network.sizes[piece],
        Smooth<OperatorOf<decltype(matrix)>>{ matrix, residualsOn(piece), weight,
          pieces.address(from, piece), pieces.address(to, piece) });
    });
  network.halo->exchange(to);
}

void Hierarchy::Level::findProducts(bool isFirst)
{
  const Pieces& pieces = network.pieces;
  network.forEach(
    [&](int piece, const auto& matrix)
    {
      products->reduce(piece, network.sizes[piece],
        FindProducts<OperatorOf<decltype(matrix)>>{ matrix, pieces.address(residuals, piece),
          pieces.address(correction, piece), isFirst ? nullptr : pieces.address(solution, piece) });
    });
}

void Hierarchy::Level::takeStep(bool isFirst, const Spread<double>& sum, double scale) const
{
  const Pieces& pieces = network.pieces;
  network.forEach(
    [&](int piece, const auto& matrix)
    {
      launch(pieces[piece], network.sizes[piece],
        TakeStep<OperatorOf<decltype(matrix)>>{ matrix, products->address(piece),
          pieces.address(correction, piece), isFirst, pieces.address(solution, piece),
          pieces.address(sum, piece), scale });
    });
}

double Hierarchy::step(const Spread<double>& solution, double scale, bool isFirst)
{
  Level& image = levels_.front();
  cycle(0);
  image.findProducts(isFirst);
  const Products products = image.products->read();
  image.products->give(products);
  image.takeStep(isFirst, solution, scale);
  return products.largestCorrection;
}

/// From a level's residuals to its correction.
void Hierarchy::cycle(std::size_t depth) // NOLINT(misc-no-recursion)
{
  const Level& level = levels_[depth];
  const Level& coarse = levels_[depth + 1];
  const Network& network = level.network;
  const Pieces& pieces = network.pieces;

  network.halo->exchange(level.scratch);
  level.smooth(heavySweep, level.scratch, level.correction);
  network.forEach(
    [&](int piece, const auto& matrix)
    {
      double* const left = pieces.address(level.scratch, piece);
      launch(pieces[piece], network.sizes[piece],
        Deduct<OperatorOf<decltype(matrix)>>{ matrix, pieces.address(level.residuals, piece),
          pieces.address(level.correction, piece), { nullptr, left, nullptr } });
      launch(pieces[piece], level.aggregation.firstMembers[piece].size(),
        Restrict{ level.aggregation.membersOn(pieces, piece), left, coarse.residualsOn(piece) });
    });
  solve(depth + 1);
  for (int piece = 0; piece < pieces.size(); ++piece)
  {
    launch(pieces[piece], network.sizes[piece],
      Prolong{ pieces.address(level.aggregation.aggregates, piece),
        pieces.address(coarse.solution, piece), pieces.address(level.correction, piece) });
  }
  level.smooth(heavySweep, level.correction, level.scratch);
  level.smooth(lightSweep, level.scratch, level.correction);
}

/// From a coarse level's residuals to its solution.
void Hierarchy::solve(std::size_t depth) // NOLINT(misc-no-recursion)
{
  Level& level = levels_[depth];
  const Network& network = level.network;
  const Pieces& pieces = network.pieces;
  if (level.collect && level.distribute)
  {
    const Level& whole = levels_[depth + 1];
    level.collect->start(level.residuals);
    level.collect->finish(whole.residuals);
    for (int piece = 0; piece < whole.network.pieces.size(); ++piece)
    {
      launch(pieces[piece], network.unknowns, BeginSweeps{ whole.residualsOn(piece) });
    }
    solve(depth + 1);
    level.distribute->start(whole.solution);
    level.distribute->finish(level.solution);
  }
  for (int piece = 0; piece < static_cast<int>(level.inverse.size()); ++piece)
  {
    launch(pieces[piece], network.unknowns,
      ApplyInverse{ network.unknowns, pieces.address(level.inverse, piece),
        pieces.address(level.residuals, piece), pieces.address(level.solution, piece) });
  }
  for (int step = 0; step < level.steps; ++step)
  {
    if (step > 0)
    {
      network.forEach(
        [&](int piece, const auto& matrix)
        {
          launch(pieces[piece], network.sizes[piece],
            Deduct<OperatorOf<decltype(matrix)>>{ matrix, pieces.address(level.residuals, piece),
              pieces.address(level.solution, piece), level.residualsOn(piece) });
        });
    }
    cycle(depth);
    level.findProducts(step == 0);
    level.products->spread();
    level.takeStep(step == 0, {}, 0);
  }
}

} // namespace halvix::relaxation
