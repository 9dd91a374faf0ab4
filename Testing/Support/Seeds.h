// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Backends.h"
#include "Shapes.h"

#include <atomic>
#include <future>
#include <random>

namespace halvix::test
{

inline unsigned numberIn(const char* variable, unsigned otherwise)
{
  const char* value = std::getenv(variable);
  return value ? static_cast<unsigned>(std::stoul(value)) : otherwise;
}

/// Calls `check(seed)` for `cases` seeds, or as many as HALVIX_TEST_CASES says, until one fails.
/// Several run at once, and the last sixteenth under stress.
template <class Check>
void forEachSeed(unsigned cases, const Check& check)
{
  const unsigned first = numberIn("HALVIX_TEST_FIRST_SEED", 0);
  const unsigned count = numberIn("HALVIX_TEST_CASES", cases);
  const auto checkRange = [&](unsigned begin, unsigned end)
  {
    std::atomic<unsigned> next{ begin };
    const auto work = [&]
    {
      for (unsigned seed = next++; seed < end && !testing::Test::HasFailure(); seed = next++)
      {
        SCOPED_TRACE(text("HALVIX_TEST_FIRST_SEED=", seed));
        EXPECT_NO_THROW(check(seed));
      }
    };
    std::vector<std::future<void>> threads(numberIn("HALVIX_TEST_THREADS", 2));
    std::generate(
      threads.begin(), threads.end(), [&] { return std::async(std::launch::async, work); });
  };
  const unsigned firstStressed = first + count - count / 16;
  checkRange(first, firstStressed);
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  checkRange(firstStressed, first + count);
}

/// A seeded source of choices.
class Dice
{
public:
  explicit Dice(unsigned seed)
    : random_(seed)
  {
  }

  int below(Index count) { return static_cast<int>(random_() % count); }
  bool oneIn(Index count) { return below(count) == 0; }

  double between(double low, double high)
  {
    return std::uniform_real_distribution(low, high)(random_);
  }

  template <class T>
  T among(std::initializer_list<T> choices)
  {
    return choices.begin()[below(static_cast<Index>(choices.size()))];
  }

  /// Half of the time none, one, two or a small prime.
  Index count(Index most)
  {
    return oneIn(2) ? among({ 0, 1, 2, 3, 5, 7, 13, 31, 37 }) : below(most);
  }

  /// Sides of one, two and primes, and at times one long one.
  Shape shape(Index mostSamples)
  {
    Shape sides{};
    do
    {
      std::generate(sides.begin(), sides.end(),
        [&] {
          return among({ 1, 2, 2, 3, 4, 5, 7, 11, 17, 32, 37 });
        });
      if (oneIn(4))
      {
        sides[below(3)] = 60 + below(mostSamples / 4);
      }
    } while (samplesIn(sides) > mostSamples);
    return sides;
  }

private:
  std::mt19937_64 random_;
};

} // namespace halvix::test
