#pragma once

#include <filesystem>

#include "core/base/view.hpp"

namespace voxscope {

/// A picture as a backdrop: in 8-bit colour, and no larger than a screen needs. Throws an Error that names
/// it.
HostImage<Rgba> read_backdrop_picture(const std::filesystem::path& file);

}  // namespace voxscope
