#include "gpu/device/nvidia_hardware.hpp"

#include <fstream>
#include <string>

namespace voxscope {
namespace {

namespace fs = std::filesystem;

std::string first_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

}  // namespace

bool has_nvidia_hardware(const fs::path& root) {
  std::error_code ignored;
  // Containers and WSL2 can hide the bus.
  if (fs::exists(root / "dev/nvidiactl", ignored) ||
      fs::exists(root / "usr/lib/wsl/lib/libcuda.so.1", ignored))
    return true;
  for (const auto& device : fs::directory_iterator(root / "sys/bus/pci/devices", ignored)) {
    const bool is_display = first_word(device.path() / "class").starts_with("0x03");
    if (is_display && first_word(device.path() / "vendor") == "0x10de") return true;
  }
  return false;
}

}  // namespace voxscope
