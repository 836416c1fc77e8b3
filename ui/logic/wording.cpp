#include "ui/logic/wording.hpp"

#include <fmt/core.h>

#include <array>
#include <cctype>

namespace voxscope::ui {

std::string duration_text(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.{}f} µs", microseconds, microseconds < 99.95 ? 1 : 0);
  return fmt::format("{:.{}f} ms", microseconds / 1000, microseconds < 9995 ? 2 : 1);
}

std::string clock_text(double seconds) {
  const auto total = static_cast<i64>(greater(seconds, 0.0));
  if (total < 3600) return fmt::format("{}:{:02}", total / 60, total % 60);
  return fmt::format("{}:{:02}:{:02}", total / 3600, total / 60 % 60, total % 60);
}

std::string bytes_text(double bytes) {
  constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && bytes < 9.95 ? 1 : 0, kUnits[unit]);
}

std::string size_text(Size2 size) { return fmt::format("{} × {}", size.width, size.height); }

std::string capitalised(std::string_view text) {
  std::string result(text);
  if (!result.empty()) result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(result[0])));
  return result;
}

std::string position_text(Vec3<double> metres) {
  return fmt::format("x {:.3f}   y {:.3f}   z {:.3f} m", metres.x, metres.y, metres.z);
}

std::string distance_text(float metres) {
  return metres < 0.9995F ? fmt::format("{:.3g} mm", 1000 * metres) : fmt::format("{:.4g} m", metres);
}

std::string unit_text(const std::string& unit) { return unit == "um" ? "µm" : unit; }

std::string voxel_text(Vec3i voxel, const std::optional<Vec3<double>>& position, const std::string& unit) {
  std::string place = fmt::format("x {}   y {}   z {}", voxel.x, voxel.y, voxel.z);
  if (!position) return place;
  return fmt::format("{}   at ({:.5g}, {:.5g}, {:.5g}){}{}", place, position->x, position->y, position->z,
                     unit.empty() ? "" : " ", unit_text(unit));
}

}  // namespace voxscope::ui
