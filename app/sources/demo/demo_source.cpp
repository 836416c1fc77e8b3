#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "app/sources/demo.hpp"
#include "app/sources/demo/backdrop.hpp"
#include "app/sources/demo/noise.hpp"
#include "app/sources/openers.hpp"
#include "app/sources/spec.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

/// A square picture, shaded once and then only blended, which is what makes a frame cheap.
class Sprite {
 public:
  struct Texel {
    Vec3f colour;
    float cover = 0;
  };

  /// `shade` takes a position in pixels from the centre.
  template <class Shade>
  Sprite(float radius, Shade shade) : reach_(static_cast<int>(radius) + 1) {
    for (int y = -reach_; y <= reach_; ++y) {
      for (int x = -reach_; x <= reach_; ++x) {
        const Texel texel = shade(static_cast<float>(x), static_cast<float>(y));
        for (int channel = 2; channel >= 0; --channel) {
          added_.push_back(static_cast<u8>(std::min(texel.colour[channel], 255.0F) * texel.cover));
          kept_.push_back(static_cast<u16>(256 * (1 - texel.cover)));
        }
      }
    }
  }

  void draw(const Slot& slot, Vec2f centre) const {
    const int side = 2 * reach_ + 1;
    const Rect square{static_cast<int>(centre.x) - reach_, static_cast<int>(centre.y) - reach_, side, side};
    const Rect seen = intersection(square, whole(slot.frame->view.size));
    for (int y = seen.top; y < seen.bottom(); ++y) {
      const std::size_t start =
          3 * (static_cast<std::size_t>(y - square.top) * side + seen.left - square.left);
      const u8* added = added_.data() + start;
      const u16* kept = kept_.data() + start;
      u8* out = slot.row<u8>(y) + 3 * seen.left;
      for (int i = 0; i < 3 * seen.width; ++i) out[i] = added[i] + (static_cast<u16>(out[i] * kept[i]) >> 8);
    }
  }

 private:
  int reach_;
  std::vector<u8> added_;
  std::vector<u16> kept_;  ///< Of what lies beneath, in 256ths.
};

/// Lit from near the viewer, so that its luma is a dome.
Sprite ball_sprite(const DemoBall& ball) {
  const Vec3f colour = Vec3<int>{ball.colour.red, ball.colour.green, ball.colour.blue}.as<float>();
  const Vec3f light = normalised({-0.3F, -0.35F, 1});
  return {ball.radius, [&](float x, float y) {
            const float distance = std::sqrt(x * x + y * y);
            const float depth = std::sqrt(std::max(0.0F, ball.radius * ball.radius - distance * distance));
            const float lit =
                std::max(0.0F, dot(Vec3f{x, y, depth}, light) / std::max(ball.radius, distance));
            // The warm lamp on the left and the cool one on the right spread its colours into a sheet.
            const Vec3f tinted = colour + Vec3f{-16, 0, 16} * (x / std::max(ball.radius, distance));
            const Vec3f shaded =
                mix(tinted * (0.48F + 0.52F * lit), {255, 255, 255}, 0.3F * std::pow(lit, 14.0F));
            return Sprite::Texel{shaded, std::clamp(ball.radius + 0.5F - distance, 0.0F, 1.0F)};
          }};
}

Sprite shadow_sprite(const DemoBall& ball) {
  const float radius = 1.35F * ball.radius;
  return {radius, [&](float x, float y) {
            const float inside = std::max(0.0F, 1 - (x * x + y * y) / (radius * radius));
            return Sprite::Texel{{}, 0.8F * inside * inside * (3 - 2 * inside)};
          }};
}

class DemoSource final : public Source {
 public:
  DemoSource(const std::string& name, Size2 size, double fps, bool pin)
      : Source(SourceKind::Demo, name, pin),
        backdrop_(paint_backdrop(size)),
        grain_(kGrainShifts + 3 * size.width) {
    info_.size = size;
    info_.fps = fps;
    info_.endless = info_.seekable = true;
    for (std::size_t i = 0; i < grain_.size(); ++i) grain_[i] = static_cast<u8>(std::lround(bell_noise(i)));
    for (const DemoBall& ball : demo_balls(size, 0)) {
      balls_.push_back(ball_sprite(ball));
      shadows_.push_back(shadow_sprite(ball));
    }
  }

 private:
  static constexpr std::size_t kGrainShifts = 1 << 15;

  Slot produce(i64 index) override {
    Slot slot = new_slot(info_.size, PixelFormat::Bgr8);
    const std::size_t row_bytes = slot.frame->view.pitch;
    for (int y = 0; y < info_.size.height; ++y) {
      const u8* still = backdrop_.data() + y * row_bytes;
      const u8* grain = grain_.data() + scrambled(index, y) % kGrainShifts;
      std::transform(still, still + row_bytes, grain, slot.row<u8>(y), std::plus<u8>());
    }
    const std::vector<DemoBall> balls = demo_balls(info_.size, slot.frame->time_s);
    for (std::size_t i = 0; i < balls.size(); ++i)
      shadows_[i].draw(
          slot, {balls[i].centre.x + 0.22F * balls[i].radius, balls[i].centre.y + 0.26F * balls[i].radius});
    for (std::size_t i = 0; i < balls.size(); ++i) balls_[i].draw(slot, balls[i].centre);
    return slot;
  }

  std::vector<u8> backdrop_;
  std::vector<u8> grain_;  ///< Small signed numbers, modulo 256. Each row starts somewhere else in it.
  std::vector<Sprite> balls_, shadows_;
};

}  // namespace

std::vector<DemoBall> demo_balls(Size2 size, double time_s) {
  constexpr double kTurn = 2 * std::numbers::pi;
  constexpr Rgba kRed{255, 58, 58, 255};
  constexpr std::array<Rgba, 5> kOthers{{{255, 204, 40, 255},
                                         {48, 224, 88, 255},
                                         {40, 220, 232, 255},
                                         {60, 120, 255, 255},
                                         {224, 72, 255, 255}}};

  std::vector<DemoBall> balls;
  const auto place = [&](double x, double y, float radius, Rgba colour) {
    balls.push_back({{static_cast<float>(std::floor((0.5 + x / 16) * size.width)),
                      static_cast<float>(std::floor((0.5 + y / 9) * size.height))},
                     radius * stage_unit(size),
                     colour});
  };
  // The red pair runs a figure of eight from opposite ends, and meets in the middle at 2 s, 6 s, ...
  const double swing = kTurn * time_s / 8;
  place(-4.1 * std::cos(swing), 1.1 * std::sin(2 * swing + 0.25) - 0.1, 0.8F, kRed);
  place(4.1 * std::cos(swing), 1.1 * std::sin(2 * swing - 0.25) + 0.1, 0.66F, kRed);
  // The others circle them, and touch nothing.
  for (std::size_t i = 0; i < kOthers.size(); ++i) {
    const double angle = kTurn * (time_s / 16 + (static_cast<double>(i) + 0.4) / kOthers.size());
    place(6.7 * std::cos(angle), 3.45 * std::sin(angle), i % 2 == 0 ? 0.82F : 0.68F, kOthers[i]);
  }
  return balls;
}

std::unique_ptr<Source> open_demo(const std::string& spec, const SourceOptions& options) {
  if (spec == "demo:dancer") return open_dancer_demo(options);
  constexpr Range<double> kRates{0.1, 10000};
  std::optional<Size2> size = kDemoSize;
  std::optional<double> fps = kDemoRate;
  if (const std::size_t colon = spec.find(':'); colon != std::string::npos) {
    const std::string shape = spec.substr(colon + 1);
    const std::size_t at = shape.find('@');
    size = size_in(shape.substr(0, at));
    if (at != std::string::npos) fps = number_in<double>(shape.substr(at + 1));
  }
  if (!size || !fps || !kRates.contains(*fps)) {
    throw UsageError(
        fmt::format("{}: no such demo; try demo, demo:dancer, demo:room, demo:stereo, demo:oct, demo:WxH, or "
                    "demo:WxH@FPS at {} to {} fps",
                    spec, kRates.low, kRates.high));
  }
  check_frame_size(size->width, size->height, spec);
  return std::make_unique<DemoSource>(spec, *size, *fps, options.pin);
}

}  // namespace voxscope
