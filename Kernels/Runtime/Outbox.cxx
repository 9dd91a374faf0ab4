#include "halvix/Runtime/Outbox.h"

namespace halvix
{

Outbox::Outbox(Partition& partition, Index capacity)
  : partition_(partition)
  , capacity_(capacity)
{
}

Outbox::~Outbox()
{
  if (heldBytes_ > 0)
  {
    partition_.drain();
  }
}

void* Outbox::stage(void* destination, Index bytes)
{
  if (partition_.onHost() || bytes == 0)
  {
    return destination;
  }
  while (!sent_.empty() && heldBytes_ + bytes > capacity_)
  {
    retireOldestRound();
  }
  open_.parcels.push_back({ partition_.allocate<std::byte>(bytes), destination });
  heldBytes_ += bytes;
  return partition_.address(open_.parcels.back().staged);
}

void Outbox::send()
{
  if (open_.parcels.empty())
  {
    return;
  }
  partition_.wait(Lane::Download, partition_.record(Lane::Compute));
  for (const Parcel& parcel : open_.parcels)
  {
    partition_.copyToHost(
      Lane::Download, parcel.destination, partition_.address(parcel.staged), parcel.staged.size());
  }
  open_.arrived = partition_.record(Lane::Download);
  sent_.push_back(std::exchange(open_, {}));
}

void Outbox::finish()
{
  while (!sent_.empty())
  {
    retireOldestRound();
  }
}

void Outbox::retireOldestRound()
{
  partition_.finish(sent_.front().arrived);
  for (const Parcel& parcel : sent_.front().parcels)
  {
    heldBytes_ -= parcel.staged.size();
  }
  sent_.pop_front();
}

} // namespace halvix
