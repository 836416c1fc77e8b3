#include "app/sources/camera/mode_choice.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

#include "core/text.hpp"

namespace voxscope {
namespace {

/// In order of preference.
constexpr std::array<std::string_view, 15> kFormats{"YUYV", "UYVY", "BGR3", "RGB3", "NV12",
                                                    "NV21", "YU12", "YV12", "MJPG", "JPEG",
                                                    "BA81", "GBRG", "Y16",  "Z16",  "GREY"};

}  // namespace

std::string fourcc_name(u32 code) {
  std::string name(reinterpret_cast<const char*>(&code), sizeof code);
  return name.substr(0, name.find(' '));
}

u32 fourcc_code(std::string name) {
  u32 code = 0;
  name.resize(sizeof code, ' ');
  std::memcpy(&code, name.data(), sizeof code);
  return code;
}

bool is_readable_format(std::string_view name) { return std::ranges::count(kFormats, name) > 0; }

PixelFormat pixels_of_format(std::string_view name) {
  if (name == "Y16" || name == "Z16") return PixelFormat::Grey16;
  return name == "GREY" ? PixelFormat::Grey8 : PixelFormat::Bgr8;
}

CameraMode choose_mode(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 usual_size) {
  constexpr float kUsualRate = 30;
  const Size2 size = wish.size.empty() ? usual_size : wish.size;
  const float rate = wish.rate > 0 ? wish.rate : kUsualRate;
  const auto cost = [&](const CameraMode& mode) {
    // Within 2%, so that 29.97 reaches 30.
    const float shortfall = mode.rates.empty() ? 0 : std::max(0.0F, 0.98F * rate - mode.rates.front());
    return std::tuple(lower_case(mode.format) != lower_case(wish.format),
                      std::abs(mode.size.width - size.width) + std::abs(mode.size.height - size.height),
                      !is_colour(pixels_of_format(mode.format)), shortfall,
                      std::ranges::find(kFormats, mode.format));
  };
  const CameraMode& best = *std::ranges::min_element(offered, {}, cost);
  // The driver rounds the rate, and knows whether it has any in between those listed.
  return {best.format, best.size, {rate}};
}

}  // namespace voxscope
