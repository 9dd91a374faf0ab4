#include "halvix/Runtime/Memory/Outbox.h"

#include "halvix/Runtime/Errors.h"
#include "halvix/Runtime/Memory/Handover.h"

namespace halvix
{
namespace
{

constexpr Index parcelAlignment = 16;

} // namespace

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

void Outbox::open(Index bytes, Index parcels)
{
  if (partition_.onHost())
  {
    return;
  }
  const Index padded = bytes + (parcels - 1) * parcelAlignment;
  while (!sent_.empty() && heldBytes_ + padded > capacity_)
  {
    retireOldestRound();
  }
  staged_ = partition_.allocate<std::byte>(padded);
  stagedBytes_ = 0;
  heldBytes_ += padded;
}

void* Outbox::stage(void* destination, Index bytes)
{
  if (partition_.onHost() || bytes == 0)
  {
    return destination;
  }
  const Index offset = roundUp(stagedBytes_, parcelAlignment);
  if (offset + bytes > staged_.size())
  {
    throw InternalError(
      "A round of output outgrew its buffer. This is a fault in Halvix: please report it.");
  }
  stagedBytes_ = offset + bytes;
  const std::shared_ptr<Handover>& handover = partition_.run().handingOver;
  void* const lasting = handover ? handover->place(partition_, destination, bytes) : nullptr;
  void* const source = lasting ? lasting : partition_.address(staged_) + offset;
  parcels_.push_back({ source, bytes, destination });
  return source;
}

void Outbox::send()
{
  if (!staged_)
  {
    return;
  }
  partition_.wait(Lane::Download, partition_.record(Lane::Compute));
  for (const Parcel& parcel : std::exchange(parcels_, {}))
  {
    partition_.copyToHost(Lane::Download, parcel.destination, parcel.source, parcel.bytes);
  }
  Event arrived = partition_.record(Lane::Download);
  Round& round = sent_.emplace_back();
  round = { std::move(staged_), std::move(arrived) };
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
  heldBytes_ -= sent_.front().staged.size();
  sent_.pop_front();
}

} // namespace halvix
