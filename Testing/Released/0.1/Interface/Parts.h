#pragma once

namespace released
{

void useRuntime();
void useContour();
void useRelaxation();
void useSmoothing();
void useParticles();
void useFilters();

} // namespace released
