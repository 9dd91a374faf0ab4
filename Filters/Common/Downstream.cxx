#include "Downstream.h"

#include "InputVersion.h"

#include <vtkAlgorithm.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace halvix::filters
{

void Downstream::survey(vtkAlgorithm& filter)
{
  std::vector<Consumer> earlier = std::exchange(consumers_, {});
  unclear_.clear();
  std::set<vtkAlgorithm*> seen;
  const auto follow = [&](vtkAlgorithm* producer)
  {
    const bool isNew = producer && seen.insert(producer).second;
    for (int port = 0; isNew && port < producer->GetNumberOfOutputPorts(); ++port)
    {
      note(*producer->GetOutputInformation(port), earlier);
    }
  };
  follow(&filter);
  // The list grows as it is followed.
  for (std::size_t next = 0; next != consumers_.size();)
  {
    follow(consumers_[next++].filter());
  }
}

void Downstream::note(vtkInformation& output, std::vector<Consumer>& earlier)
{
  // The producer holds one reference, and each living consumer another.
  int unaccounted = output.GetReferenceCount() - 1;
  std::vector<vtkExecutive*> strangers;
  for (int index = 0; index < vtkExecutive::CONSUMERS()->Length(&output); ++index)
  {
    vtkExecutive* const entry = vtkExecutive::CONSUMERS()->GetExecutives(&output)[index];
    const auto known = std::find_if(earlier.begin(), earlier.end(),
      [&](const Consumer& consumer)
      { return consumer.output == &output && consumer.address == entry; });
    if (known == earlier.end())
    {
      strangers.push_back(entry);
      continue;
    }
    unaccounted -= known->ifAlive ? 1 : 0;
    consumers_.push_back(*known);
    earlier.erase(known);
  }
  const bool allLive = unaccounted == static_cast<int>(strangers.size());
  for (vtkExecutive* const stranger : strangers)
  {
    if (allLive || unaccounted == 0)
    {
      consumers_.push_back({ &output, stranger, allLive ? stranger : nullptr });
    }
    else
    {
      unclear_.emplace_back(&output);
    }
  }
}

std::vector<vtkAlgorithm*> Downstream::fedBy(const vtkAlgorithm& filter) const
{
  std::vector<vtkAlgorithm*> fed;
  for (const Consumer& consumer : consumers_)
  {
    if (vtkAlgorithm* const next = consumer.filter(); next && producerOf(*next) == &filter)
    {
      fed.push_back(next);
    }
  }
  return fed;
}

vtkAlgorithm* Downstream::Consumer::filter() const
{
  return ifAlive ? ifAlive->GetAlgorithm() : nullptr;
}

bool Downstream::mayGiveImageTo(std::initializer_list<const char*> names) const
{
  const auto holdsImage = [](vtkInformation* output) { return vtkImageData::GetData(output); };
  const auto trusts = [&](const Consumer& consumer)
  {
    vtkAlgorithm* const filter = consumer.filter();
    const auto isNamed = [&](const char* name)
    { return std::strstr(filter->GetClassName(), name); };
    return filter && holdsImage(consumer.output) &&
      (filter->IsA("vtkImageAlgorithm") || std::any_of(names.begin(), names.end(), isNamed));
  };
  return std::any_of(unclear_.begin(), unclear_.end(), holdsImage) ||
    std::any_of(consumers_.begin(), consumers_.end(), trusts);
}

} // namespace halvix::filters
