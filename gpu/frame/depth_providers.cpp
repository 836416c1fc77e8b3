#include "gpu/frame/depth_providers.hpp"

#include <fmt/core.h>

#include "core/camera/eye_order.hpp"
#include "gpu/frame/current_frame.hpp"

namespace voxscope {
namespace {

/// Reads a depth image from a source or the caller. A frame without one beside it is one itself.
class SensorDepth final : public DepthProvider {
 public:
  explicit SensorDepth(Device& device) : stage_(device) {}

  DepthMap find(CurrentFrame& frame, const DepthStage::Form& form) override {
    const FrameSet& frames = frame.input().frames;
    const DeviceFrame& stored = frames.depth ? frame.images().depth : frame.images().colour;
    const DepthSettings& settings = frame.settings().depth;
    if (is_float(stored.format) && !settings.scale && frames.depth_scale == 0)
      check_metres(stored, frames.id.epoch, form.camera);
    DepthMap map = stage_.of_sensor(stored, units_per_metre(frames, settings, form.camera), form);
    map.has_colours = static_cast<bool>(frames.depth);
    return map;
  }

 private:
  /// Looks at a source's first floats that have readings. Hundreds are more often millimetres than metres.
  void check_metres(const DeviceFrame& stored, Stamp epoch, const CameraModel& camera) {
    constexpr float kLeastDoubtful = 100, kShrunk = 1e6;  // So that no value is out of range.
    if (checked_ == epoch) return;
    const float median =
        kShrunk * stage_.survey(stage_.of_sensor(stored, kShrunk, {camera, {}, false})).median_depth;
    if (median >= kLeastDoubtful) {
      throw Error(
          fmt::format("the depth image holds floats of about {:.0f}, and floats are taken as metres; give "
                      "--depth-scale 1000 if they are millimetres, 100 for centimetres or 1 for metres",
                      median));
    }
    if (median > 0) checked_ = epoch;
  }

  DepthStage stage_;
  std::optional<Stamp> checked_;
};

class StereoDepth final : public DepthProvider {
 public:
  explicit StereoDepth(Device& device) : stage_(device), stereo_(device) {}

  DepthMap find(CurrentFrame& frame, const DepthStage::Form& form) override {
    const Stamped<FramePlanes>& left = frame.planes();
    const CameraModel& camera = form.camera;
    const auto match = [&] {
      check_eyes(frame, camera);
      return stereo_.match(left.channels->shown(), frame.partner_planes().channels->shown(), form.mirror,
                           camera.disparities, camera.least_disparity, {frame.margins(0), frame.margins(1)});
    };
    return stage_.of_pair(disparities_.get(left.stamp, camera.disparities, camera.least_disparity, match),
                          form);
  }

 private:
  /// Looks at a source's first pairs, until one shows that the eyes are in order.
  void check_eyes(CurrentFrame& frame, const CameraModel& camera) {
    constexpr int kMostLooks = 30;
    const FrameSet& frames = frame.input().frames;
    const Stamp source = source_.of(frames.id.epoch, camera.remaps);
    if (std::exchange(checked_, source) != source) looks_left_ = kMostLooks;
    if (looks_left_ == 0) return;
    const EyeOrder order = eye_order(frames.colour.view, frames.right.view, camera);
    if (order == EyeOrder::Swapped) {
      throw Error(std::string("the eyes seem to be swapped; ") +
                  (frame.settings().file.swap_eyes ? "leave out --swap-eyes" : "give --swap-eyes") +
                  (camera.is_assumed ? ", or --calibration if they converge" : ""));
    }
    if (order == EyeOrder::TooNear && !frame.settings().depth.disparities) {
      throw Error(fmt::format("most of the scene is nearer than {} disparities reach; give --disparities {}",
                              camera.disparities, lesser(3 * camera.disparities, kMaxDisparities)));
    }
    looks_left_ = order == EyeOrder::Right ? 0 : looks_left_ - 1;
  }

  DepthStage stage_;
  Stereo stereo_;
  Cached<Disparities, Stamp, int, int> disparities_;
  Version<decltype(FrameId::epoch), decltype(CameraModel::remaps)> source_;
  Stamp checked_ = 0;
  int looks_left_ = 0;
};

template <class Provider>
std::unique_ptr<DepthProvider> make_provider(Device& device) {
  return std::make_unique<Provider>(device);
}

}  // namespace

MakeDepthProvider depth_provider_for(const FrameSet& frames) {
  return frames.right && !frames.depth ? make_provider<StereoDepth> : make_provider<SensorDepth>;
}

}  // namespace voxscope
