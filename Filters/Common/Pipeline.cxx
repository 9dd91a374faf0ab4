// SPDX-License-Identifier: BSD-3-Clause
#include "Pipeline.h"

#include <vtkAlgorithm.h>
#include <vtkAlgorithmOutput.h>
#include <vtkDataSetAttributes.h>
#include <vtkExecutive.h>
#include <vtkExtentTranslator.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkInformationIntegerKey.h>
#include <vtkNew.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

namespace halvix::filters
{

PieceRequest::PieceRequest(vtkInformation& outputInformation)
{
  using Keys = vtkStreamingDemandDrivenPipeline;
  piece = outputInformation.Get(Keys::UPDATE_PIECE_NUMBER());
  pieces = std::max(1, outputInformation.Get(Keys::UPDATE_NUMBER_OF_PIECES()));
  ghostLevels = pieces > 1 ? outputInformation.Get(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS()) : 0;
  outputInformation.Get(Keys::WHOLE_EXTENT(), announced.data());
  extent = announced;
  outputInformation.Get(Keys::UPDATE_EXTENT(), extent.data());
}

Extent PieceRequest::of(const Extent& whole, bool withGhosts) const
{
  const Extent asked = extentFrom(extent.data()).value_or(Extent{});
  Bounds wanted = toVtkExtent(extent == announced ? whole : overlap(asked, whole));
  Bounds split{};
  const vtkNew<vtkExtentTranslator> translator;
  translator->PieceToExtentThreadSafe(piece, pieces, withGhosts ? ghostLevels : 0, wanted.data(),
    split.data(), vtkExtentTranslator::BLOCK_MODE, 0);
  return extentFrom(split.data()).value_or(Extent{});
}

void PieceRequest::finish(vtkDataSet& image, const Extent& whole) const
{
  if (ghostLevels > 0 && image.GetNumberOfPoints() > 0)
  {
    image.GenerateGhostArray(toVtkExtent(of(whole, false)).data());
  }
  markAsPiece(image);
}

void PieceRequest::markAsPiece(vtkDataSet& image) const
{
  // Otherwise the pipeline would find the piece too small, and update it again on this rank alone.
  image.GetInformation()->Set(vtkDataObject::ALL_PIECES_EXTENT(), extent.data(), 6);
}

void announceScalars(vtkInformation& outputInformation, const char* name, int type, int components)
{
  if (vtkImageData::GetData(&outputInformation))
  {
    vtkDataObject::SetActiveAttributeInfo(&outputInformation,
      vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS, name, type,
      components, -1);
  }
}

int consumersOf(vtkInformation& outputInformation)
{
  return vtkExecutive::CONSUMERS()->Length(&outputInformation);
}

bool updateInput(vtkAlgorithm& filter, vtkInformation& request)
{
  if (filter.GetNumberOfInputConnections(0) == 0)
  {
    return true;
  }
  vtkExecutive& producer = *filter.GetInputExecutive(0, 0);
  const int ownPort = request.Get(vtkExecutive::FROM_OUTPUT_PORT());
  request.Set(vtkExecutive::FROM_OUTPUT_PORT(), filter.GetInputConnection(0, 0)->GetIndex());
  const bool worked = producer.ProcessRequest(
    &request, producer.GetInputInformation(), producer.GetOutputInformation());
  request.Set(vtkExecutive::FROM_OUTPUT_PORT(), ownPort);
  return worked;
}

} // namespace halvix::filters
