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
  if (input.settings.close > 0) keep_allowed();
  found.labeling = components.of_mask(mask_.view(), input.area(), input.settings.connectivity);
  return found;
}

}  // namespace voxscope
