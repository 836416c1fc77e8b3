#include "gpu/frame/depth_providers.hpp"

#include "gpu/frame/current_frame.hpp"

namespace voxscope {
namespace {

/// Reads a depth image from a source or the caller. A frame without one beside it is one itself.
class SensorDepth final : public DepthProvider {
 public:
  explicit SensorDepth(Device& device) : stage_(device) {}

  DepthMap find(CurrentFrame& frame, const DepthStage::Form& form) override {
    const FrameSet& frames = frame.input().frames;
    DepthMap map = stage_.of_sensor(frames.depth ? frame.images().depth : frame.images().colour,
                                    units_per_metre(frames, frame.settings().depth), form);
    map.has_colours = static_cast<bool>(frames.depth);
    return map;
  }

 private:
  DepthStage stage_;
};

class StereoDepth final : public DepthProvider {
 public:
  explicit StereoDepth(Device& device) : stage_(device), stereo_(device) {}

  DepthMap find(CurrentFrame& frame, const DepthStage::Form& form) override {
    const Stamped<FramePlanes>& left = frame.planes();
    const auto match = [&] {
      return stereo_.match(left.channels->shown(), frame.partner_planes().channels->shown(), form.mirror,
                           form.camera.disparities);
    };
    return stage_.of_pair(disparities_.get(left.stamp, form.camera.disparities, match), form);
  }

 private:
  DepthStage stage_;
  Stereo stereo_;
  Cached<Disparities, Stamp, int> disparities_;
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
