// Uses all that the headers of Halvix 0.1 offer, as a program of that time may.

#include "Expect.h"
#include "Parts.h"

int main()
{
  released::useRuntime();
  released::useContour();
  released::useRelaxation();
  released::useSmoothing();
  released::useParticles();
  released::useFilters();
  std::printf("%d claims failed\n", released::failures);
  return released::failures == 0 ? 0 : 1;
}
