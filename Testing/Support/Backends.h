// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Contour.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <string>

namespace halvix::test
{

inline bool isSet(const char* variable)
{
  const char* value = std::getenv(variable);
  return value && *value && std::string(value) != "0";
}

/// For what is promised within a second. Only a long run has the cores and the GPU to itself.
inline double secondsAllowed()
{
  return isSet("HALVIX_TEST_LONG") ? 1 : 10;
}

/// Why GPU `ordinal` cannot be used, or nothing if it can.
inline std::optional<std::string> whyNoGpu(int ordinal = 0)
{
  try
  {
    Execution execution;
    execution.backend = Backend::Cuda;
    execution.devices = { ordinal };
    Contour().run(execution, {}, {});
    return std::nullopt;
  }
  catch (const Error& error)
  {
    return error.what();
  }
}

/// Call from SetUp. With HALVIX_REQUIRE_GPU=1 a missing GPU fails the test instead.
inline void skipWithoutGpu()
{
  static const std::optional<std::string> reason = whyNoGpu();
  if (reason)
  {
    ASSERT_FALSE(isSet("HALVIX_REQUIRE_GPU")) << *reason;
    GTEST_SKIP() << *reason;
  }
}

inline Execution executionOn(Backend backend, int partitions = 0)
{
  Execution chosen;
  chosen.backend = backend;
  chosen.partitions = partitions;
  return chosen;
}

class OnGpu : public testing::Test
{
protected:
  void SetUp() override { skipWithoutGpu(); }
};

class OnEachBackend : public testing::TestWithParam<Backend>
{
protected:
  void SetUp() override
  {
    if (onGpu())
    {
      skipWithoutGpu();
    }
  }

  static bool onGpu() { return GetParam() == Backend::Cuda; }

  static Execution execution(int partitions = 0) { return executionOn(GetParam(), partitions); }
};

inline std::string backendName(const testing::TestParamInfo<Backend>& backend)
{
  return backend.param == Backend::Cuda ? "CUDA" : "CPU";
}

#define HALVIX_ON_EACH_BACKEND(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::Cpu, Backend::Cuda), backendName)

/// Sets an environment variable for a scope.
class ScopedVariable
{
public:
  ScopedVariable(const char* name, const std::string& value)
    : name_(name)
  {
    if (const char* old = std::getenv(name))
    {
      old_ = old;
    }
    setenv(name, value.c_str(), 1);
  }

  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
  const char* name_;
  std::optional<std::string> old_;
};

/// Matches a callable that throws `Kind` with `part` in its message.
template <class Kind>
auto fails(const std::string& part)
{
  return testing::ThrowsMessage<Kind>(testing::HasSubstr(part));
}

} // namespace halvix::test
