#pragma once

#include <filesystem>

namespace voxscope {

/// Whether the machine has an NVIDIA GPU, with or without a driver. Advice on drivers is of no use otherwise.
bool has_nvidia_hardware(const std::filesystem::path& root = "/");

}  // namespace voxscope
