#include "ui/logic/picture_framing.hpp"

#include <algorithm>

namespace voxscope::ui {
namespace {

constexpr float kLargestPixel = 96;

}  // namespace

float PictureFraming::fitting_scale(Size2 frame, Size2 view) const {
  return std::max(static_cast<float>(frame.width) / view.width, stretch_ * frame.height / view.height);
}

PictureRequest PictureFraming::request(Size2 frame, Size2 view) const {
  if (frame.empty() || view.empty()) return {};
  const float scale = fitting_scale(frame, view) / zoom_;
  return {.origin = {centre_.x * frame.width - scale * view.width / 2,
                     centre_.y * frame.height - scale / stretch_ * view.height / 2},
          .scale = scale,
          .stretch = stretch_};
}

void PictureFraming::zoom(float factor, Vec2f anchor, Size2 frame, Size2 view) {
  if (frame.empty() || view.empty()) return;
  const Vec2f before = to_frame(request(frame, view), anchor);
  zoom_ = std::clamp(zoom_ * factor, 1.0F, std::max(1.0F, fitting_scale(frame, view) * kLargestPixel));
  const Vec2f moved = to_view(request(frame, view), before);
  pan({anchor.x - moved.x, anchor.y - moved.y}, frame, view);
}

void PictureFraming::pan(Vec2f pixels, Size2 frame, Size2 view) {
  if (frame.empty() || view.empty()) return;
  const float scale = request(frame, view).scale;
  centre_ = {centre_.x - pixels.x * scale / frame.width,
             centre_.y - pixels.y * scale / stretch_ / frame.height};
  keep_in_sight(frame, view);
}

void PictureFraming::keep_in_sight(Size2 frame, Size2 view) {
  const float scale = request(frame, view).scale;
  const auto kept = [&](float centre, int view_side, float frame_side) {
    const float half = std::min(0.5F, scale * view_side / 2 / frame_side);
    return std::clamp(centre, half, 1 - half);
  };
  centre_ = {kept(centre_.x, view.width, frame.width), kept(centre_.y, view.height, stretch_ * frame.height)};
}

Vec2f to_frame(const PictureRequest& picture, Vec2f in_view) {
  return {picture.origin.x + in_view.x * picture.scale,
          picture.origin.y + in_view.y * picture.scale / picture.stretch};
}

Vec2f to_view(const PictureRequest& picture, Vec2f in_frame) {
  return {(in_frame.x - picture.origin.x) / picture.scale,
          (in_frame.y - picture.origin.y) / picture.scale * picture.stretch};
}

Rect pixels_between(Vec2f from, Vec2f to, Size2 frame) {
  const auto pixel = [](float position) { return static_cast<int>(std::floor(position)); };
  const int left = pixel(std::min(from.x, to.x));
  const int top = pixel(std::min(from.y, to.y));
  return intersection(
      {left, top, pixel(std::max(from.x, to.x)) - left + 1, pixel(std::max(from.y, to.y)) - top + 1},
      whole(frame));
}

}  // namespace voxscope::ui
