#include "gpu/segment/mode.hpp"

namespace voxscope {

void MaskMode::open_or_close(Rect area, int radius, bool close) {
  if (radius == 0) return;
  for (Buffer<u8>& scratch : scratch_) scratch.resize(mask_.extent());
  const std::array<DeviceView<u8>, 5> steps{mask_.view(), scratch_[0].view(), scratch_[1].view(),
                                            scratch_[0].view(), mask_.view()};
  for (int pass = 0; pass < 4; ++pass) {
    MorphPixel body{steps[pass], steps[pass + 1], area, radius, pass % 2 == 0, (pass < 2) == close, {}};
    if (close && pass == 3) body.original = mask_.view();
    for_each(device_, kernels::kMorphology, extent_of(area.size()), body, 2 * area.size().area());
  }
}

void MaskMode::fill_holes(Rect area, int connectivity, Components& components) {
  scratch_[0].resize(mask_.extent());
  for_each(device_, kernels::kHoles, mask_.extent(), InvertMask{mask_.view(), scratch_[0].view()},
           2 * mask_.bytes());
  // A gap that objects join across is one that the background cannot pass.
  const DeviceView<const u32> pieces =
      components.of_mask(scratch_[0].view(), area, connectivity == 8 ? 4 : 8).labels;
  hole_keys_.resize(Size3{static_cast<int>(mask_.extent().count() / 2) + 2});
  hole_keys_.clear();
  for_each(device_, kernels::kHoles, mask_.extent(),
           SurroundHoles{mask_.view(), pieces, area, hole_keys_.data()}, 5 * mask_.bytes());
  for_each(device_, kernels::kHoles, mask_.extent(), FillEnclosed{pieces, hole_keys_.data(), mask_.view()},
           5 * mask_.bytes());
}

Found MaskMode::find(const ModeInput& input, Components& components) {
  Found found;
  mask_.resize(input.channels.size());
  select(input, mask_.view(), found);
  const auto keep_allowed = [&] {
    if (input.allowed.data == nullptr) return;
    for_each(device_, kernels::kArea, mask_.extent(), KeepAllowed{input.allowed, mask_.view()},
             2 * mask_.bytes());
  };
  keep_allowed();
  open_or_close(input.area(), input.settings.open, false);
  open_or_close(input.area(), input.settings.close, true);
  const SegmentSettings& settings = input.settings;
  if (settings.fill_holes) fill_holes(input.area(), settings.flat_connectivity(), components);
  if (settings.close > 0 || settings.fill_holes) keep_allowed();
  found.labeling = label(input, mask_.view(), components);
  return found;
}

Labeling MaskMode::label(const ModeInput& input, DeviceView<const u8> mask, Components& components) {
  const SegmentSettings& settings = input.settings;
  if (settings.split == 0) return components.of_mask(mask, input.area(), settings.flat_connectivity());
  if (!watershed_) watershed_.emplace(device_);
  return watershed_->split(mask, input.area(), settings.flat_connectivity(), settings.split);
}

}  // namespace voxscope
