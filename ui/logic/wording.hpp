#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/geometry.hpp"

// Numbers as the panels print them.

namespace voxscope::ui {

/// "840 µs" or "12.4 ms".
std::string duration_text(double microseconds);
/// "2:05", or "1:02:05" from an hour on.
std::string clock_text(double seconds);
/// "512 B", "48 kB", "1.2 MB", ...
std::string bytes_text(double bytes);
/// "640 × 360".
std::string size_text(Size2 size);
std::string capitalised(std::string_view text);

/// "x 0.120   y -0.045   z 1.310 m".
std::string position_text(Vec3<double> metres);
/// In mm or m, whichever reads better.
std::string distance_text(float metres);

/// "µm" for "um".
std::string unit_text(const std::string& unit);

/// "x 3   y 4   z 5   at (0.6, 0.8, 7.5) µm".
std::string voxel_text(Vec3i voxel, const std::optional<Vec3<double>>& position, const std::string& unit);

}  // namespace voxscope::ui
