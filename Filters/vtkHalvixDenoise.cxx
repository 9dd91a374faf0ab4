// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixDenoise.h"

#include "Scans/Steps.h"

#include <vtkDoubleArray.h>
#include <vtkObjectFactory.h>

using namespace halvix;
using namespace halvix::filters;

vtkStandardNewMacro(vtkHalvixDenoise);

void vtkHalvixDenoise::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Noise: " << this->Noise << "\n";
  os << indent << "MaximumDisplacement: " << this->MaximumDisplacement << "\n";
  os << indent << "GenerateDisplacement: " << this->GenerateDisplacement << "\n";
}

void vtkHalvixDenoise::Execute(vtkHalvixUpdate& update)
{
  const std::shared_ptr<ScanCleaner> cleaner = this->AcquireCleaner(update);
  Held held;
  const DenoisingResult denoised = cleaner->denoise(update.execution,
    scanSourcesOf(update, ArrayChoice::ifSet(*this, PINNED_ARRAY), held),
    { this->Noise, this->MaximumDisplacement, this->GenerateDisplacement });
  update.report = denoised.report;
  if (this->GenerateDisplacement)
  {
    update.warnOfReplacing({ "Displacement" });
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t index)
    {
      auto result = withMovedPoints(leaf, denoised.sources[index]);
      setFieldData<vtkDoubleArray>(*result, "Noise", { denoised.noise });
      labelWithBackend(*result, update.report.summary);
      return result;
    });
}
