#include "core/settings/place.hpp"

#include <cmath>

namespace voxscope {

Rect Place::box() const {
  Vec2f low = points[0];
  Vec2f high = low;
  if (kind == Kind::Circle) {
    low = {low.x - points[1].x, low.y - points[1].x};
    high = {high.x + points[1].x, high.y + points[1].x};
  } else if (kind == Kind::Rectangle) {
    low = {low.x - 0.5F, low.y - 0.5F};
    high = {std::ceil(low.x + points[1].x) - 1, std::ceil(low.y + points[1].y) - 1};
  } else {
    for (int i = 1; i < count; ++i) {
      low = {lesser(low.x, points[i].x), lesser(low.y, points[i].y)};
      high = {greater(high.x, points[i].x), greater(high.y, points[i].y)};
    }
  }
  const auto left = static_cast<int>(std::ceil(low.x));
  const auto top = static_cast<int>(std::ceil(low.y));
  return {left, top, static_cast<int>(std::floor(high.x)) + 1 - left,
          static_cast<int>(std::floor(high.y)) + 1 - top};
}

}  // namespace voxscope
