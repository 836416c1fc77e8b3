#include <fmt/core.h>

#include <algorithm>

#include "gpu/segment/classes/class_pixels.hpp"
#include "gpu/segment/mode.hpp"

namespace voxscope {
namespace {

/// Selects boxes in colour spaces. A pixel belongs to the first that holds it.
class Classes final : public MaskMode {
 public:
  using MaskMode::MaskMode;

 private:
  void select(const ModeInput& input, DeviceView<u8> mask, Found& found) override {
    const std::vector<ColourClass>& classes = input.settings.classes;
    if (classes.size() > kMaxClasses)
      throw Error(fmt::format("{} classes are past the limit of {}", classes.size(), kMaxClasses));
    ClassifyPixel body{
        input.channels.shown(), input.channels.colour_tables(), {}, static_cast<int>(classes.size()), mask};
    std::ranges::transform(classes, body.boxes.begin(), &ColourClass::box);
    for_each(device_, kernels::kClasses, mask.extent, body, body.planes.bytes() + mask.size().area());
    found.class_mask = mask;
  }
};

}  // namespace

ModeKind classes_mode() {
  return {{{.settings = {"class", "open", "close", "fill-holes", "split"}}}, make_mode<Classes>};
}

}  // namespace voxscope
