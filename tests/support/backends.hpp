#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <string>

#include "gpu/device/device.hpp"

namespace voxscope::test {

/// Why there is no GPU to test on. Empty if there is one.
inline const std::string& why_no_gpu() {
  static const std::string kReason = []() -> std::string {
    try {
      make_cuda_device();
      return {};
    } catch (const DeviceError& error) {
      return error.what();
    }
  }();
  return kReason;
}

inline bool gpu_is_required() {
  const char* value = std::getenv("VOXSCOPE_REQUIRE_GPU");
  return value != nullptr && std::string(value) == "1";
}

#define SKIP_WITHOUT_GPU()                                               \
  if (!::voxscope::test::why_no_gpu().empty()) {                         \
    if (::voxscope::test::gpu_is_required())                             \
      FAIL() << "a GPU is required: " << ::voxscope::test::why_no_gpu(); \
    GTEST_SKIP() << "no GPU: " << ::voxscope::test::why_no_gpu();        \
  }

/// A device whose allocations are poisoned, unless VOXSCOPE_NO_POISON leaves that to initcheck.
inline std::unique_ptr<Device> make_test_device(Backend backend) {
  auto device = backend == Backend::Cuda ? make_cuda_device() : make_cpu_device();
  if (std::getenv("VOXSCOPE_NO_POISON") == nullptr) device->poison_allocations();
  return device;
}

/// A fixture whose tests run once on each backend. Follow it with ON_BOTH_BACKENDS(Fixture).
class OnBackend : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::Cuda) {
      SKIP_WITHOUT_GPU();
    }
    device_ = make_test_device(GetParam());
  }
  Device& device() { return *device_; }

 private:
  std::unique_ptr<Device> device_;
};

inline std::string backend_name(const ::testing::TestParamInfo<Backend>& info) {
  return info.param == Backend::Cuda ? "cuda" : "cpu";
}

#define ON_BOTH_BACKENDS(Fixture)                                                                  \
  INSTANTIATE_TEST_SUITE_P(, Fixture,                                                              \
                           ::testing::Values(::voxscope::Backend::Cpu, ::voxscope::Backend::Cuda), \
                           ::voxscope::test::backend_name)

}  // namespace voxscope::test
