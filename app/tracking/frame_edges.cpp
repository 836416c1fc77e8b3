#include "app/tracking/frame_edges.hpp"

#include <cmath>

namespace voxscope {
namespace {

/// A box along one axis. The first pixel's centre is 0.
struct Span {
  float low, high;
};

Span span_of(const Blob& blob, float Vec2f::* axis) {
  return {blob.centre.*axis - blob.before.*axis, blob.centre.*axis + blob.after.*axis};
}

/// Whether `holds(axis, last)` for x or y, where `last` is the last pixel's centre.
template <class Condition>
bool on_an_axis(Size2 frame, const Condition& holds) {
  return holds(&Vec2f::x, static_cast<float>(frame.width - 1)) ||
         holds(&Vec2f::y, static_cast<float>(frame.height - 1));
}

}  // namespace

bool is_leaving(const Blob& predicted, Vec2f velocity, Size2 frame) {
  return on_an_axis(frame, [&](float Vec2f::* axis, float last) {
    const Span span = span_of(predicted, axis);
    return (velocity.*axis < 0 && span.low < 0) || (velocity.*axis > 0 && span.high > last);
  });
}

bool has_left(const Blob& predicted, Vec2f velocity, Size2 frame) {
  return on_an_axis(frame, [&](float Vec2f::* axis, float last) {
    return (velocity.*axis < 0 && predicted.centre.*axis < 0) ||
           (velocity.*axis > 0 && predicted.centre.*axis > last);
  });
}

bool enters_elsewhere(const Blob& segment, const Blob& predicted, Vec2f travel, Size2 frame) {
  constexpr float kSlack = 2;
  const bool is_at_edge = on_an_axis(frame, [&](float Vec2f::* axis, float last) {
    const Span span = span_of(segment, axis);
    const float reach = greater(span.high - span.low, std::hypot(travel.x, travel.y));
    return span.low < reach || span.high > last - reach;
  });
  return is_at_edge && on_an_axis(frame, [&](float Vec2f::* axis, float /*last*/) {
           const Span seen = span_of(segment, axis), due = span_of(predicted, axis);
           return greater(seen.low - due.high, due.low - seen.high) > 2 * std::abs(travel.*axis) + kSlack;
         });
}

}  // namespace voxscope
