#include "Expect.h"
#include "Parts.h"

#include <halvix/Runtime/Algorithm.h>
#include <halvix/Runtime/Arrays.h>
#include <halvix/Runtime/Basics.h>
#include <halvix/Runtime/Communicator.h>
#include <halvix/Runtime/Errors.h>
#include <halvix/Runtime/Execution.h>
#include <halvix/Runtime/Extent.h>
#include <halvix/Runtime/Machine.h>

namespace released
{
namespace
{

using namespace halvix;

HALVIX_PORTABLE Index sumOfLoops()
{
  Index values[4] = {};
  HALVIX_UNROLL
  for (Index& value : values)
  {
    value += 1;
  }
  HALVIX_ACROSS_LANES
  for (Index& value : values)
  {
    value += 2;
  }
  HALVIX_INDEPENDENT
  for (Index& value : values)
  {
    value += 4;
  }
  return values[3];
}

void useBasics()
{
  static_assert(std::is_same_v<Index, std::int64_t>);
  static_assert(KiB == 1024 && MiB == 1048576 && bytesOf<double> == 8);
  static_assert(divideUp(7, 2) == 4 && roundUp(7, 4) == 8);
  hasFunction<Index(Index, Index)>(&divideUp);
  hasFunction<Index(Index, Index)>(&roundUp);
  EXPECT(sumOfLoops() == 7);
}

void useScalarTypes()
{
  using Type = ScalarType;
  static_assert(countUp(Type::Int8, Type::UInt8, Type::Int16, Type::UInt16, Type::Int32,
    Type::UInt32, Type::Int64, Type::UInt64, Type::Float32, Type::Float64));
  static_assert(std::is_same_v<FloatingFor<std::int16_t>, float>);
  static_assert(std::is_same_v<FloatingFor<std::int32_t>, double>);
  hasFunction<Index(Type)>(&sizeOf);
  hasFunction<Type(Type)>(&floatingTypeFor);
  hasFunction<double(double, Type)>(&markerAsStored);

  std::vector<int> listed;
#define RELEASED_LIST(T) listed.push_back(static_cast<int>(scalarTypeOf<T>()));
  HALVIX_FOR_EACH_SCALAR(RELEASED_LIST)
  EXPECT(listed == std::vector<int>{ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 });

  const auto size = [](auto zero) { return sizeof(zero); };
  EXPECT(withScalarType(Type::UInt16, size) == 2 && withReal(Type::Float64, size) == 8);
  EXPECT(sizeOf(Type::Int32) == 4 && floatingTypeFor(Type::Int32) == Type::Float64);
  EXPECT(markerAsStored(0.1, Type::Float32) == 0.1F && markerAsStored(0.1, Type::Float64) == 0.1);
}

void useArrays()
{
  const ArrayView none;
  EXPECT(beginsWith(none, field<const void*>(none.data), field<ScalarType>(none.type),
    field<Index>(none.size), field<Index>(none.stride)));
  EXPECT(!none && none.type == ScalarType::Float32 && none.size == 0 && none.stride == 1);
  hasFunction<ArrayView(const short*, Index, Index)>(&ArrayView::of<short>);
  hasMethod<ArrayView, ArrayView(Index, Index) const>(&ArrayView::slice);
  hasMethod<ArrayView, double(Index) const>(&ArrayView::at);
  hasMethod<ArrayView, Index() const>(&ArrayView::packedBytes);
  const short values[] = { 1, 2, 3, 4, 5, 6 };
  EXPECT(ArrayView::of(values, 6).at(1) == 2);
  const ArrayView odd = ArrayView::of(values, 3, 2);
  EXPECT(odd && odd.slice(1, 2).at(1) == 5 && odd.packedBytes() == 6);

  const Flags flags;
  EXPECT(
    beginsWith(flags, field<const std::uint8_t*>(flags.bytes), field<std::uint8_t>(flags.mask)));
  EXPECT(!flags.bytes && flags.mask == 0xFF);

  const HostArray empty;
  EXPECT(beginsWith(empty, field<std::shared_ptr<void>>(empty.memory),
    field<ScalarType>(empty.type), field<Index>(empty.size)));
  EXPECT(!empty.memory && empty.type == ScalarType::Float32 && empty.size == 0);
  hasMethod<HostArray, double*() const>(&HostArray::as<double>);
  hasMethod<HostArray, Index() const>(&HostArray::bytes);
  const HostArray one{ std::make_shared<double>(2.5), ScalarType::Float64, 1 };
  EXPECT(*one.as<double>() == 2.5 && one.bytes() == 8);
}

void useExtent()
{
  static_assert(std::is_same_v<Place, std::array<Index, 3>>);
  const Extent none;
  EXPECT(beginsWith(none, field<Place>(none.size), field<Place>(none.first)));
  EXPECT(none.size == Place{} && none.first == Place{} && none.empty());
  hasMethod<Extent, Index(int) const>(&Extent::end);
  hasMethod<Extent, Index() const>(&Extent::samples);
  hasMethod<Extent, bool() const>(&Extent::empty);
  hasMethod<Extent, bool(const Place&) const>(&Extent::contains);
  hasMethod<Extent, Index(const Place&) const>(&Extent::numberOf);
  hasMethod<Extent, Place(Index) const>(&Extent::placeOf);
  hasMethod<Extent, Extent(int, Index, Index) const>(&Extent::between);
  hasFunction<Extent(Extent, const Extent&)>(&overlap);
  hasFunction<Extent(Extent, const Extent&)>(&hull);

  const Extent box{ { 2, 3, 4 }, { 10, 20, 30 } };
  EXPECT(box.end(1) == 23 && box.samples() == 24 && box.contains({ 11, 22, 33 }));
  EXPECT(box.numberOf({ 11, 21, 31 }) == 9 && box.placeOf(9) == Place{ 11, 21, 31 });
  const Extent part = box.between(2, 31, 33);
  EXPECT(part == Extent{ { 2, 3, 2 }, { 10, 20, 31 } } && part != box);
  EXPECT(overlap(box, part) == part && hull(box, part) == box);
}

template <class Thrown, class Base, class... Arguments>
std::string caughtAs(const Arguments&... arguments)
{
  static_assert(std::is_convertible_v<Thrown*, Base*>);
  try
  {
    throw Thrown(arguments...);
  }
  catch (const Base& error)
  {
    return error.what();
  }
}

void useErrors()
{
  const std::string why = "why";
  EXPECT(caughtAs<Error, std::runtime_error>(why) == why);
  EXPECT(caughtAs<BadInput, Error>(why) == why);
  EXPECT(caughtAs<OutOfHostMemory, Error>(why) == why);
  EXPECT(caughtAs<DeviceError, Error>(why) == why);
  EXPECT(caughtAs<OutOfDeviceMemory, DeviceError>(why) == why);
  EXPECT(caughtAs<DeviceUnusable, DeviceError>(why) == why);
  EXPECT(caughtAs<NoDevice, DeviceError>(why) == why);
  EXPECT(caughtAs<InternalError, Error>(why) == why);
  EXPECT(!caughtAs<Aborted, Error>().empty());
  EXPECT(!caughtAs<Restarted, Error>().empty());
  hasFunction<std::string(Index)>(&mebibytes);
  EXPECT(text("a", 1, ' ', 0.5) == "a1 0.5" && mebibytes(MiB + 1) == "2 MiB");
}

void useExecution()
{
  static_assert(countUp(Backend::Auto, Backend::Cuda, Backend::Cpu));
  const Execution how;
  EXPECT(beginsWith(how, field<Backend>(how.backend), field<std::vector<int>>(how.devices),
    field<int>(how.partitions), field<Index>(how.memoryLimit), field<bool>(how.keepOnDevice),
    field<std::uint64_t>(how.inputVersion), field<int>(how.nodeRank), field<int>(how.nodeRanks),
    field<int>(how.otherSharers), field<std::function<bool(double)>>(how.progress),
    field<Communicator*>(how.communicator), field<bool>(how.handsOver),
    field<std::weak_ptr<const Handover>>(how.handover)));
  EXPECT(how.backend == Backend::Auto && how.devices.empty() && how.partitions == 0);
  EXPECT(how.memoryLimit == 0 && how.keepOnDevice && how.inputVersion == 0);
  EXPECT(how.nodeRank == 0 && how.nodeRanks == 1 && how.otherSharers == 0);
  EXPECT(!how.progress && !how.communicator && !how.handsOver && how.handover.expired());
  hasMethod<Execution, bool() const>(&Execution::keepsInput);
  EXPECT(!how.keepsInput() && Execution{ Backend::Cpu, {}, 0, 0, true, 7 }.keepsInput());

  hasMethod<Algorithm, void()>(&Algorithm::release);
}

void useReport()
{
  const PhaseTime phase;
  EXPECT(beginsWith(phase, field<std::string>(phase.name), field<double>(phase.seconds)));
  EXPECT(phase.name.empty() && phase.seconds == 0);

  const Report report;
  EXPECT(beginsWith(report, field<Backend>(report.backend), field<int>(report.partitions),
    field<std::string>(report.summary), field<std::string>(report.reason),
    field<std::vector<std::string>>(report.warnings), field<std::vector<PhaseTime>>(report.phases),
    field<bool>(report.reusedInput), field<Index>(report.peakDeviceBytes),
    field<std::weak_ptr<const Handover>>(report.handover), field<bool>(report.tookOver)));
  EXPECT(report.backend == Backend::Cpu && report.partitions == 0 && !report.reusedInput);
  EXPECT(report.peakDeviceBytes == 0 && !report.tookOver);
}

/// A user's own. A new pure virtual method would break it.
class HALVIX_EXPORT OneRank : public Communicator
{
public:
  using Bytes = std::vector<std::byte>;

  int rank() const override { return 0; }
  int size() const override { return 1; }
  std::vector<Bytes> allGather(const Bytes& own) override { return { own }; }
  void exchange(const std::vector<Message>&, const std::vector<Message>&) override {}
  void restart() override {}
};

void useCommunicator()
{
  static_assert(std::is_default_constructible_v<OneRank>);
  static_assert(std::has_virtual_destructor_v<Communicator>);
  const Communicator::Message message;
  EXPECT(beginsWith(
    message, field<int>(message.rank), field<void*>(message.data), field<Index>(message.bytes)));
  EXPECT(message.rank == 0 && !message.data && message.bytes == 0);
}

void useMachine()
{
  const Gpu gpu;
  EXPECT(beginsWith(gpu, field<int>(gpu.ordinal), field<std::string>(gpu.name),
    field<int>(gpu.architecture), field<Index>(gpu.bytes), field<std::vector<int>>(gpu.peers)));
  EXPECT(gpu.ordinal == 0 && gpu.architecture == 0 && gpu.bytes == 0);

  const Machine machine;
  EXPECT(beginsWith(machine, field<std::string>(machine.build), field<std::string>(machine.cpu),
    field<std::string>(machine.driver), field<std::vector<Gpu>>(machine.gpus),
    field<std::string>(machine.whyNoGpu), field<bool>(machine.gpuIsUnusable)));
  EXPECT(!machine.gpuIsUnusable);

  hasFunction<std::string()>(&version);
  hasFunction<Machine()>(&describeMachine);
  EXPECT(version().find('.') != std::string::npos && !describeMachine().cpu.empty());
}

} // namespace

void useRuntime()
{
  useBasics();
  useScalarTypes();
  useArrays();
  useExtent();
  useErrors();
  useExecution();
  useReport();
  useCommunicator();
  useMachine();
}

} // namespace released
