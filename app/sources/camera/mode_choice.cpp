#include "app/sources/camera/mode_choice.hpp"

#include <algorithm>
#include <tuple>

#include "app/sources/camera/pixel_formats.hpp"
#include "core/base/text.hpp"

namespace voxscope {

CameraMode choose_mode(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 usual_size) {
  constexpr float kUsualRate = 30;
  const Size2 size = wish.size.empty() ? usual_size : wish.size;
  const float rate = wish.rate > 0 ? wish.rate : kUsualRate;
  const auto cost = [&](const CameraMode& mode) {
    // Within 2%, so that 29.97 reaches 30.
    const float shortfall = mode.rates.empty() ? 0 : std::max(0.0F, 0.98F * rate - mode.rates.front());
    return std::tuple(lower_case(mode.format) != lower_case(wish.format),
                      std::abs(mode.size.width - size.width) + std::abs(mode.size.height - size.height),
                      !is_colour(pixels_of_format(mode.format)), shortfall, format_rank(mode.format));
  };
  const CameraMode& best = *std::ranges::min_element(offered, {}, cost);
  // The driver rounds the rate, and knows whether it has any in between those listed.
  return {best.format, best.size, {rate}};
}

}  // namespace voxscope
