#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/settings/launch_shape.hpp"

namespace voxscope {

/// The best block shapes for one GPU and one frame size.
struct TunedShapes {
  std::string device;
  Size2 frame;
  BlockShapes shapes;
};

/// Whether a stored "KERNEL=SHAPE" is for a kernel of another release. It is then passed over.
bool names_unknown_kernel(std::string_view block);

/// The entries of a tuning file, which need not exist. What is stale or damaged is left out and added to
/// `problems`.
std::vector<TunedShapes> read_tuning(const std::filesystem::path& file, std::vector<Problem>& problems);

/// Adds shapes to the file, creating it and its folder, and keeps its other sound entries.
void add_tuning(const std::filesystem::path& file, const TunedShapes& tuned);

}  // namespace voxscope
