// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Device/DownloadQueue.h"

namespace halvix
{

/// The values of this rank's subdomains, end to end. Unless `isFinal` is set, they go to host
/// memory, for the steps that follow there.
template <class T>
Array download(
  const Subdomains& subdomains, PerSubdomain<T> values, ScalarType type, bool isFinal = true)
{
  const Index width = bytesOf<T> / sizeOf(type);
  std::vector<Index> starts{ 0 };
  for (const Buffer<T>& own : values)
  {
    starts.push_back(starts.back() + width * own.size());
  }
  Array all{ nullptr, type, starts.back() };
  subdomains.team().allocateOutput({ &all }, isFinal);
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const Buffer<T>& own = values[partition.index()];
      DownloadQueue downloads(partition);
      if (own)
      {
        downloads.add(
          all.slice(starts[partition.index()], width * own.size()), partition.share(own));
      }
      downloads.send();
      downloads.finish();
    });
  return all;
}

} // namespace halvix
