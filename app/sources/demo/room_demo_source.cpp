#include <cmath>
#include <numbers>

#include "app/sources/demo.hpp"
#include "app/sources/demo/noise.hpp"
#include "app/sources/openers.hpp"
#include "core/settings/colour_space.hpp"
#include "gpu/device/parallel.hpp"

// A furnished room, in metres, with y down.

namespace voxscope {
namespace {

struct Box {
  Vec3f low, high, colour;
};
struct Ball {
  Vec3f centre;
  float radius;
  Vec3f colour;
};

constexpr Box kRoom{{-2, -1.5F, -1.2F}, {2, 1, 2.9F}};
constexpr Vec3f kWood{0.72F, 0.5F, 0.3F};
constexpr auto kBoxes = std::to_array<Box>({
    {{-0.7F, 0.35F, 1.5F}, {0.7F, 0.42F, 2.3F}, kWood},
    {{-0.64F, 0.42F, 1.6F}, {-0.56F, 1, 2.2F}, kWood},
    {{0.56F, 0.42F, 1.6F}, {0.64F, 1, 2.2F}, kWood},
    {{0.15F, 0.05F, 1.8F}, {0.5F, 0.35F, 2.1F}, {0.25F, 0.5F, 0.9F}},
    {{-2, -0.5F, 1.7F}, {-1.5F, 1, 2.9F}, {0.3F, 0.62F, 0.55F}},
    {{1.2F, 0.5F, 1.2F}, {2, 1, 2.9F}, {0.8F, 0.36F, 0.3F}},
    {{1.75F, 0.1F, 1.2F}, {2, 0.5F, 2.9F}, {0.8F, 0.36F, 0.3F}},
    {{-0.6F, -0.85F, 2.85F}, {0.7F, -0.1F, 2.9F}, {}},
});
constexpr auto kBalls = std::to_array<Ball>({{{-0.3F, 0.17F, 1.85F}, 0.18F, {0.95F, 0.3F, 0.25F}},
                                             {{-1.15F, 0.72F, 1.6F}, 0.28F, {0.98F, 0.8F, 0.25F}}});

struct Sighting {
  float depth = 0;
  Vec3f normal, colour;  ///< Without a colour, it is the painting.
};

Vec3f facing(Vec3f times, float time, Vec3f ray) {
  const int axis = times.x == time ? 0 : (times.y == time ? 1 : 2);
  return on_axis(axis, ray[axis] > 0 ? -1 : 1).as<float>();
}

Vec3f wall_colour(Vec3f at, Vec3f normal) {
  if (normal.y == 0) return at.y > 0.3F ? Vec3f{0.55F, 0.62F, 0.72F} : Vec3f{0.88F, 0.85F, 0.78F};
  const Vec3i tile = floored(at * 2.5F);
  return normal.y > 0 || (tile.x + tile.z) % 2 == 0 ? Vec3f{0.85F, 0.83F, 0.8F} : Vec3f{0.5F, 0.48F, 0.47F};
}

Sighting sight(Vec3f eye, Vec3f ray) {
  const Vec3f slowness = thrice(1.0F) / ray;
  const Vec3f exits = greatest_of((kRoom.low - eye) * slowness, (kRoom.high - eye) * slowness);
  Sighting found{lesser(lesser(exits.x, exits.y), exits.z)};
  found.normal = facing(exits, found.depth, ray);
  found.colour = wall_colour(eye + ray * found.depth, found.normal);
  for (const Box& box : kBoxes) {
    const Vec3f one = (box.low - eye) * slowness, other = (box.high - eye) * slowness;
    const Vec3f in = least_of(one, other), out = greatest_of(one, other);
    const float entry = greater(greater(in.x, in.y), in.z);
    if (entry > 0 && entry < lesser(lesser(out.x, out.y), lesser(out.z, found.depth)))
      found = {entry, facing(in, entry, ray), box.colour};
  }
  for (const Ball& ball : kBalls) {
    const Vec3f to = ball.centre - eye;
    const float along = dot(to, ray), square = dot(ray, ray);
    const float rest = along * along - square * (dot(to, to) - ball.radius * ball.radius);
    if (rest < 0) continue;
    if (const float entry = (along - std::sqrt(rest)) / square; entry > 0 && entry < found.depth)
      found = {entry, (ray * entry - to) * (1 / ball.radius), ball.colour};
  }
  return found;
}

class RoomSource final : public Source {
 public:
  RoomSource(const std::string& name, bool is_pair, bool pin) : Source(SourceKind::Demo, name, pin) {
    info_.size = kDemoRoomSize;
    info_.fps = kDemoRate;
    info_.frames = kDemoRoomFrames;
    info_.seekable = true;
    (is_pair ? info_.has_right : info_.has_depth) = true;
    camera_ = std::make_shared<CameraModel>(
        CameraModel{.pinhole = kDemoRoomCamera, .baseline_m = kDemoRoomBaseline, .disparities = 64});
    for (std::size_t i = 0; i < grain_.size(); ++i) grain_.at(i) = uniform_noise(i, 0);
  }

 private:
  static constexpr int kGrainSide = 128;

  /// Smooth noise from 0 to 1, which gives stereo something to match.
  float grain(Vec3f at, float cells_per_metre) const {
    const Vec3f cell = Vec3f{at.x + 0.7F * at.z + 16, at.y + 0.6F * at.z + 16, 0} * cells_per_metre;
    const Vec3i first = cell.as<int>();
    const Vec3f part = cell - first.as<float>();
    const auto row = [&](int y) {
      const float* values = grain_.data() + y % kGrainSide * kGrainSide;
      return values[first.x % kGrainSide] * (1 - part.x) + values[(first.x + 1) % kGrainSide] * part.x;
    };
    return row(first.y) * (1 - part.y) + row(first.y + 1) * part.y;
  }

  Rgba colour_of(const Sighting& seen, Vec3f at) const {
    constexpr Vec3f kLamp{-0.3F, -1.1F, 0.6F};
    const Vec3f paint = seen.colour != Vec3f{} ? seen.colour : hsv_to_srgb({179 * grain(at, 3), 170, 235});
    const float light = 0.6F + 0.42F * dot(seen.normal, normalised(kLamp - at));
    return to_rgba(paint * (light * (0.92F + 0.18F * grain(at, 55))));
  }

  Slot draw(const Pose& pose, const Slot& depth) {
    Slot slot = new_slot(kDemoRoomSize, PixelFormat::Bgr8);
    parallel_ranges(kDemoRoomSize.height, 16, [&](int begin, int end) {
      for (int y = begin; y < end; ++y) {
        for (int x = 0; x < kDemoRoomSize.width; ++x) {
          const Vec3f ray = pose.turned(kDemoRoomCamera.ray(static_cast<float>(x), static_cast<float>(y)));
          const Sighting seen = sight(pose.position, ray);
          const Rgba colour = colour_of(seen, pose.position + ray * seen.depth);
          slot.row<Vec3<u8>>(y)[x] = {colour.blue, colour.green, colour.red};
          if (depth.frame) depth.row<u16>(y)[x] = static_cast<u16>(seen.depth * 1000 + 0.5F);
        }
      }
    });
    return slot;
  }

  Slot produce(i64 index) override {
    if (index >= kDemoRoomFrames) return {};
    const Pose pose = demo_room_pose(static_cast<double>(index) / kDemoRate);
    const Slot second = info_.has_depth ? new_slot(kDemoRoomSize, PixelFormat::Grey16)
                                        : draw(pose * Pose{.position = {kDemoRoomBaseline, 0, 0}}, {});
    Slot slot = draw(pose, info_.has_depth ? second : Slot{});
    (info_.has_depth ? slot.frame->depth : slot.frame->right) = Image{second.frame->view, second.frame};
    slot.frame->camera = camera_;
    return slot;
  }

  std::shared_ptr<const CameraModel> camera_;
  std::array<float, std::size_t{kGrainSide} * kGrainSide> grain_{};
};

}  // namespace

Pose demo_room_pose(double time_s) {
  const auto phase = static_cast<float>(2 * std::numbers::pi * time_s * kDemoRate / kDemoRoomFrames);
  const float swing = std::sin(phase), bow = (1 - std::cos(phase)) / 2;
  return Pose::of({0, 0.7F * swing, 0}, {-0.45F * swing, -0.3F * bow, 0.35F * bow}) *
         Pose::of({-0.42F * bow, 0, 0}, {});
}

float demo_room_distance(Vec3f point) {
  const auto to_box = [&](const Box& box) {
    const Vec3f beyond = greatest_of(box.low - point, point - box.high);
    return std::abs(length(greatest_of(beyond, {})) +
                    lesser(greater(greater(beyond.x, beyond.y), beyond.z), 0));
  };
  float nearest = to_box(kRoom);
  for (const Box& box : kBoxes) nearest = lesser(nearest, to_box(box));
  for (const Ball& ball : kBalls)
    nearest = lesser(nearest, std::abs(length(point - ball.centre) - ball.radius));
  return nearest;
}

std::unique_ptr<Source> open_room_demo(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<RoomSource>(spec, spec == "demo:stereo", options.pin);
}

}  // namespace voxscope
