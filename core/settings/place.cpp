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

bool Place::meets(Size2 frame) const {
  const Vec2f last{frame.width - 0.5F, frame.height - 0.5F};
  const auto nearest_to = [&](Vec2f point) {
    return Vec2f{clamped(point.x, -0.5F, last.x), clamped(point.y, -0.5F, last.y)};
  };
  if (kind == Kind::Rectangle) return !intersection(box(), whole(frame)).empty();
  if (kind == Kind::Circle) return contains(nearest_to(points[0]).x, nearest_to(points[0]).y);
  for (int edge = 0; edge < count; ++edge) {
    // The part of the edge, from 0 to 1, that lies within the frame along both axes.
    const Vec2f from = points.at(edge), to = points.at((edge + 1) % count);
    Range<float> part{0, 1};
    for (const auto axis : {&Vec2f::x, &Vec2f::y}) {
      const float step = to.*axis - from.*axis;
      if (step == 0 && nearest_to(from).*axis != from.*axis) part.high = -1;
      if (step == 0) continue;
      const float one = (-0.5F - from.*axis) / step, other = (last.*axis - from.*axis) / step;
      part = {greater(part.low, lesser(one, other)), lesser(part.high, greater(one, other))};
    }
    if (part.low <= part.high) return true;
  }
  return kind == Kind::Polygon && contains(0, 0);
}

}  // namespace voxscope
