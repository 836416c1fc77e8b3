#include "gpu/segment/values/given_masks.hpp"

#include "gpu/segment/values/value_labeler.hpp"
#include "gpu/segment/values/value_pixels.hpp"

namespace voxscope {
namespace {

class GivenMasks final : public Mode {
 public:
  explicit GivenMasks(Device& device) : device_(device) {}

  Found find(const ModeInput& input, Components& /*components*/) override {
    if (input.layout.oct)
      throw Error("masks belong to pictures, and OCT's frames are spectra; leave out one of them");
    placed_.resize(input.masks.size());
    for_each(device_, kernels::kArea, placed_.extent(),
             PlaceMasks{input.masks, input.margins.remap, input.layout.mirror, input.allowed, placed_.view()},
             2 * placed_.bytes());
    Found found{labeler_.run<u32>(placed_.view(), input.area())};
    found.masks = placed_.view();
    return found;
  }

 private:
  Device& device_;
  Buffer<u32> placed_{device_};
  ValueLabeler labeler_{device_};
};

}  // namespace

const ModeKind& given_masks_kind() {
  static const ModeKind kKind{{}, make_mode<GivenMasks>};
  return kKind;
}

}  // namespace voxscope
