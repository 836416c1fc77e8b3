#include <algorithm>

#include "gpu/segment/mode.hpp"
#include "gpu/segment/people/person_keys.hpp"
#include "gpu/segment/values/value_labeler.hpp"

namespace voxscope {
namespace {

/// Each person is one segment, also where they touch another or something cuts them in two.
class PeopleMode final : public MaskMode {
 public:
  using MaskMode::MaskMode;

 private:
  void select(const ModeInput& input, DeviceView<u8> mask, Found& found) override {
    const People& people = *input.people;
    for_each(device_, kernels::kPeopleKeys, in_spans(mask.size(), kKeySpan), CopyKeys{people.keys, mask},
             2 * mask.size().area());
    found.class_mask = mask;
    std::ranges::transform(people.slots, std::back_inserter(found.people), &Person::id);
  }

  Labeling label(const ModeInput& input, DeviceView<const u8> mask, Components& /*components*/) override {
    return labeler_.run(mask, input.area());
  }

  ValueLabeler labeler_{device_};
};

}  // namespace

ModeKind people_mode() {
  ModeInfo info{{.settings = {"open", "close", "fill-holes"},
                 .empty_cause = "Nobody is in view",
                 .empty_remedy = "Let the camera see your head and shoulders."}};
  info.has_history = info.seeks_people = info.is_of_people = true;
  info.thickness = 60;  // People are wider than they are deep.
  return {info, make_mode<PeopleMode>};
}

}  // namespace voxscope
