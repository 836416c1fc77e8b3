#include "app/sources/camera/mode_choice.hpp"

#include <algorithm>
#include <tuple>

#include "app/sources/camera/pixel_formats.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

float rate_for(const CameraSettings& wish) { return wish.rate > 0 ? wish.rate : 30; }

/// Within 2%, so that 29.97 reaches 30.
float shortfall_of(const CameraMode& mode, float rate) {
  return mode.rates.empty() ? 0 : std::max(0.0F, 0.98F * rate - mode.rates.front());
}

}  // namespace

CameraMode choose_mode(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 usual_size) {
  const Size2 size = wish.size.empty() ? usual_size : wish.size;
  const float rate = rate_for(wish);
  const auto cost = [&](const CameraMode& mode) {
    return std::tuple(lower_case(mode.format) != lower_case(wish.format),
                      std::abs(mode.size.width - size.width) + std::abs(mode.size.height - size.height),
                      !is_colour(pixels_of_format(mode.format)), shortfall_of(mode, rate),
                      format_rank(mode.format));
  };
  const CameraMode& best = *std::ranges::min_element(offered, {}, cost);
  // The driver rounds the rate, and knows whether it has any in between those listed.
  return {best.format, best.size, {rate}};
}

Size2 best_size(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 limit) {
  const auto cost = [&](const CameraMode& mode) {
    const auto [width, height] = mode.size;
    return std::tuple(lower_case(mode.format) != lower_case(wish.format),
                      !is_colour(pixels_of_format(mode.format)),
                      std::max({0, width - limit.width, height - limit.height}),
                      shortfall_of(mode, rate_for(wish)), -i64{width} * height);
  };
  return std::ranges::min_element(offered, {}, cost)->size;
}

std::vector<CameraMode> depth_modes(std::vector<CameraMode> offered) {
  const auto is_shallow = [](const CameraMode& mode) {
    return pixels_of_format(mode.format) != PixelFormat::Grey16;
  };
  if (!std::ranges::all_of(offered, is_shallow)) std::erase_if(offered, is_shallow);
  return offered;
}

Size2 shared_size(const std::vector<CameraMode>& first, const std::vector<CameraMode>& second, Size2 wish) {
  std::vector<CameraMode> shared = first;
  std::erase_if(shared, [&](const CameraMode& mode) {
    return std::ranges::count(second, mode.size, &CameraMode::size) == 0;
  });
  return shared.empty() ? wish : choose_mode(shared, {}, wish).size;
}

}  // namespace voxscope
