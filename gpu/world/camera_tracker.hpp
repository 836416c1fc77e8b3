#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gpu/device/buffer.hpp"
#include "gpu/world/alignment.hpp"

namespace voxscope {

/// RGB-D odometry against the TSDF, with relocalisation. Poses are in voxels.
class CameraTracker {
 public:
  explicit CameraTracker(Device& device) : device_(device) {}

  /// Nothing if the frame fits the field nowhere near the latest pose or a keyframe. Waits for its
  /// answer.
  std::optional<Pose> track(const Field& field, const SightImage& frame, bool has_colours);

 private:
  static constexpr int kLevels = 3;

  struct Level {
    explicit Level(Device& device) : frame(device), predicted(device), slopes(device) {}

    Buffer<Sight> frame, predicted;
    Buffer<Slopes> slopes;
    Pinhole pinhole;
  };
  /// A low-resolution keyframe for relocalisation.
  struct Keyframe {
    Pose pose;
    i64 frame;
    std::vector<Sight> sights;
  };

  void reduce(const SightImage& frame);
  void predict(const Field& field, const Pose& pose, float doubt);
  /// Lays the frame over the finest level's prediction. Waits for its answer.
  Alignment align(const Pose& guess, std::span<const int> steps, bool has_colours);
  std::optional<Pose> follow(const Field& field, bool has_colours);
  std::optional<Pose> search_near(const Field& field, Pose guess, bool has_colours);
  std::optional<Pose> likeliest_keyframe();
  void note_keyframe();

  Device& device_;
  std::array<Level, kLevels> levels_{Level(device_), Level(device_), Level(device_)};
  Buffer<Alignment> alignment_{device_, Size3{1}};
  Pose latest_, velocity_;
  bool is_lost_ = false;
  i64 frames_ = 0;
  std::vector<Keyframe> keyframes_;
};

}  // namespace voxscope
