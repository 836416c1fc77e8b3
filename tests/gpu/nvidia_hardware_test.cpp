#include "gpu/device/nvidia_hardware.hpp"

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

TEST(NvidiaHardware, IsADisplayDeviceOfThatVendorWhateverItsDriver) {
  const ScratchFolder root;
  const auto plug = [&](const std::string& slot, const char* vendor, const char* kind) {
    const std::string folder = "sys/bus/pci/devices/" + slot;
    std::filesystem::create_directories(root / folder);
    root.write(folder + "/vendor", vendor);
    root.write(folder + "/class", kind);
    return has_nvidia_hardware(root.path());
  };
  EXPECT_FALSE(has_nvidia_hardware(root.path()));
  EXPECT_FALSE(plug("intel-graphics", "0x8086\n", "0x030000\n"));
  EXPECT_FALSE(plug("nvidia-bridge", "0x10de\n", "0x060400\n"));
  EXPECT_TRUE(plug("nvidia-3d", "0x10de\n", "0x030200\n"));
}

}  // namespace
}  // namespace voxscope::test
