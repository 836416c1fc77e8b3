#include <tuple>

#include "core/frames/history.hpp"
#include "gpu/device/histogram.hpp"
#include "gpu/segment/mode.hpp"
#include "gpu/segment/motion/motion_pixels.hpp"

namespace voxscope {
namespace {

/// Selects what differs from the reference, or else from a background that it keeps learning.
class Motion final : public MaskMode {
 public:
  using MaskMode::MaskMode;

 private:
  void select(const ModeInput& input, DeviceView<u8> mask, Found& /*found*/) override {
    const Planes<const u8> frame = input.channels.shown();
    const Size2 size = frame.size();
    const auto step = background_.step(input.moment, {input.layout, input.background}, device_);
    Planes<const u16> background = step.before != nullptr ? step.before->view() : Planes<const u16>{};
    if (input.reference != nullptr) {
      // A first frame is learnt as it is.
      const Planes<const u8> fixed = input.reference->shown();
      for_each(device_, kernels::kMotion, extent_of(size),
               MotionPixel{fixed, {}, reference_.resize(size, fixed.grey()), nullptr, 0, 0, mask});
      background = reference_.view();
    }
    if (background.channel[0].data != nullptr) {
      const Size3 sampled{divide_up(size.width, BinGains::kStride),
                          divide_up(size.height, BinGains::kStride)};
      histogram(device_, sampled, BinGains{frame, background}, gain_bins_);
      for_each(device_, kernels::kExposure, {3}, MedianGain{gain_bins_.data(), gains_.data()});
    }
    const Planes<u16> learnt = step.now.resize(size, frame.grey());
    const auto rate = static_cast<int>(std::lround(input.settings.learning_rate * MotionPixel::kRateOne));
    for_each(
        device_, kernels::kMotion, extent_of(size),
        MotionPixel{frame, background, learnt, gains_.data(), input.settings.motion_threshold, rate, mask},
        frame.bytes() + 2 * learnt.bytes() + size.area());
  }

  Buffer<u32> gain_bins_{device_, {3 * kGainBins}};
  Buffer<int> gains_{device_, {3}};
  PlaneBuffers<u16> reference_{device_};
  History<PlaneBuffers<u16>, std::tuple<FrameLayout, Stamp>> background_;
};

}  // namespace

ModeKind motion_mode() {
  ModeInfo info{
      {.settings = {"motion-threshold", "learning-rate", "reference", "open", "close", "fill-holes", "split"},
       .empty_cause = "Nothing is moving",
       .empty_remedy = "Moving things show once they differ from the background."}};
  info.has_history = info.has_background = true;
  return {info, make_mode<Motion>};
}

}  // namespace voxscope
