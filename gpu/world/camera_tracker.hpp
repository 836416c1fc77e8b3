#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/results/scan.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/world/alignment.hpp"

namespace voxscope {

/// RGB-D odometry against the TSDF, with relocalisation. Poses are in voxels.
class CameraTracker {
 public:
  /// With `keyframes` of an earlier scan, it begins by relocalising, near `latest` first.
  CameraTracker(Device& device, std::vector<Keyframe>& keyframes, const Pose& latest);

  /// Nothing if the frame fits the field nowhere near the latest pose or a keyframe. Waits for its
  /// answer.
  std::optional<Pose> track(const Field& field, const SightImage& frame, bool has_colours);
  /// Takes a pose that is known, so that tracking can go on from there later.
  void accept(const SightImage& frame, const Pose& pose);

 private:
  static constexpr int kLevels = 3;

  struct Level {
    explicit Level(Device& device) : frame(device), predicted(device), slopes(device) {}

    Buffer<Sight> frame, predicted;
    Buffer<Slopes> slopes;
    Pinhole pinhole;
  };

  void reduce(const SightImage& frame);
  void predict(const Field& field, const Pose& pose, float doubt);
  /// Lays the frame over the finest level's prediction. Waits for its answer.
  Alignment align(const Pose& guess, std::span<const int> steps, bool has_colours);
  std::optional<Pose> follow(const Field& field, bool has_colours);
  std::optional<Pose> search_near(const Field& field, Pose guess, bool has_colours);
  std::optional<Pose> likeliest_keyframe();
  HostImage<Vec2f> thumbnail();
  bool lacks_keyframe() const;
  void add_keyframe();

  Device& device_;
  std::array<Level, kLevels> levels_{Level(device_), Level(device_), Level(device_)};
  Buffer<Alignment> alignment_{device_, Size3{1}};
  std::vector<Keyframe>& keyframes_;
  Pose latest_, velocity_;
  bool is_lost_;
  i64 frames_;
};

}  // namespace voxscope
