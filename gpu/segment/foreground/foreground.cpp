#include <optional>
#include <tuple>

#include "core/frames/history.hpp"
#include "gpu/segment/foreground/object_cutter.hpp"
#include "gpu/segment/mode.hpp"

namespace voxscope {
namespace {

/// Selects the people, and whatever else has come into the scene.
class Foreground final : public MaskMode {
 public:
  using MaskMode::MaskMode;

 private:
  using Key = std::tuple<FrameLayout, Stamp>;

  void select(const ModeInput& input, DeviceView<u8> mask, Found& /*found*/) override {
    // A depth range says better than any colour what is in front.
    if (input.has_depth_range) return fill_bytes(device_, mask, 1);
    const Planes<const u8> frame = input.channels.shown();
    const Key key{input.layout, input.background};
    // A reset from before this mode was chosen was not meant for it: somebody may be in view by now.
    if (!latest_reset_) latest_reset_ = input.moment.previous;
    if (input.reference != nullptr ? recorded_ != key : input.background > *latest_reset_) {
      cutter_.record(input.reference != nullptr ? input.reference->shown() : frame);
      latest_reset_ = input.background;
      recorded_ = key;
    }
    const auto step = states_.step(input.moment, key, device_);
    step.now.time_s = input.moment.time_s;
    using foreground::Recording;
    const Recording recording = input.reference != nullptr ? Recording::Insisted : Recording::IfAlike;
    cutter_.find(frame, input.people != nullptr ? input.people->keys : DeviceView<const u8>{},
                 recorded_ == key ? recording : Recording::None, step.before, step.now, mask);
  }

  foreground::ObjectCutter cutter_{device_};
  History<foreground::State, Key> states_;
  // The recording is no part of the history, so it outlasts a seek or a loop.
  std::optional<Key> recorded_;
  std::optional<Stamp> latest_reset_;
};

}  // namespace

ModeKind foreground_mode() {
  ModeInfo info{{.settings = {"reference", "open", "close", "fill-holes", "split"},
                 .empty_cause = "Nobody is in view",
                 .empty_remedy = "Face the camera, or step out of the picture and press B."}};
  info.has_history = info.has_background = info.seeks_people = true;
  info.thickness = 60;  // People are wider than they are deep.
  return {info, make_mode<Foreground>};
}

}  // namespace voxscope
