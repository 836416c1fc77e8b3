#pragma once

#include "core/settings.hpp"
#include "core/source_info.hpp"

namespace voxscope {

/// Without the spaces that pad a short code.
std::string fourcc_name(u32 code);
u32 fourcc_code(std::string name);

/// Whether frames in this format can be read.
bool is_readable_format(std::string_view name);
/// The pixels that it gives.
PixelFormat pixels_of_format(std::string_view name);

/// The mode to ask the driver for, with one rate: the size nearest to the wish, or to `usual_size`, in the
/// first format that reaches the rate, uncompressed before MJPG and colour before grey. `offered` is not
/// empty.
CameraMode choose_mode(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 usual_size);

}  // namespace voxscope
