// SPDX-License-Identifier: BSD-3-Clause
#include "vtkNormalize.h"

#include "Normalize.h"

#include <Common/ArrayChoice.h>
#include <Common/Arrays.h>
#include <Common/Update.h>

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

using namespace halvix;
using namespace halvix::filters;

vtkStandardNewMacro(vtkNormalize);

vtkNormalize::vtkNormalize()
  : Algorithm(std::make_unique<example::Normalize>())
{
}

vtkNormalize::~vtkNormalize() = default;

void vtkNormalize::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Upper: " << this->Upper << "\n";
}

int vtkNormalize::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** inputVector,
  vtkInformationVector* outputVector)
{
  // A rank without input needs an output too, or it would not join the others in Execute.
  vtkDataObject* const input = vtkDataObject::GetData(inputVector[0]);
  vtkInformation* const output = outputVector->GetInformationObject(0);
  return input ? provideOutputLike(*input, output)
               : SetOutputDataObject(VTK_POLY_DATA, output, true);
}

int vtkNormalize::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  // The range is that of all the data, even if only a part of the output is asked for.
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

// vtkHalvixFilter calls this from RequestData, and turns an exception into an error on all ranks.
void vtkNormalize::Execute(vtkHalvixUpdate& update)
{
  // View the arrays. A plain dataset is its own only leaf, so composite data needs no extra code.
  update.leaveLaterPiecesEmpty();
  const ArrayChoice choice = ArrayChoice(*this, 0).on(/*cells=*/false);
  Held held;
  std::vector<ArrayView> blocks;
  bool hasData = false;
  bool hasArray = false;
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    ArrayView& block = blocks.emplace_back();
    hasData = hasData || hasElements(*leaf);
    if (vtkAbstractArray* const array = choice.findIn(*leaf).array)
    {
      if (array->GetNumberOfComponents() != 1)
      {
        throw BadInput(text("Scalars is the ", nameForUser(*array), ", which has ",
          array->GetNumberOfComponents(), " components. Choose an array with one."));
      }
      block = hold(viewAsFloating(requireNumbers("Scalars", *array)), held);
      hasArray = true;
    }
  }
  if (update.ranks.allLack(hasData, hasArray))
  {
    throw BadInput(text("The input has no ", choice.description(), ". Choose other Scalars."));
  }

  // Run. identifyInput() lets the algorithm know whether the input is the same as last time.
  update.identifyInput();
  update.execution.communicator = &update.communicator;
  const example::Normalized result = this->Algorithm->run(update.execution, blocks, this->Upper);
  update.report = result.report;

  // Hand the results to VTK, without a copy.
  update.warnOfReplacing({ "Normalized" });
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t index)
    {
      auto copy = shallowCopyOf(leaf);
      if (choice.findIn(leaf).array)
      {
        copy->GetAttributes(vtkDataObject::POINT)
          ->AddArray(adopt(result.blocks[index], 1, "Normalized"));
      }
      return copy;
    });
}
